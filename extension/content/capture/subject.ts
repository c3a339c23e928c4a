import {
  between,
  bottom,
  intersect,
  moved,
  type Point,
  type Rect,
  right,
  type Size,
} from '../../../protocol/model/geometry.ts';
import type { Fit, SubjectSpec } from '../../messages/capture-calls.ts';
import { elementOf } from '../dom/refs.ts';
import {
  boxOf,
  clippersOf,
  documentScroller,
  elementScroller,
  innerBoxOf,
  isLocked,
  type Scroller,
  viewportRect,
  viewportSource,
  zoomOf,
} from '../dom/scrollers.ts';

function contentBoxOf(element: Element): Rect {
  const box = innerBoxOf(element);
  const style = getComputedStyle(element);
  const pad = (side: string): number => Number.parseFloat(style.getPropertyValue(`padding-${side}`)) * zoomOf(element);
  return between(box.x + pad('left'), box.y + pad('top'), right(box) - pad('right'), bottom(box) - pad('bottom'));
}

/** How far to scroll along one axis so that as much as can be of `want` shows, from its start. */
function distance(want: [number, number], window: [number, number], fit: Fit | 'start', fromEnd: boolean): number {
  const [before, after] = [want[0] - window[0], want[1] - window[1]];
  if (after > before) return fromEnd ? after : before;
  if (fit === 'end') return after;
  if (before > -0.01 && after < 0.01) return 0;
  return fit === 'center' ? (before + after) / 2 : fromEnd ? after : before;
}

/** A rectangle of content, and the scrollers that bring it into view. */
export class Subject {
  readonly element: Element;
  /** Innermost first. */
  readonly scrollers: Scroller[];
  /** The scroller whose whole content is the subject, if there is one. */
  readonly #own: Scroller | undefined;

  constructor(private readonly spec: SubjectSpec) {
    this.element = spec.kind === 'document' ? document.documentElement : elementOf(spec.ref);
    if (spec.kind === 'document') this.#own = documentScroller();
    if (spec.kind === 'panel') this.#own = elementScroller(this.element);
    const { boxes, inDocument } =
      spec.kind === 'document' ? { boxes: [], inDocument: false } : clippersOf(this.element);
    this.scrollers = [
      ...(this.#own ? [this.#own] : []),
      ...boxes.map(elementScroller),
      ...(inDocument ? [documentScroller()] : []),
    ];
  }

  get fromRight(): boolean {
    return this.#own?.fromRight ?? false;
  }

  /** In viewport coordinates. */
  box(): Rect {
    if (this.spec.kind !== 'document') elementOf(this.spec.ref);
    if (!this.#own) return this.spec.kind === 'frame' ? contentBoxOf(this.element) : boxOf(this.element);
    const window = this.#own.window();
    const { x, y } = this.#own.position();
    const content: Size = this.#own.content();
    // What overflows a locked side is parked there: a closed drawer, a carousel's other slides.
    const { overflowX } = getComputedStyle(this.spec.kind === 'document' ? viewportSource() : this.element);
    if (isLocked(overflowX)) return { x: window.x, y: window.y - y, width: window.width, height: content.height };
    return { x: window.x - x, y: window.y - y, ...content };
  }

  /** The part of the viewport in which the subject can show. */
  window(): Rect {
    const window = this.scrollers.reduce((shared, scroller) => intersect(shared, scroller.window()), viewportRect());
    return this.spec.kind === 'frame' ? intersect(window, this.box()) : window;
  }

  /** Scrolls to the top, and to the side where the content starts. */
  home(): void {
    for (const scroller of this.scrollers) {
      const locked = scroller === this.#own && this.box().width <= scroller.window().width;
      scroller.scrollTo({ x: locked ? scroller.position().x : scroller.fromRight ? 1e7 : 0, y: 0 });
    }
  }

  /** Scrolls `want`, given from the subject's corner, into view. */
  reveal(want: Rect, fit: Fit, fromRight: boolean): void {
    const passed: Scroller[] = [];
    for (const scroller of this.scrollers) {
      const box = this.box();
      const rest = passed.reduce((shown, inner) => intersect(shown, inner.window()), moved(want, box.x, box.y));
      const window = scroller.window();
      const by: Point = {
        x: distance([rest.x, right(rest)], [window.x, right(window)], 'start', fromRight),
        y: distance([rest.y, bottom(rest)], [window.y, bottom(window)], scroller === this.#own ? fit : 'center', false),
      };
      const { x, y } = scroller.position();
      if (by.x || by.y) scroller.scrollTo({ x: x + by.x, y: y + by.y });
      passed.push(scroller);
    }
  }
}
