// The one stream of records from the extension to the host. extension/background/trail/tab-recorder.ts has the overview.
import * as z from 'zod';
import { dialogSchema } from '../model/dialog.ts';
import { siteListSchema, tabId } from '../model/policy.ts';
import { eventTypeSchema, frameMissingSchema, unansweredSchema } from '../model/trail.ts';
import { filePieceSchema } from '../model/upload.ts';
import { controlSchema, pageSchema, pointSchema, recordedSessionSchema } from './act.ts';

const recordedEvent = z.object({
  at: z.number(),
  page: pageSchema,
  /** The origin of the frame in which it happened. */
  origin: z.string().optional(),
  eventType: eventTypeSchema.exclude(['dialog', 'token_fill', 'spend', 'handoff', 'outcome']),
  /** Of a session's own action: the tool that did it. */
  tool: z.string().optional(),
  /** A script made the event: another extension's, or the page's own. */
  scripted: z.boolean().optional(),
  control: controlSchema.optional(),
  /** Of a drag: where `control` is dragged to. */
  to: z.object({ control: controlSchema.optional(), coordinates: pointSchema.optional() }).optional(),
  /** Of an upload: the names of its files. */
  files: z.array(z.string()).optional(),
  /** Of a click, in device pixels. */
  coordinates: pointSchema.optional(),
  /** The key, how a click differs from a plain one, or a script's text. */
  key: z.string().optional(),
  checked: z.boolean().optional(),
  /** On a click's after record: the id of its before record. */
  actionId: z.int().optional(),
});
export type RecordedEvent = z.infer<typeof recordedEvent>;

const amendment = recordedEvent.pick({ control: true, coordinates: true }).extend({ cutShort: z.boolean().optional() });
export type Amendment = z.infer<typeof amendment>;

/** A PNG in base64 with the blocked sites that it is known not to show, or why there is none. */
const trailFrame = z.union([
  z.object({
    png: z.string(),
    checked: siteListSchema,
    /** Of a watched click's before frame: when it was taken. */
    takenAt: z.number().optional(),
    /** Of a watched tab's after frame: the next action had begun. */
    late: z.boolean().optional(),
  }),
  z.object({ missing: frameMissingSchema }),
]);
export type TrailFrame = z.infer<typeof trailFrame>;

/** What a field held. `byKey` says that it grew out of the value before, and did not come in one piece. */
const typedValue = z.object({ text: z.string(), byKey: z.boolean() });
export type TypedValue = z.infer<typeof typedValue>;

const session = recordedSessionSchema;

/** The extension holds the ids, so that a new host can go on where one died. */
export const recordingCalls = {
  /** Answers null where the user's rules allow no record. Every record but a page read then waits for its frame. */
  addRecord: { params: z.object({ session, tab: tabId, event: recordedEvent }), result: z.int().nullable() },
  /** A dialog that its session did not answer. */
  addDialog: {
    params: z.object({
      session,
      tab: tabId,
      at: z.number(),
      page: pageSchema,
      dialog: dialogSchema,
      unanswered: unansweredSchema,
    }),
    result: z.void(),
  },
  /** The action hit something other than its record says. */
  amendRecord: { params: z.object({ id: z.int(), amendment }), result: z.void() },
  /** The action was refused at the last moment. */
  withdrawRecord: { params: z.object({ id: z.int() }), result: z.void() },
  addFrame: { params: z.object({ session, id: z.int(), frame: trailFrame }), result: z.void() },
  /** The values of one field's typing records, oldest first. `left` says that no more will be typed there. */
  setValues: {
    params: z.object({ runs: z.array(z.object({ id: z.int(), values: z.array(typedValue) })), left: z.boolean() }),
    result: z.void(),
  },
  /** The sessions of the tabs that are being watched. Sent at each change, and to each new host. */
  setRecordings: { params: z.object({ sessions: z.array(z.int()) }), result: z.void() },
  /** The `act` call with this number is about to send its action, or has not after all. With the trail off too. */
  markSent: { params: z.object({ call: z.int(), sent: z.boolean() }), result: z.void() },
  /** A piece, in base64, of a file of the `act` call with this number. */
  readFilePiece: { params: filePieceSchema.extend({ call: z.int() }), result: z.string() },
};
