// Whether a page waits for an animation frame. Frames are numbered as the page asks for them, so this needs no hook.
import { RUN_FRAMES } from '../../messages/timer-hook-events.ts';
import { SLOWS_HIDDEN_PAGES } from '../dom/browser-quirks.ts';
import { QUEUES } from '../dom/callback-queues.ts';
import { nextFrame } from '../dom/next-frame.ts';

/** A page that asks for frame after frame may draw nothing for this long, as a chart does before it grows. */
export const PAUSE_MS = 600;
/** A slowed page gets one frame in this time, and its pauses stretch to match. */
const SLOWED_FRAME_MS = 1000;

/** The page's frame callbacks up to this number have run, or were cancelled. */
let served = 0;
/** A callback of ours has been booked behind the one with this number. */
let marked = 0;
/** Since when the page has asked for one frame after another. */
let loopBegan: number | undefined;

/** Firefox runs a hidden page's timers and animation frames once a second. */
export const isSlowed = (): boolean => SLOWS_HIDDEN_PAGES && document.hidden;

export const asksForFrames = (): boolean => !framesHaveRun(QUEUES.frame.count());

/** Whether the page has only lately begun to ask for frames. A loop that goes on for longer is the page at rest. */
export function mayBePausing(): boolean {
  if (!asksForFrames()) return false;
  loopBegan ??= performance.now();
  return performance.now() - loopBegan < (isSlowed() ? SLOWED_FRAME_MS : PAUSE_MS);
}

/** Whether the page's frame callbacks up to number `asked` have run. */
export function framesHaveRun(asked: number): boolean {
  if (asked > served) markFrame();
  return asked <= served;
}

function noteFrame(asked: number): void {
  served = Math.max(served, asked);
  if (QUEUES.frame.count() <= served) loopBegan = undefined;
}

/** Books a callback behind the page's, which tells when those have run. */
function markFrame(): void {
  const asked = QUEUES.frame.count();
  if (asked <= marked) return;
  marked = asked;
  QUEUES.frame.book(() => {
    noteFrame(asked);
    // A new loop is followed even after the wait, or the next one would seem to be the same.
    mayBePausing();
  });
}

/** Lets the page render once. The callbacks that it books for that very frame, as it hears a scroll, are then known to have run. */
export async function throughNextFrame(): Promise<void> {
  let due = 0;
  // With none of the page's ahead of it, ours runs first and sees all that are due.
  if (!asksForFrames() && !isSlowed()) QUEUES.frame.book(() => (due = QUEUES.frame.count()));
  await nextFrame();
  if (due) noteFrame(due);
}

/** Gives a slowed page its frame now. False if it cannot, as no session has loaded the page. */
export function runFrames(): boolean {
  if (!isSlowed()) return false;
  const asked = QUEUES.frame.count();
  const ran = !document.dispatchEvent(new Event(RUN_FRAMES, { cancelable: true }));
  if (ran) noteFrame(asked);
  return ran;
}
