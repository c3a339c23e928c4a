import * as z from 'zod';

export const tabId = z.int().min(0);

const tabSchema = z.object({
  tab: tabId,
  title: z.string(),
  url: z.string(),
  active: z.boolean(),
  discarded: z.boolean(),
});
export type TabInfo = z.infer<typeof tabSchema>;

export const historyStep = z.enum(['back', 'forward', 'reload']);
const loaded = tabSchema.extend({ /** False when the page shows but is still loading. */ complete: z.boolean() });

/** What the host asks of the extension about tabs. Tabs of private windows do not exist to any of these. */
export const tabCalls = {
  listTabs: { params: z.object({}), result: z.array(tabSchema) },
  frontTab: { params: z.object({}), result: tabId.nullable() },
  getTab: { params: z.object({ tab: tabId }), result: tabSchema.extend({ frameUrls: z.array(z.string()) }) },
  openTab: { params: z.object({ url: z.string(), background: z.boolean() }), result: loaded },
  closeTab: { params: z.object({ tab: tabId }), result: z.void() },
  navigate: {
    params: z.object({ tab: tabId, to: z.union([z.object({ url: z.string() }), z.object({ history: historyStep })]) }),
    result: loaded,
  },
};
