import * as z from 'zod';
import { openDialogSchema } from '../model/dialog.ts';
import { downloadSchema } from '../model/download.ts';
import { scopeSchema, tabId } from '../model/policy.ts';
import { followedUpShape, followUpShape } from './changes.ts';

const tabSchema = z.object({
  tab: tabId,
  title: z.string(),
  url: z.string(),
  active: z.boolean(),
  discarded: z.boolean(),
  /** Of a blank page that a script has opened, as for a print view: the address of the site that fills it. */
  writtenBy: z.string().optional(),
  /** The session that has opened the tab or acted in it, unless the user has taken it back since. */
  drivenBy: z.int().optional(),
  dialog: openDialogSchema.optional(),
});
export type TabInfo = z.infer<typeof tabSchema>;

/** A tab as `tab_list` gives it. */
export const listedTabSchema = tabSchema.omit({ writtenBy: true, drivenBy: true, dialog: true });
export type ListedTab = z.infer<typeof listedTabSchema>;

export const historyStep = z.enum(['back', 'forward', 'reload']);
const webUrl = z.string().refine((url) => /^https?:$/.test(URL.parse(url)?.protocol ?? ''), 'expected an http(s) URL');
const destination = z.union([z.object({ url: webUrl }), z.object({ history: historyStep })]);
export type Destination = z.infer<typeof destination>;

const loaded = tabSchema.extend({
  /** False when the page shows but is still loading. */
  complete: z.boolean(),
  /** The HTTP status, when the page came by a request. */
  status: z.int().optional(),
  download: downloadSchema.optional(),
  /** No page has come: the address is a download, or the page is asking whether to leave. A new tab is then closed. */
  unmoved: z.boolean().optional(),
  ...followedUpShape,
});
export type Loaded = z.infer<typeof loaded>;

/** What the host asks of the extension about tabs. Tabs of private windows do not exist to any of these. */
export const tabCalls = {
  listTabs: { params: z.object({}), result: z.array(tabSchema) },
  frontTab: { params: z.object({}), result: tabId.nullable() },
  getTab: { params: z.object({ tab: tabId }), result: tabSchema },
  openTab: {
    params: scopeSchema.omit({ tab: true }).extend({ url: webUrl, background: z.boolean(), ...followUpShape }),
    result: loaded,
  },
  /** With `policy`, a page that asks whether to leave is found out, and its question can be answered. */
  closeTab: { params: scopeSchema.pick({ tab: true, policy: true }).partial({ policy: true }), result: z.void() },
  navigate: {
    params: scopeSchema.extend({ to: destination, ...followUpShape }),
    result: loaded,
  },
};
