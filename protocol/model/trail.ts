// The records of the audit trail. The export format is public: fields are added, never renamed.
import * as z from 'zod';
import { errorCodeSchema } from '../rpc/contract.ts';
import { dialogSchema } from './dialog.ts';

/** What became of a dialog that was open when its session ended, was paused or lost its host. */
export const unansweredSchema = z.enum(['dismissed', 'shown']);

export const EVENT_TYPES = [
  'click',
  'dblclick',
  'rightclick',
  'hover',
  'drag',
  'input',
  'key',
  'upload',
  'script',
  'dialog',
  'page_read',
  'token_fill',
  'spend',
  'handoff',
  'outcome',
] as const;
export const eventTypeSchema = z.enum(EVENT_TYPES);
export type EventType = z.infer<typeof eventTypeSchema>;

/** The types of step that can change something on a site. The others only read, point or report. */
export const CHANGING_TYPES: EventType[] = EVENT_TYPES.filter(
  (type) => !['page_read', 'hover', 'handoff', 'outcome'].includes(type),
);

/** Why a frame that was due is absent. `overtaken` is for a click of another agent, which came before any true frame. */
export const frameMissingSchema = z.union([z.enum(['blackout', 'evicted', 'overtaken']), errorCodeSchema]);
export type FrameMissing = z.infer<typeof frameMissingSchema>;

export const elementSchema = z.object({
  tag: z.string(),
  id: z.string().nullable(),
  className: z.string().nullable(),
  /** The first 50 characters. */
  text: z.string().nullable(),
  type: z.string().nullable(),
  name: z.string().nullable(),
});
export type TrailElement = z.infer<typeof elementSchema>;

const spotSchema = z.object({
  element: elementSchema.nullable().default(null),
  /** In the frame's device pixels. */
  coordinates: z.object({ x: z.number(), y: z.number() }).nullable().default(null),
});

export const eventDetailsSchema = spotSchema.extend({
  /** The words of the row that the element is in, when other rows have an element that reads the same. */
  row: z.string().optional(),
  /** Where a drag ended. */
  to: spotSchema.optional(),
  /** The names of uploaded files, without their folders. */
  files: z.array(z.string()).optional(),
  /** What the field held in the end, the key that was pressed, how a click differed from a plain one, or a script. */
  inputValue: z.string().nullable().default(null),
  inputValues: z.array(z.string()).optional(),
  /** On the fill of a checkbox, radio button or switch: the state that was asked for. */
  checked: z.boolean().optional(),
  /** On a click: something else took the target's place after the press, so the rest was not sent. */
  cutShort: z.boolean().optional(),
  /** On a dialog: what it said, and whether it was accepted. `inputValue` has the text that a prompt was given. */
  dialog: dialogSchema.extend({ accepted: z.boolean(), unanswered: unansweredSchema.optional() }).optional(),
  /** The event type, with "_result" on an after record. */
  actionType: z.string(),
  /** On an after record: the id of its before record. */
  actionId: z.int().optional(),
  /** On a before record of a watched tab, whose click did not wait for a frame. */
  earliestFrame: z.boolean().optional(),
  /** With `earliestFrame`: when the frame was taken, which was before the click. Without it, it may show the effect. */
  frameTakenAt: z.string().optional(),
  /** In a watched tab: the next action began before this frame was complete, so the frame may show that too. */
  lateFrame: z.boolean().optional(),
  /** The session was blacked out, so the record holds no text of the page or the agent. */
  blackout: z.boolean().optional(),
  tool: z.string().optional(),
  /** What the control is for, in the fixed words of `page_observe`. */
  purpose: z.string().optional(),
  origin: z.string().optional(),
  tokenKind: z.string().optional(),
  status: z.enum(['confirmed', 'failed']).optional(),
  total: z.string().optional(),
});
export type EventDetails = z.output<typeof eventDetailsSchema>;

/** A record as it is exported, but for `dataUrl`. */
export const trailEventSchema = z.object({
  id: z.int(),
  sessionId: z.int(),
  tabId: z.int().nullable(),
  url: z.string(),
  title: z.string(),
  reason: z.enum(['agent_event', 'page_read']),
  timestamp: z.string(),
  frameMissing: frameMissingSchema.optional(),
  eventType: eventTypeSchema,
  eventDetails: eventDetailsSchema,
});
export type TrailEvent = z.infer<typeof trailEventSchema>;

export type ExportedEvent = TrailEvent & { dataUrl: string | null };

export const trailSessionSchema = z.object({
  id: z.int(),
  agent: z.string(),
  /** The browser's name, such as "firefox". */
  browser: z.string(),
  private: z.boolean(),
  /** An agent that acts through tabshot, or a tab that is recorded while something else drives it. */
  source: z.enum(['agent', 'watched']),
});
export type TrailSession = z.infer<typeof trailSessionSchema>;

export const frameRefSchema = z.object({ id: z.int(), width: z.int(), height: z.int() });
export type FrameRef = z.infer<typeof frameRefSchema>;

/** A record as it is read back: it names its frame, which is fetched on its own. */
export const storedEventSchema = trailEventSchema.extend({
  frame: frameRefSchema.nullable(),
  /** The frame is on its way. `frameMissing` says what holds if it never comes. */
  frameDue: z.boolean(),
});
export type StoredEvent = z.infer<typeof storedEventSchema>;
