// Whether the page has been at rest since it was last loaded, scrolled or acted on.
import { QUEUES } from '../dom/callback-queues.ts';

/** For this long after a load or an action, a page that looks still may have its answer yet to give. */
const RECENT_MS = 5000;

/** Where the page stood when it was last at rest. */
let restedAt: string | undefined;
/** The last action since then, with the number of timers that the page had booked before it. */
let action: { at: number; timers: number } | undefined;
let neverRested = true;
let restedUrl: string | undefined;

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
  action = undefined;
  neverRested = false;
  restedUrl = location.href;
}

function load(): typeof action {
  const [entry] = performance.getEntriesByType('navigation');
  const end = entry instanceof PerformanceNavigationTiming ? entry.loadEventEnd : 0;
  return neverRested ? { at: end || performance.now(), timers: 0 } : undefined;
}

/** The load or action that the page may still be answering. */
export function recentCause(): typeof action {
  const cause = action ?? load();
  return cause && performance.now() - cause.at < RECENT_MS ? cause : undefined;
}

/** A hidden page answers only once it is made to render: then its observers fire and its entrances play. */
export const isDisturbed = (): boolean => restedAt !== standing() && (document.hidden || recentCause() !== undefined);

/** Whether nothing but a scroll or a resize can have disturbed the page since it was at rest. */
export const wasOnlyMoved = (): boolean => !neverRested && action === undefined && restedUrl === location.href;
