import { intersect, isEmpty, moved, type Rect, scaled } from '../../../protocol/model/geometry.ts';
import type { AfterShot, FrameInView } from '../../messages/adjust-calls.ts';
import { EXTENSION_FRAMES } from '../../messages/page-events/extension-frames.ts';
import { focused } from '../dom/focused.ts';
import { isFrameInView } from '../dom/frame-owners.ts';
import { Overrides } from '../dom/overrides.ts';
import { lookUp, refOf } from '../dom/refs.ts';
import { innerBoxOf, zoomOf } from '../dom/scrollers.ts';
import { allIn, isFrame, type Root, type Scope } from '../dom/tree.ts';
import { type Cover, cover } from './cover.ts';
import { unclipped } from './search.ts';

const FRAMES = 'iframe, frame, object, embed';
const UNSEEN = { filter: 'opacity(0)' };

function describe(frame: Element, window: Rect): FrameInView {
  const { x, y } = innerBoxOf(frame);
  return { ref: refOf(frame), window: scaled(moved(intersect(unclipped(frame), window), -x, -y), 1 / zoomOf(frame)) };
}

/** Whether a frame that tabshot's script is not in could show a field. */
function mayHoldFields(frame: Element, suspect: boolean): boolean {
  const inner = isFrame(frame) ? frame.contentDocument : null;
  return inner ? inner.querySelector(`input, select, ${FRAMES}`) !== null : suspect;
}

/** For the length of one shot, a frame shows only if its document has been adjusted too. */
export class FrameGuard {
  /** For what changes no pixel in view, and so needs no wait for a paint. */
  readonly #outOfView = new Overrides();
  /** Set during a guarded shot. */
  #shot: { inView: Set<Element>; unseen: Set<Element>; covers: Cover[]; window: Rect } | undefined;

  constructor(private readonly overrides: Overrides) {
    overrides.onUndo(() => this.#outOfView.undoAll());
  }

  /** The frame that may have the caret. */
  withFocus(window: Rect): FrameInView[] {
    return [focused()]
      .filter((element) => isFrame(element) && isFrameInView(element))
      .map((one) => describe(one, window));
  }

  /** Gives the frames in view. With `guarded` the others stay invisible, should they come into view during the shot. */
  startShot(roots: Iterable<Root>, window: Rect, guarded: boolean): FrameInView[] {
    this.#release();
    const inView = allIn(roots, FRAMES).filter(isFrameInView);
    if (guarded) this.#shot = { inView: new Set(inView), unseen: new Set(), covers: [], window };
    for (const frame of allIn(roots, FRAMES)) if (!inView.includes(frame)) this.#keepUnseen(frame);
    return inView.map((frame) => describe(frame, window));
  }

  follow(added: Scope[]): void {
    if (this.#shot) for (const frame of allIn(added, FRAMES)) this.#keepUnseen(frame);
  }

  cover(refs: string[], suspect: boolean): number {
    const shot = this.#shot;
    if (!shot) return 0;
    const frames = refs.flatMap((ref) => lookUp(ref) ?? []).filter((frame) => mayHoldFields(frame, suspect));
    shot.covers.push(...frames.map((frame) => cover(this.overrides, frame)));
    return frames.filter((frame) => !isEmpty(describe(frame, shot.window).window)).length;
  }

  endShot(roots: Iterable<Root>): AfterShot['verdict'] {
    if (!this.#shot) return 'good';
    const { inView, unseen, covers } = this.#shot;
    const late = allIn(roots, FRAMES).filter(
      (frame) => (unseen.has(frame) || !inView.has(frame)) && isFrameInView(frame),
    );
    const exposed = late.some((frame) => !unseen.has(frame)) || covers.some(({ holds }) => !holds());
    this.#release();
    return exposed ? 'exposed' : late.length ? 'outdated' : 'good';
  }

  #keepUnseen(frame: Element): void {
    if (!this.#shot || this.#shot.unseen.has(frame)) return;
    this.#shot.unseen.add(frame);
    // A password manager fights a forced style on its frame, and may never give up.
    this.#outOfView.set(frame, UNSEEN, { check: frame.matches(EXTENSION_FRAMES) ? [] : ['filter'] });
  }

  #release(): void {
    this.#outOfView.undoAll();
    for (const { undo } of this.#shot?.covers ?? []) undo();
    this.#shot = undefined;
  }
}
