// Recording a tab that something else drives.

import * as z from 'zod';
import { policySchema, tabId } from '../model/policy.ts';
import { actCalls, pointSchema } from './act.ts';

const [sent] = actCalls.act.note.options;
export const controlSchema = sent.shape.control;
const shot = actCalls.takeFrame.result;

/** The part of the config that the extension needs, also while the host is away. */
export const watchRulesSchema = z.object({
  enabled: z.boolean(),
  markers: z.array(z.string()),
  policy: policySchema,
});
export type WatchRules = z.infer<typeof watchRulesSchema>;

export const recordedTabSchema = z.object({
  tab: tabId,
  session: z.int(),
  /** Events of its recording that were past a limit, or that the trail did not take. */
  leftOut: z.int(),
});
export type RecordedTab = z.infer<typeof recordedTabSchema>;

/** What the host asks of the extension. Starting and stopping answer with the tabs that they concern. */
export const watchCalls = {
  setWatchRules: { params: watchRulesSchema, result: z.void() },
  startRecording: { params: z.object({ tab: tabId }), result: z.array(recordedTabSchema) },
  /** Stops a tab and those opened from it, or without one every tab. */
  stopRecording: { params: z.object({ tab: tabId.optional() }), result: z.array(recordedTabSchema) },
};

const watchedEvent = z.object({
  session: z.int(),
  tab: tabId,
  at: z.number(),
  page: sent.shape.page,
  /** The origin of the frame in which it happened. */
  origin: z.string().optional(),
  eventType: z.enum(['click', 'dblclick', 'rightclick', 'input', 'key', 'page_read']),
  /** A script made the event: another extension's, or the page's own. */
  scripted: z.boolean().optional(),
  control: controlSchema.optional(),
  coordinates: pointSchema.optional(),
  key: z.string().optional(),
  /** On a click's after record: the id of its before record. */
  actionId: z.int().optional(),
});
export type WatchedEvent = z.infer<typeof watchedEvent>;

/** What the extension hands to the trail. It holds the ids, so that a new host can go on where one died. */
export const watchedTrailCalls = {
  /** Answers null for a site in `blockedHosts`. Every record but a page read then waits for its frame. */
  addWatched: { params: watchedEvent, result: z.int().nullable() },
  /** The latest of the `count` values that the field has had. */
  addWatchedValues: {
    params: z.object({ id: z.int(), values: z.array(z.string()), count: z.int() }),
    result: z.void(),
  },
  /** `checked` are the blocked sites that the frame is known not to show. */
  addWatchedFrame: { params: z.object({ id: z.int(), shot, checked: z.array(z.string()) }), result: z.void() },
};
