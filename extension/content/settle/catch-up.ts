// Firefox runs a hidden page's timers and animation frames once a second. Such a page is behind: it has heard of an
// edit and not yet drawn it, or its chart is between two steps. A look first lets it catch up.
import { SLOWS_HIDDEN_PAGES } from '../dom/browser-quirks.ts';
import { QUEUES } from '../dom/callback-queues.ts';

/** The most that a slowed page is behind. */
const BEHIND_MS = 1000;

/** How many timers and frames the page had booked when it was last at rest. */
let atRest = { timers: 0, frames: 0 };
/** Whether it still asked for frames after it had caught up. That loop is then the page at rest. */
let loopsAtRest = false;

const isSlowed = (): boolean => SLOWS_HIDDEN_PAGES && document.hidden;
const hasNewTimers = (): boolean => QUEUES.timer.count() !== atRest.timers;

export function noteCaughtUp(): void {
  if (isSlowed()) atRest = { timers: QUEUES.timer.count(), frames: QUEUES.frame.count() };
}

export const mayBeBehind = (): boolean =>
  isSlowed() && (hasNewTimers() || (!loopsAtRest && QUEUES.frame.count() !== atRest.frames));

/** Gives a function that says whether the page is still catching up. Give the page a frame before each call of it. */
export function beginCatchUp(): () => boolean {
  if (!isSlowed()) return () => false;
  // A timer of ours runs after those of the page that are overdue, and at once if none is.
  const timersRan = hasNewTimers() ? QUEUES.timer.pause() : (): boolean => true;
  const end = performance.now() + BEHIND_MS;
  let frames = QUEUES.frame.count();
  return () => {
    const before = frames;
    frames = QUEUES.frame.count();
    const asksForMore = frames > before;
    loopsAtRest = asksForMore && (loopsAtRest || performance.now() > end);
    return !timersRan() || (asksForMore && !loopsAtRest);
  };
}
