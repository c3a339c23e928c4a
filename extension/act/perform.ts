// One action from start to end: find, before frame, send, wait, after frame.
import { type Acted, type ActNote, type ActRequest, type Shot, TARGET_WAIT_MS } from '../../protocol/act-calls.ts';
import { failureOf, hasCode } from '../../protocol/errors.ts';
import type { Serving } from '../../protocol/peer.ts';
import { within } from '../../protocol/waiting.ts';
import { unresponsive } from '../frames/page-link.ts';
import type { Visit } from '../frames/visit.ts';
import type { Effect } from '../page/act-calls.ts';
import { getTab, infoOf, type Tab } from '../tabs/tabs.ts';
import { Aftermath } from './aftermath.ts';
import { rendered } from './aim.ts';
import { focusDocument } from './frame-focus.ts';
import { type Framer, missing, withFramer } from './framer.ts';
import { openBehind } from './open-behind.ts';
import { patiently } from './patience.ts';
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
  visit: Visit;
  request: ActRequest;
  plan: Plan;
  note: (note: ActNote) => void;
  framer?: Framer;
}

/** A document that goes away before it answers was sent away by the action. */
function unlessLeft(error: unknown): Effect {
  if (hasCode(error, 'PAGE_CHANGED')) return {};
  throw error;
}

async function openedTabs(
  { visit, request }: Job,
  { openings = [] }: Effect,
  byPage: number[],
  warnings: string[],
): Promise<Acted['opened']> {
  const tabs = await Promise.allSettled([
    ...openings.map((opening) => openBehind(opening, visit.tab, { ...request, signal: visit.signal })),
    ...byPage.map((id) => getTab(id).then(infoOf)),
  ]);
  return tabs.flatMap((tab) => {
    if (tab.status === 'fulfilled') return tab.value;
    warnings.push(`The action asked for a new tab, which did not load. ${failureOf(tab.reason).message}`);
    return [];
  });
}

/** The rest, once the action is sent. It fails only when the call is cancelled, so nothing is ever sent twice. */
async function conclude(job: Job, aftermath: Aftermath, sending: Promise<Effect>, at: number): Promise<Acted> {
  const { visit, plan, framer } = job;
  const warnings: string[] = [];
  let effect: Effect | undefined;
  let after: Shot | undefined;
  try {
    effect = await within(HANDLER_MS, sending);
    if (!effect) throw unresponsive();
    if (!plan.typing) after = await aftermath.settle(at, plan.link, framer);
  } catch (error) {
    visit.signal.throwIfAborted();
    if (hasCode(error, 'PAGE_UNRESPONSIVE')) warnings.push(WARNINGS.stuck);
    else if (!hasCode(error, 'TAB_NOT_FOUND'))
      warnings.push(`The action may not have taken effect. ${failureOf(error).message}`);
    after = framer && missing(error);
  }
  const opened = await openedTabs(job, effect ?? {}, aftermath.opened, warnings);
  const tab: Tab | undefined = await getTab(visit.tab.id).catch(() => undefined);
  if (tab && aftermath.leaving) warnings.push(WARNINGS.leaving);
  if (tab && aftermath.failed) warnings.push(WARNINGS.failed);
  const value = plan.typing ? effect?.value : undefined;
  return { value, after, page: tab && infoOf(tab), navigated: aftermath.navigated, opened, warnings };
}

/** Whether the action ends a stretch of typing, which then gets its frame first. */
const endsTyping = ({ typingIn }: ActRequest, { typing, control }: Plan): boolean =>
  typingIn !== undefined && !(typing && control.ref === typingIn);

async function carryOut(job: Job): Promise<Acted> {
  const { visit, request, plan, note, framer } = job;
  const top = await visit.link();
  let shot: Shot | undefined;
  if (framer && endsTyping(request, plan)) {
    await framer.wake(top);
    await rendered(top);
    shot = await framer.shoot(top);
    note({ kind: 'typed', shot });
    request.typingIn = undefined;
  }
  const [spot, { dpr }] = await Promise.all([
    plan.reach(),
    top.call('display', null),
    plan.link.call('watchMotion', null),
  ]);
  const isClick = request.action.kind === 'click';
  // Chrome allows two frames a second, so the typing's frame serves again where nothing has moved.
  const before = isClick ? (shot && !spot?.scrolled ? shot : await framer?.shoot(top)) : undefined;
  const coordinates =
    isClick && spot ? { x: Math.round(spot.top.x * dpr), y: Math.round(spot.top.y * dpr) } : undefined;

  if (request.action.kind !== 'press') await focusDocument(visit, plan.link);
  plan.link.closed.throwIfAborted();
  const aftermath = new Aftermath(visit);
  try {
    const at = Date.now();
    const sending = plan.send(spot).catch(unlessLeft);
    await within(REFUSAL_MS, sending);
    note({
      kind: 'sent',
      at,
      page: infoOf(visit.tab),
      control: plan.control,
      typing: plan.typing,
      coordinates,
      before,
    });
    return await conclude(job, aftermath, sending, at);
  } finally {
    aftermath.stop();
  }
}

export function perform(request: ActRequest, { signal, note }: Serving<ActNote>): Promise<Acted> {
  return patiently(request, { ms: TARGET_WAIT_MS, signal }, async (visit) => {
    const plan = await planOf(visit, request.action);
    const job = { visit, request, plan, note };
    const { framing } = request;
    if (!framing || (plan.typing && !endsTyping(request, plan))) return carryOut(job);
    // A covered element is waited for without a camera, which in Chrome may be the debugger.
    if (!endsTyping(request, plan)) await plan.reach();
    return withFramer(visit, request, framing, (framer) => carryOut({ ...job, framer }));
  });
}
