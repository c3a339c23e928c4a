import * as z from 'zod';
import { scopeSchema, tabId } from '../model/policy.ts';
import { targetSchema } from '../model/target.ts';
import { elementSchema } from '../model/trail.ts';
import { errorCodeSchema } from '../rpc/contract.ts';

/** How long an action waits for its target. */
export const TARGET_WAIT_MS = 5000;

export const pointSchema = z.strictObject({ x: z.number(), y: z.number() });

/** A PNG in base64, or why there is none. */
const shot = z.union([z.object({ png: z.string() }), z.object({ missing: errorCodeSchema })]);
export type Shot = z.infer<typeof shot>;

const page = z.object({ url: z.string(), title: z.string() });
export type PageName = z.infer<typeof page>;

const action = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('click'),
    at: z.union([z.object({ target: targetSchema }), z.object({ point: pointSchema })]),
    button: z.enum(['left', 'right']),
    count: z.int(),
  }),
  z.object({ kind: z.literal('fill'), target: targetSchema, text: z.string() }),
  z.object({ kind: z.literal('press'), key: z.string() }),
]);
export type Action = z.infer<typeof action>;

/** The element that an action goes to. It never holds a field's value. */
export const controlSchema = z.object({
  ref: z.string(),
  element: elementSchema,
  purpose: z.string().optional(),
  /** A password, card or one-time-code field. */
  sensitive: z.boolean(),
  takesText: z.boolean(),
});
export type Control = z.infer<typeof controlSchema>;

const sent = z.object({
  kind: z.literal('sent'),
  at: z.number(),
  page,
  control: controlSchema,
  /** The action edits a field's value. */
  typing: z.boolean(),
  /** Of a click, in device pixels. */
  coordinates: pointSchema.optional(),
  before: shot.optional(),
});
export type Sent = z.infer<typeof sent>;

const actNote = z.discriminatedUnion('kind', [sent, z.object({ kind: z.literal('typed'), shot })]);
export type ActNote = z.infer<typeof actNote>;

const acted = z.object({
  /** What the field holds after typing. Absent for a sensitive one. */
  value: z.string().optional(),
  after: shot.optional(),
  /** Where the tab is now. Absent when it has closed. */
  page: page.optional(),
  navigated: z.boolean(),
  opened: z.array(page.extend({ tab: tabId })),
  warnings: z.array(z.string()),
});
export type Acted = z.infer<typeof acted>;

const actRequest = scopeSchema.extend({
  action,
  /** Whether frames are wanted for the trail. */
  frames: z.boolean(),
  /** The ref of a field whose typing still lacks its frame. A "typed" note brings it, unless the action types on. */
  typingIn: z.string().optional(),
});
export type ActRequest = z.infer<typeof actRequest>;

const aimed = scopeSchema.extend({ target: targetSchema });

/** What the host asks of the extension to read a page and act on it. */
export const actCalls = {
  act: { params: actRequest, note: actNote, result: acted },
  takeFrame: { params: scopeSchema, result: shot },
  snapshot: {
    params: scopeSchema.extend({ target: targetSchema.optional() }),
    result: z.object({ tree: z.string(), truncated: z.boolean(), page }),
  },
  scrollToTarget: { params: aimed, result: pointSchema },
  scrollToPoint: { params: scopeSchema.extend({ to: pointSchema }), result: pointSchema },
  count: { params: aimed, result: z.int() },
  waitFor: { params: aimed.extend({ visible: z.boolean(), ms: z.number() }), result: z.void() },
};
