import { QUEUES } from './callback-queues.ts';
import { nextTask } from './next-frame.ts';
import { Overrides } from './overrides.ts';

/** A change older than this has reached the screen. */
const RECENT_MS = 600;
/** Chrome's pipeline is this deep: a frame is committed, then rastered, then drawn. */
const FRAMES = 3;
/** How long one frame may take. */
const CONFIRM_MS = 1500;

let changedAt = -Infinity;

export function noteChange(): void {
  changedAt = performance.now();
}

/** Whether all changes so far have reached the screen. False when the document gets no frames. */
export async function confirmPaint(patience: number = CONFIRM_MS): Promise<boolean> {
  const began = performance.now();
  const overrides = new Overrides();
  for (let frame = 0; frame < FRAMES; frame++) {
    // Each frame gets something invisible to commit, so that it has to wait for the one before.
    const undo = overrides.set(document.documentElement, { 'overscroll-behavior-x': frame % 2 ? 'none' : 'contain' });
    const came = await new Promise<boolean>((resolve) => {
      QUEUES.frame.book(() => resolve(true));
      QUEUES.timer.book(() => resolve(false), patience);
    });
    await nextTask();
    undo();
    if (!came) return false;
  }
  if (changedAt <= began) changedAt = -Infinity;
  return true;
}

/**
 * Resolves once recent scrolls and changes are on the screen. `captureVisibleTab` copies whatever is there, which on a
 * busy machine is still the frame from before.
 */
export async function waitForPaint(): Promise<void> {
  if (performance.now() - changedAt <= RECENT_MS && !document.hidden) await confirmPaint(RECENT_MS);
}
