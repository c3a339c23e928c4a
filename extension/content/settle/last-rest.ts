// Whether the page has been at rest since it was last loaded, scrolled or acted on.
import {
  ASK_LOAD_TIMERS,
  PROMPT_MS,
  RECENT_MS,
  type Sending,
  type TimerList,
} from '../../messages/timer-hook-events.ts';
import { QUEUES } from '../dom/callback-queues.ts';
import { isSlowed, mayBePausing } from './frames.ts';
import { askForTimers, STEP_MS } from './timers.ts';

/** A load or an action, with the number of timers that the page had booked before it. */
interface Cause {
  at: number;
  timers: number;
}

/** Where the page stood when it was last at rest. */
let restedAt: string | undefined;
/** Its address then. Undefined for a page that has never been at rest. */
let restedUrl: string | undefined;
/** How many timers it had booked then. */
let timersAtRest = 0;
/** The last action since then. */
let action: Cause | undefined;
/** What main-world/load-timers.ts has said. */
let fromLoad: TimerList = { seen: 0, timers: [], sendings: [] };

const standing = (): string => `${scrollX} ${scrollY} ${innerWidth} ${innerHeight} ${location.href}`;

/** For a scroll, which may have brought new things into view. */
export function forgetRest(): void {
  restedAt = undefined;
}

/** For an action, which the page may take a while to answer. */
export function noteAction(): void {
  forgetRest();
  action = { at: performance.now(), timers: recentCause()?.timers ?? QUEUES.timer.count() };
}

export function noteRest(): void {
  restedAt = standing();
  restedUrl = location.href;
  action = undefined;
  timersAtRest = QUEUES.timer.count();
}

/** When the page's load ended, or now if it has not. */
export function loadedAt(): number {
  const [entry] = performance.getEntriesByType('navigation');
  return (entry instanceof PerformanceNavigationTiming && entry.loadEventEnd) || performance.now();
}

const load = (): Cause | undefined => (restedUrl === undefined ? { at: loadedAt(), timers: 0 } : undefined);

/** When a timer from the page's load is going to leave the page. */
export const leavingTimerDue = (): number =>
  Math.min(...fromLoad.timers.filter(({ leaves }) => leaves).map(({ due }) => due));

export const sentDuringLoad = (): Sending[] => fromLoad.sendings;

/** The load or action that the page may still be answering. */
function recentCause(): Cause | undefined {
  const cause = action ?? load();
  return cause && performance.now() - cause.at < RECENT_MS ? cause : undefined;
}

/** Call it before the timer hooks go in, as they take the place of those that answer this. */
export function askForLoadTimers(): void {
  fromLoad = askForTimers(ASK_LOAD_TIMERS) ?? fromLoad;
}

/** Until when to wait for the timers that a recent load or action has booked, or undefined if there are none. */
export function causedTimersDue(): number | undefined {
  const cause = recentCause();
  const booked = QUEUES.timer.count();
  if (!cause || booked === cause.timers) return undefined;
  const latest = Math.max(cause.at + PROMPT_MS, performance.now() + STEP_MS);
  if (fromLoad.seen !== booked) return latest;
  const dues = fromLoad.timers
    .map(({ due, every = Infinity }) => (every <= PROMPT_MS ? latest : due))
    .filter((due) => due <= latest);
  return dues.length > 0 ? Math.max(...dues) : undefined;
}

/** A slowed page may have heard of an edit, and have booked a timer for it that is overdue by now. */
export function mayHaveOverdueTimers(): boolean {
  const booked = isSlowed() ? QUEUES.timer.count() : timersAtRest;
  if (booked === timersAtRest) return false;
  return booked !== fromLoad.seen || fromLoad.timers.some(({ due }) => due <= performance.now());
}

/** Whether a slowed page must catch up before it is looked at. */
export const mayBeBehind = (): boolean => mayHaveOverdueTimers() || (isSlowed() && mayBePausing());

/** A hidden page answers only once it is made to render: then its observers fire and its entrances play. */
export const isDisturbed = (): boolean => restedAt !== standing() && (document.hidden || recentCause() !== undefined);

/** Whether nothing but a scroll or a resize can have disturbed the page since it was at rest. */
export const wasOnlyMoved = (): boolean => action === undefined && restedUrl === location.href;
