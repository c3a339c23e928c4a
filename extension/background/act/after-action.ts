// What follows an action that has been sent: the wait for the page, the end of its record, and its answer.

import type { Acted, ActRequest } from '../../../protocol/calls/act.ts';
import type { TrailFrame } from '../../../protocol/calls/recording.ts';
import { ignoring, timed } from '../../../protocol/rpc/debug-log.ts';
import { type Failure, failureOf, hasCode } from '../../../protocol/rpc/errors.ts';
import type { Effect } from '../../messages/input-calls.ts';
import { tabCrashed } from '../driver/driver.ts';
import type { ActionEffects } from '../settle/action-effects.ts';
import { hasCrashedSince } from '../tabs/crashed-tab.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';
import { getTab, infoOf } from '../tabs/tabs.ts';
import { missing } from '../trail/frames.ts';
import type { ActionRecord } from './action-record.ts';
import { gesturesIn, gestureWarnings, NO_GESTURES } from './gestures.ts';
import { loadOutcome } from './load-outcome.ts';
import { newTabsOf } from './new-tabs.ts';
import type { Plan } from './plan.ts';

const WARNINGS = {
  stuck:
    'The action was sent, and the page has not answered since: it is busy, or shows a dialog that only the user can answer. Do not repeat the action.',
  unanswered:
    'A request that began with the action has had no answer yet. Use page_wait, and do not repeat the action.',
  gone: 'The target went away as it was pressed, so it did not get the rest of the click.',
};

const REPLACED: Failure = {
  code: 'TARGET_NOT_ACTIONABLE',
  message:
    'The target was pressed, and the page then put something else in its place, so the click was not completed. The press may have had its effect: look before you repeat it.',
};

export interface SentAction {
  connection: TabConnection;
  request: ActRequest;
  plan: Plan;
  /** Absent when the trail is off. */
  record: ActionRecord | undefined;
}

/** It fails only when the call is cancelled or the page has crashed. */
export async function afterAction(
  { connection, plan, record }: SentAction,
  effects: ActionEffects,
  sending: Promise<Effect>,
  at: number,
): Promise<Acted> {
  const warnings: string[] = [];
  let effect: Effect = {};
  let gestures = NO_GESTURES;
  let noFrame: TrailFrame | undefined;
  try {
    effect = await sending;
    await record?.noteEffect(effect);
    if (record?.needsAfterFrame ?? plan.event.eventType !== 'input') {
      await timed('settle after the action', effects.settle(at));
      [gestures] = await Promise.all([gesturesIn(plan.link), effects.arrival(at)]);
    }
  } catch (error) {
    noFrame = missing(error);
    if (hasCode(error, 'PAGE_UNRESPONSIVE')) warnings.push(WARNINGS.stuck);
    else if (!hasCode(error, 'TAB_NOT_FOUND') && !hasCode(error, 'DIALOG_OPEN'))
      warnings.push(`The action may not have taken effect. ${failureOf(error).message}`);
  }
  const asked = { openings: effect.openings ?? [], popUps: gestures.popUps, byPage: effects.navigation.opened };
  const tabs = connection.signal.aborted ? undefined : await newTabsOf(connection, asked);
  warnings.push(...(effect.warnings ?? []), ...gestureWarnings(connection, gestures, at), ...(tabs?.warnings ?? []));
  const page = await getTab(connection.tab.id).then(infoOf, ignoring('the action closed the tab'));
  record?.finish({ sentAt: at, page, noFrame });
  connection.signal.throwIfAborted();
  const isLost = page && plan.link.closed.aborted;
  if (isLost && (await hasCrashedSince(connection.tab, connection.signal))) throw tabCrashed();
  if (effect.cutShort === 'gone') warnings.push(WARNINGS.gone);
  // A picture goes on waiting for the request, and warns of it by itself.
  if (effects.isUnanswered && !connection.policy.looksNext) warnings.push(WARNINGS.unanswered);
  const outcome = await loadOutcome(connection.tab, effects.tracker, tabs?.opened ?? [], connection.signal);
  if (page) warnings.push(...outcome.warnings);
  const failure = effect.cutShort === 'replaced' ? REPLACED : effect.failure;
  return { ...outcome, page, warnings, failure };
}
