import { nextTask } from './next-frame.ts';
import { Overrides } from './overrides.ts';

/** A change older than this has reached the screen. */
const RECENT_MS = 600;
/** Chrome's pipeline is this deep: a frame is committed, then rastered, then drawn. */
const FRAMES = 3;

let changedAt = -Infinity;

export function noteChange(): void {
  changedAt = performance.now();
}

/**
 * Resolves once recent scrolls and changes are on the screen. `captureVisibleTab` copies whatever is there, which on a
 * busy machine is still the frame from before.
 */
export async function waitForPaint(): Promise<void> {
  if (performance.now() - changedAt > RECENT_MS) return;
  const overrides = new Overrides();
  for (let frame = 0; frame < FRAMES && !document.hidden; frame++) {
    // Each frame gets something invisible to commit, so that it has to wait for the one before.
    const undo = overrides.set(document.documentElement, { 'overscroll-behavior-x': frame % 2 ? 'none' : 'contain' });
    await new Promise((resolve) => {
      requestAnimationFrame(resolve);
      setTimeout(resolve, RECENT_MS);
    });
    await nextTask();
    undo();
  }
}
