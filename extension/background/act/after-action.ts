// What follows an action that has been sent: the wait for the page, the end of its record, and its answer.

import type { Acted } from '../../../protocol/calls/act.ts';
import type { FollowUp } from '../../../protocol/calls/changes.ts';
import type { TrailFrame } from '../../../protocol/calls/recording.ts';
import { timed } from '../../../protocol/rpc/debug-log.ts';
import { type Failure, failureOf, hasCode } from '../../../protocol/rpc/errors.ts';
import { missing } from '../capture/trail-frames.ts';
import { hasCrashed } from '../job/failures.ts';
import type { Job } from '../job/job.ts';
import { loadOutcome } from '../navigation/load-outcome.ts';
import { newTabsOf } from '../navigation/new-tabs.ts';
import { tabCrashed } from '../tab/browser-tab.ts';
import { infoIfOpen } from '../tab-info.ts';
import { gestureWarnings } from './gestures.ts';
import type { SentAction } from './sender.ts';

const STUCK =
  'The action was sent, and the page has not answered since: it is busy, or shows a dialog that only the user can answer. Do not repeat the action.';

const WARNINGS = {
  unanswered:
    'A request that began with the action has had no answer yet. Use page_wait, and do not repeat the action.',
  gone: 'The target went away as it was pressed, so it did not get the rest of the click.',
};

const REPLACED: Failure = {
  code: 'TARGET_NOT_ACTIONABLE',
  message:
    'The target was pressed, and the page then put something else in its place, so the click was not completed. The press may have had its effect: look before you repeat it.',
};

/** It fails only when the call is cancelled or the page has crashed. */
export async function afterAction(
  job: Job,
  sent: SentAction,
  { look, read }: FollowUp,
): Promise<Acted & { isStuck: boolean }> {
  const looksNext = look !== undefined;
  const { plan, record, effects, outcome, since, sentAt } = sent;
  const warnings = [...sent.warnings];
  const effect = 'effect' in outcome ? outcome.effect : {};
  let noFrame: TrailFrame | undefined;
  let isStuck = false;
  try {
    if ('error' in outcome) throw outcome.error;
    if (look || read || (record?.needsAfterFrame ?? plan.event.eventType !== 'input')) {
      await timed('settle after the action', effects.settle(sentAt));
      await effects.arrival(sentAt, looksNext);
    }
  } catch (error) {
    noFrame = missing(error);
    isStuck = hasCode(error, 'PAGE_UNRESPONSIVE');
    if (isStuck) warnings.push(STUCK);
    else if (!hasCode(error, 'TAB_NOT_FOUND') && !hasCode(error, 'DIALOG_OPEN'))
      warnings.push(`The action may not have taken effect. ${failureOf(error).message}`);
  }
  const { gestures } = effects;
  const asked = { since, openings: effect.openings ?? [], popUps: gestures.popUps };
  const tabs = job.signal.aborted ? undefined : await newTabsOf(job, asked);
  warnings.push(...(effect.warnings ?? []), ...gestureWarnings(job, gestures, since), ...(tabs?.warnings ?? []));
  const page = await infoIfOpen(job.tab.id);
  record?.finish({ sentAt, page, noFrame });
  job.signal.throwIfAborted();
  if (page && plan.document.closed.aborted && (await hasCrashed(job))) throw tabCrashed();
  if (effect.cutShort === 'gone') warnings.push(WARNINGS.gone);
  // A picture goes on waiting for the request, and warns of it by itself.
  if (effects.isUnanswered && !looksNext) warnings.push(WARNINGS.unanswered);
  const loads = await loadOutcome(job, sent, tabs?.opened ?? []);
  const acted = { ...loads, page, json: effect.json, warnings: [...warnings, ...(page ? loads.warnings : [])] };
  return {
    ...acted,
    isStuck,
    failure: sent.failureOf?.(acted) ?? (effect.cutShort === 'replaced' ? REPLACED : effect.failure),
  };
}
