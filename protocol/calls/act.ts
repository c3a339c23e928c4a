import * as z from 'zod';
import { openDialogSchema } from '../model/dialog.ts';
import { downloadSchema } from '../model/download.ts';
import { MODIFIER_NAMES } from '../model/keys.ts';
import { lineSchema, outlineOrderSchema } from '../model/outline.ts';
import { scopeSchema, tabId } from '../model/policy.ts';
import { targetSchema } from '../model/target.ts';
import { elementSchema, frameMissingSchema, trailSessionSchema } from '../model/trail.ts';
import { uploadFileSchema } from '../model/upload.ts';
import { failureSchema } from '../rpc/contract.ts';
import { announcementSchema, followedUpShape, followUpShape } from './changes.ts';

/** How long an action waits for its target. */
export const TARGET_WAIT_MS = 5000;

export const pointSchema = z.strictObject({ x: z.number(), y: z.number() });

export const pageSchema = z.object({ url: z.string(), title: z.string() });
export type PageName = z.infer<typeof pageSchema>;

export const targetOrPointSchema = z.union([z.object({ target: targetSchema }), z.object({ point: pointSchema })]);
export type TargetOrPoint = z.infer<typeof targetOrPointSchema>;

const fieldText = z.object({ target: targetSchema, text: z.string() });
export type FieldText = z.infer<typeof fieldText>;

const dragRoute = z.union([
  z.object({ from: targetSchema, to: targetSchema }),
  z.object({ from: targetSchema, by: pointSchema }),
  z.object({ path: z.array(pointSchema) }),
]);

const action = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('click'),
    at: targetOrPointSchema,
    button: z.enum(['left', 'right']),
    count: z.int(),
    modifiers: z.array(z.enum(MODIFIER_NAMES)).optional(),
    holdMs: z.int().optional(),
  }),
  fieldText.extend({ kind: z.literal('fill'), more: z.array(fieldText).optional() }),
  z.object({ kind: z.literal('hover'), at: targetOrPointSchema }),
  z.object({ kind: z.literal('drag'), route: dragRoute }),
  z.object({ kind: z.literal('upload'), target: targetSchema, files: z.array(uploadFileSchema) }),
  z.object({
    kind: z.literal('evaluate'),
    /** As the agent wrote it, for the trail, and as the function that runs. */
    script: z.string(),
    stoppable: z.string(),
    /** The host that the user has allowed scripts on. Absent when no permission is needed. */
    host: z.string().optional(),
  }),
  z.object({
    kind: z.literal('press'),
    keys: z.array(z.string()),
    /** Together the keys spell what the trail must not keep, so it names none of them. */
    spellsSecret: z.boolean().optional(),
  }),
]);
export type Action = z.infer<typeof action>;

/** The element that an action goes to. It never holds a field's value. */
export const controlSchema = z.object({
  ref: z.string(),
  element: elementSchema,
  /** The words of its row, when other rows have an element that reads the same. */
  row: z.string().optional(),
  purpose: z.string().optional(),
  /** A password, card or one-time-code field. */
  sensitive: z.boolean(),
  takesText: z.boolean(),
});
export type Control = z.infer<typeof controlSchema>;

/** Whose records they are. The host adds what it knows of its browser. */
export const recordedSessionSchema = trailSessionSchema.pick({ id: true, agent: true, source: true });
export type RecordedSession = z.infer<typeof recordedSessionSchema>;

const acted = z.object({
  /** Where the tab is now. Absent when it has closed. */
  page: pageSchema.optional(),
  navigated: z.boolean(),
  /** The tab, or a new one, was kept from a blocked site. */
  stopped: z.boolean().optional(),
  dialog: openDialogSchema.optional(),
  download: downloadSchema.optional(),
  opened: z.array(pageSchema.extend({ tab: tabId })),
  warnings: z.array(z.string()),
  /** The action was sent and did not do what was asked. */
  failure: failureSchema.optional(),
  /** A script's value. */
  json: z.string().optional(),
  ...followedUpShape,
});
export type Acted = z.infer<typeof acted>;

const actRequest = scopeSchema.extend({
  action,
  /** Names this call in `markSent`. */
  call: z.int(),
  /** Absent when the action is not to be recorded. */
  session: recordedSessionSchema.optional(),
  ...followUpShape,
});
export type ActRequest = z.infer<typeof actRequest>;

const snapshot = z.object({
  lines: z.array(lineSchema),
  /** False when the page goes on past the lines. */
  isWhole: z.boolean(),
  documentId: z.string(),
  announcements: z.array(announcementSchema),
  page: pageSchema,
  warnings: z.array(z.string()).default([]),
});
export type Snapshot = z.infer<typeof snapshot>;

const scrollGoal = z.object({ target: targetSchema.optional(), point: pointSchema.optional() });
/** With both, the target's pane goes to that position. */
export type ScrollGoal = z.infer<typeof scrollGoal>;

const aimed = scopeSchema.extend({ target: targetSchema });

/** What the host asks of the extension to read a page and act on it. */
export const actCalls = {
  act: { params: actRequest, result: acted },
  /** Answers once a session's records have all their frames, or with `noFrames` that reason in their place. */
  completeRecords: {
    params: z.object({ session: z.int(), noFrames: frameMissingSchema.optional() }),
    result: z.void(),
  },
  snapshot: {
    params: scopeSchema.extend({ target: targetSchema.optional(), order: outlineOrderSchema }),
    result: snapshot,
  },
  scroll: {
    params: scopeSchema.extend({ to: scrollGoal, ...followUpShape }),
    result: z.object({ position: pointSchema, ...followedUpShape }),
  },
  /** Only the picture and the reading, for the end of page_steps. */
  followUp: { params: scopeSchema.extend(followUpShape), result: z.object(followedUpShape) },
  count: { params: aimed, result: z.object({ count: z.int(), warnings: z.array(z.string()) }) },
  /** Gives its warnings. */
  waitFor: { params: aimed.extend({ visible: z.boolean(), ms: z.number() }), result: z.array(z.string()) },
};
