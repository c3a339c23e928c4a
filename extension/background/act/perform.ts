// One action from start to end:
//  1. find its element (plan.ts), bring that in reach, and for a click take the before frame;
//  2. have the host store the record (action-record.ts) and tell the client that the action may be sent;
//  3. send it. The page looks for the target once more as it does, and a refusal takes step 2 back and starts over;
//  4. wait for what follows, and take the after frame. Nothing here starts over, so no action is ever sent twice.
import { type Acted, type ActRequest, TARGET_WAIT_MS } from '../../../protocol/calls/act.ts';
import { recordingCalls, type TrailFrame } from '../../../protocol/calls/recording.ts';
import { caller } from '../../../protocol/rpc/contract.ts';
import { ignoring, timed } from '../../../protocol/rpc/debug-log.ts';
import { type ErrorCode, failureOf, hasCode } from '../../../protocol/rpc/errors.ts';
import type { Peer } from '../../../protocol/rpc/peer.ts';
import { unlessAborted, within } from '../../../protocol/rpc/waiting.ts';
import type { Effect } from '../../messages/input-calls.ts';
import { unresponsive } from '../../messages/page-calls.ts';
import { ActionEffects } from '../settle/action-effects.ts';
import { retryUntilDeadline } from '../settle/retry.ts';
import { bringInReach, freeSpot, type Spot } from '../tabs/locate.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';
import { getTab, infoOf } from '../tabs/tabs.ts';
import { missing } from '../trail/frames.ts';
import { withRecorder } from '../trail/own-recorders.ts';
import { asOwnWork } from '../trail/own-work.ts';
import type { TabRecorder } from '../trail/tab-recorder.ts';
import { ActionRecord } from './action-record.ts';
import { focusDocument } from './frame-focus.ts';
import { openBehind } from './open-behind.ts';
import { type Plan, planOf } from './plan.ts';

/** A handler that has not returned in this time has opened a dialog, or is stuck. */
const HANDLER_MS = 2500;
/** How a document says that it has sent nothing. */
const REFUSALS: ErrorCode[] = ['TARGET_NOT_FOUND', 'TARGET_NOT_ACTIONABLE', 'INVALID_INPUT', 'SELECTOR_REFUSED'];

const WARNINGS = {
  stuck:
    'The action was sent, and the page has not answered since: it shows a dialog or is busy. Do not repeat the action. Only the user can answer a dialog.',
  gone: 'The target went away as it was pressed, so it did not get the rest of the click.',
  leaving: 'The action started to load another page, which has not come yet. Use page_wait.',
  failed: 'The action started a load that brought no page: it failed, or it is a download.',
};

interface Attempt {
  connection: TabConnection;
  request: ActRequest;
  plan: Plan;
  /** Absent when the trail is off. */
  record: ActionRecord | undefined;
  markSent: (sent: boolean) => Promise<void>;
}

async function prepare({ connection, request, plan, record }: Attempt): Promise<Spot | undefined> {
  await record?.endTyping();
  if (!plan.findSpot) return undefined;
  const spot = await bringInReach(connection, plan, plan.findSpot);
  if (!record || request.action.kind !== 'click') return spot;
  await timed('before frame', record.takeBeforeFrame(spot));
  // Taking the before frame can last a second, so the target is located again for the record.
  return freeSpot(connection, plan, plan.findSpot);
}

async function openedTabs(
  { connection }: Attempt,
  { openings = [] }: Effect,
  byPage: number[],
  warnings: string[],
): Promise<Acted['opened']> {
  const tabs = await Promise.allSettled([
    ...openings.map((opening) => openBehind(opening, connection)),
    ...byPage.map((id) => getTab(id).then(infoOf)),
  ]);
  return tabs.flatMap((tab) => {
    if (tab.status === 'fulfilled') return tab.value;
    warnings.push(`The action asked for a new tab, which did not load. ${failureOf(tab.reason).message}`);
    return [];
  });
}

/** Step 4. It fails only when the call is cancelled. */
async function awaitEffects(
  attempt: Attempt,
  effects: ActionEffects,
  sending: Promise<Effect>,
  at: number,
): Promise<Acted> {
  const { connection, plan, record, request } = attempt;
  const warnings: string[] = [];
  let effect: Effect = {};
  let after: TrailFrame | undefined;
  try {
    effect = await sending;
    await record?.noteEffect(effect);
    if (record?.needsAfterFrame ?? plan.event.eventType !== 'input') {
      await effects.settle(at, { render: record !== undefined && !request.blackout });
      after = await record?.takeFrame();
      await effects.arrival(at);
    }
  } catch (error) {
    after ??= missing(error);
    if (hasCode(error, 'PAGE_UNRESPONSIVE')) warnings.push(WARNINGS.stuck);
    else if (!hasCode(error, 'TAB_NOT_FOUND'))
      warnings.push(`The action may not have taken effect. ${failureOf(error).message}`);
  }
  const opened = connection.signal.aborted
    ? []
    : await openedTabs(attempt, effect, effects.navigation.opened, warnings);
  const page = await getTab(connection.tab.id).then(infoOf, ignoring('the action closed the tab'));
  if (after) record?.finish(after, page);
  connection.signal.throwIfAborted();
  if (effect.cutShort === 'gone') warnings.push(WARNINGS.gone);
  if (page && effects.navigation.pending) warnings.push(WARNINGS.leaving);
  if (page && effects.navigation.failure) warnings.push(WARNINGS.failed);
  const navigated = effects.navigation.arrivedAt !== undefined;
  return { page, navigated, opened, warnings, targetReplaced: effect.cutShort === 'replaced' };
}

async function send({ plan }: Attempt, spot: Spot | undefined): Promise<Effect> {
  try {
    const effect = await within(HANDLER_MS, plan.send(spot?.local));
    if (effect) return effect;
    throw unresponsive();
  } catch (error) {
    // If the document unloads before it answers, the action is taken to have caused that navigation.
    if (hasCode(error, 'PAGE_CHANGED')) return {};
    throw error;
  }
}

async function runAttempt(attempt: Attempt): Promise<Acted> {
  const { connection, request, plan, record, markSent } = attempt;
  const { signal } = connection;
  const takeBack = async (error: unknown): Promise<never> => {
    record?.withdraw();
    await markSent(false).catch(ignoring('the call has ended'));
    throw error;
  };
  const spot = await prepare(attempt);
  try {
    await unlessAborted(Promise.all([record?.store(spot), markSent(true)]), signal);
    if (plan.aim) await focusDocument(connection, plan.link);
    signal.throwIfAborted();
    plan.link.closed.throwIfAborted();
  } catch (error) {
    return takeBack(error);
  }
  const effects = new ActionEffects(connection, plan.link);
  return asOwnWork({ tab: request.tab, edits: request.action.kind !== 'click' }, async () => {
    const at = Date.now();
    const sending = timed('send the action', send(attempt, spot));
    await sending.catch((error) => REFUSALS.some((code) => hasCode(error, code)) && takeBack(error));
    return awaitEffects(attempt, effects, sending, at);
  }).finally(() => effects.stop());
}

export function perform(request: ActRequest, signal: AbortSignal, host: Pick<Peer, 'call'>): Promise<Acted> {
  const { action, blackout, call, session } = request;
  const markSent = (sent: boolean): Promise<void> => caller(recordingCalls, host).markSent({ call, sent }, { signal });
  const run = (recorder?: TabRecorder): Promise<Acted> =>
    retryUntilDeadline(request, { ms: TARGET_WAIT_MS, signal }, async (connection) => {
      const plan = await planOf(connection, action, blackout);
      const record = recorder && new ActionRecord(recorder, connection, request, plan);
      return runAttempt({ connection, request, plan, record, markSent });
    });
  return session ? withRecorder({ ...request, session }, host, run) : run();
}
