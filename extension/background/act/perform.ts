// One action from start to end: find, before frame, send, wait, after frame.

import { type Acted, type ActNote, type ActRequest, type Shot, TARGET_WAIT_MS } from '../../../protocol/calls/act.ts';
import { failureOf, hasCode } from '../../../protocol/rpc/errors.ts';
import type { Serving } from '../../../protocol/rpc/peer.ts';
import { within } from '../../../protocol/rpc/waiting.ts';
import type { Effect } from '../../messages/input-calls.ts';
import { unresponsive } from '../../messages/page-calls.ts';
import type { Tab } from '../driver/driver.ts';
import { ActionEffects } from '../settle/action-effects.ts';
import { retryUntilDeadline } from '../settle/retry.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';
import { getTab, infoOf } from '../tabs/tabs.ts';
import { frameNow, frameOnceDrawn, missing } from '../trail/frames.ts';
import { focusDocument } from './frame-focus.ts';
import { openBehind } from './open-behind.ts';
import { type Plan, planOf } from './plan.ts';

/** A document refuses an action at once or not at all. */
const REFUSAL_MS = 250;
/** A handler that has not returned in this time has opened a dialog, or is stuck. */
const HANDLER_MS = 2500;

const WARNINGS = {
  stuck:
    'The action was sent, and the page has not answered since: it shows a dialog or is busy. Do not repeat the action. Only the user can answer a dialog.',
  leaving: 'The action started to load another page, which has not come yet. Use page_wait.',
  failed: 'The action started a load that brought no page: it failed, or it is a download.',
};

interface Job {
  connection: TabConnection;
  request: ActRequest;
  plan: Plan;
  note: (note: ActNote) => void;
}

/** A document that goes away before it answers was sent away by the action. */
function unlessLeft(error: unknown): Effect {
  if (hasCode(error, 'PAGE_CHANGED')) return {};
  throw error;
}

async function openedTabs(
  { connection }: Job,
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

/** The rest, once the action is sent. It fails only when the call is cancelled, so nothing is ever sent twice. */
async function conclude(job: Job, effects: ActionEffects, sending: Promise<Effect>, at: number): Promise<Acted> {
  const { connection, plan, request } = job;
  const warnings: string[] = [];
  let effect: Effect | undefined;
  let after: Shot | undefined;
  try {
    effect = await within(HANDLER_MS, sending);
    if (!effect) throw unresponsive();
    if (!plan.typing) {
      await effects.settle(at, { render: request.frames });
      if (request.frames) after = await frameOnceDrawn(connection);
      await effects.arrival(at);
    }
  } catch (error) {
    connection.signal.throwIfAborted();
    if (hasCode(error, 'PAGE_UNRESPONSIVE')) warnings.push(WARNINGS.stuck);
    else if (!hasCode(error, 'TAB_NOT_FOUND'))
      warnings.push(`The action may not have taken effect. ${failureOf(error).message}`);
    after = request.frames ? missing(error) : undefined;
  }
  const opened = await openedTabs(job, effect ?? {}, effects.navigation.opened, warnings);
  const tab: Tab | undefined = await getTab(connection.tab.id).catch(() => undefined);
  if (tab && effects.navigation.pending) warnings.push(WARNINGS.leaving);
  if (tab && effects.navigation.failure) warnings.push(WARNINGS.failed);
  const value = plan.typing ? effect?.value : undefined;
  return {
    value,
    after,
    page: tab && infoOf(tab),
    navigated: effects.navigation.arrivedAt !== undefined,
    opened,
    warnings,
  };
}

/** Whether the action ends a stretch of typing, which then gets its frame first. */
const endsTyping = ({ typingIn }: ActRequest, { typing, control }: Plan): boolean =>
  typingIn !== undefined && !(typing && control.ref === typingIn);

async function carryOut(job: Job): Promise<Acted> {
  const { connection, request, plan, note } = job;
  const top = await connection.link();
  let shot: Shot | undefined;
  if (request.frames && endsTyping(request, plan)) {
    shot = await frameOnceDrawn(connection);
    note({ kind: 'typed', shot });
    request.typingIn = undefined;
  }
  const [spot, { dpr }] = await Promise.all([plan.reach(), top.call('display', null)]);
  const isClick = request.action.kind === 'click';
  // Chrome allows two frames a second, so the typing's frame serves again where nothing has moved.
  const before = isClick && request.frames ? (shot && !spot?.scrolled ? shot : await frameNow(connection)) : undefined;
  const coordinates =
    isClick && spot ? { x: Math.round(spot.top.x * dpr), y: Math.round(spot.top.y * dpr) } : undefined;

  if (request.action.kind !== 'press') await focusDocument(connection, plan.link);
  plan.link.closed.throwIfAborted();
  const effects = new ActionEffects(connection, plan.link);
  try {
    const at = Date.now();
    const sending = plan.send(spot).catch(unlessLeft);
    await within(REFUSAL_MS, sending);
    note({
      kind: 'sent',
      at,
      page: infoOf(connection.tab),
      control: plan.control,
      typing: plan.typing,
      coordinates,
      before,
    });
    return await conclude(job, effects, sending, at);
  } finally {
    effects.stop();
  }
}

export function perform(request: ActRequest, { signal, note }: Serving<ActNote>): Promise<Acted> {
  return retryUntilDeadline(request, { ms: TARGET_WAIT_MS, signal }, async (connection) => {
    const plan = await planOf(connection, request.action);
    return carryOut({ connection, request, plan, note });
  });
}
