// Whether the page has been at rest since it was last loaded, scrolled or acted on.
import { ASK_LOAD_TIMERS, LOAD_TIMERS } from '../../messages/timer-hook-events.ts';
import { QUEUES } from '../dom/callback-queues.ts';
import { noteCaughtUp } from './catch-up.ts';

/** For this long after a load or an action, a page that looks still may have its answer yet to give. */
const RECENT_MS = 5000;
/** A timer that a load or an action set off is given this long, as a search box's debounce needs. */
const CAUSED_TIMER_MS = 350;
/** And it is given this long when the look comes later. */
const LATE_TIMER_MS = 60;

/** A load or an action, with the number of timers that the page had booked before it. */
interface Cause {
  at: number;
  timers: number;
}

/** Where the page stood when it was last at rest. */
let restedAt: string | undefined;
/** Its address then. Undefined for a page that has never been at rest. */
let restedUrl: string | undefined;
/** The last action since then. */
let action: Cause | undefined;
/** What main-world/load-timers.ts has said: of so many timers, none is worth waiting for after `dueBy`. */
let known: { timers: number; dueBy: number | undefined; leavesAt: number } | undefined;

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
  noteCaughtUp();
}

/** When the page's load ended, or now if it has not. */
export function loadedAt(): number {
  const [entry] = performance.getEntriesByType('navigation');
  return (entry instanceof PerformanceNavigationTiming && entry.loadEventEnd) || performance.now();
}

const load = (): Cause | undefined => (restedUrl === undefined ? { at: loadedAt(), timers: 0 } : undefined);

/** When a timer from the page's load is going to leave the page. */
export const leavingTimerDue = (): number => known?.leavesAt ?? Infinity;

/** The load or action that the page may still be answering. */
function recentCause(): Cause | undefined {
  const cause = action ?? load();
  return cause && performance.now() - cause.at < RECENT_MS ? cause : undefined;
}

const timeLeftFor = ({ at }: Cause): number => Math.max(LATE_TIMER_MS, at + CAUSED_TIMER_MS - performance.now());

/** Call it before the timer hooks go in, as they take the place of those that answer this. */
export function askForLoadTimers(): void {
  const cause = recentCause();
  if (!cause) return;
  const hear = (event: Event): void => {
    const [timers = 0, ms = 0, leavesIn = Infinity] =
      event instanceof CustomEvent ? `${event.detail}`.split(' ').map(Number) : [];
    known = { timers, dueBy: ms < 0 ? undefined : performance.now() + ms, leavesAt: performance.now() + leavesIn };
  };
  document.addEventListener(LOAD_TIMERS, hear);
  document.dispatchEvent(new CustomEvent(ASK_LOAD_TIMERS, { detail: timeLeftFor(cause) }));
  document.removeEventListener(LOAD_TIMERS, hear);
}

/** How long to wait for the timers that a recent load or action has booked, or undefined if there are none. */
export function causedTimersWait(): number | undefined {
  const cause = recentCause();
  const timers = QUEUES.timer.count();
  if (!cause || timers === cause.timers) return undefined;
  const left = timeLeftFor(cause);
  if (known?.timers !== timers) return left;
  return known.dueBy && Math.min(left, Math.max(0, known.dueBy - performance.now()));
}

/** A hidden page answers only once it is made to render: then its observers fire and its entrances play. */
export const isDisturbed = (): boolean => restedAt !== standing() && (document.hidden || recentCause() !== undefined);

/** Whether nothing but a scroll or a resize can have disturbed the page since it was at rest. */
export const wasOnlyMoved = (): boolean => action === undefined && restedUrl === location.href;
