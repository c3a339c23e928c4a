// Recording a tab that something else drives.

import * as z from 'zod';
import { policySchema, tabId } from '../model/policy.ts';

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
