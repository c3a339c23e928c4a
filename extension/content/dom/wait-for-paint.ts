import { FRAME_WAIT_MS } from '../../messages/page-calls.ts';
import { QUEUES } from './callback-queues.ts';
import { nextTask } from './next-frame.ts';
import { Overrides, type Styles } from './overrides.ts';

/** Chrome's pipeline is this deep: a frame is committed, then rastered, then drawn. */
const FRAMES = 3;

let changes = 0;
/** The count of changes that is known to be on the screen. */
let painted = 0;

export function noteChange(): void {
  changes++;
}

/** Gives a page's root these styles for one frame, and says whether that frame came. */
async function oneFrameWith(page: Document, styles: Styles): Promise<boolean> {
  const undo = new Overrides().set(page.documentElement, styles);
  const came = await new Promise<boolean>((resolve) => {
    QUEUES.frame.book(() => resolve(true));
    QUEUES.timer.book(() => resolve(false), FRAME_WAIT_MS);
  });
  await nextTask();
  undo();
  return came;
}

/**
 * Makes Chrome draw the whole document anew. It otherwise redraws only what changed, and a curve that is drawn in
 * pieces comes out a shade different. A picture would so depend on how far the text in a field had reached.
 */
export function redrawAll(): Promise<boolean> {
  // A frame of the same origin is drawn as a piece of the page around it.
  let page = document;
  while (page.defaultView?.frameElement) page = page.defaultView.frameElement.ownerDocument;
  const { filter } = getComputedStyle(page.documentElement);
  return oneFrameWith(page, { filter: `${filter === 'none' ? '' : filter} opacity(1)` });
}

/** Whether all changes so far have reached the screen. False when the document gets no frames. */
export async function confirmPaint(): Promise<boolean> {
  const before = changes;
  for (let frame = 0; frame < FRAMES; frame++) {
    // Each frame gets something invisible to commit, so that it has to wait for the one before.
    if (!(await oneFrameWith(document, { 'overscroll-behavior-x': frame % 2 ? 'none' : 'contain' }))) return false;
  }
  painted = before;
  return true;
}

/**
 * Whether the scrolls and changes so far are on the screen. `captureVisibleTab` copies whatever is there, which on a busy
 * machine can be a frame of seconds ago.
 */
export const waitForPaint = async (): Promise<boolean> =>
  painted === changes || (!document.hidden && (await confirmPaint()));
