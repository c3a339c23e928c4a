// The records of the audit trail. The export format is public: fields are added, never renamed.
import * as z from 'zod';
import { errorCodeSchema } from '../rpc/contract.ts';

export const EVENT_TYPES = [
  'click',
  'dblclick',
  'rightclick',
  'input',
  'key',
  'page_read',
  'token_fill',
  'spend',
  'handoff',
  'outcome',
] as const;
export const eventTypeSchema = z.enum(EVENT_TYPES);
export type EventType = z.infer<typeof eventTypeSchema>;

/** Why a frame that was due is absent. */
export const frameMissingSchema = z.union([z.enum(['blackout', 'evicted']), errorCodeSchema]);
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

export const eventDetailsSchema = z.object({
  element: elementSchema.nullable().default(null),
  /** In the frame's device pixels. */
  coordinates: z.object({ x: z.number(), y: z.number() }).nullable().default(null),
  /** What the field held in the end, or the key that was pressed. */
  inputValue: z.string().nullable().default(null),
  inputValues: z.array(z.string()).optional(),
  /** On the fill of a checkbox, radio button or switch: the state that was asked for. */
  checked: z.boolean().optional(),
  /** On a click: something else took the target's place after the press, so the rest was not sent. */
  cutShort: z.boolean().optional(),
  /** The event type, with "_result" on an after record. */
  actionType: z.string(),
  /** On an after record: the id of its before record. */
  actionId: z.int().optional(),
  /** On a before record of a watched tab: the frame is the earliest that could be had, and may show the effect. */
  earliestFrame: z.boolean().optional(),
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
