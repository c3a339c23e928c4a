import { bottom, intersect, moved, type Point, type Rect, right } from '../../../protocol/model/geometry.ts';
import type { Aim, Fit, SubjectSpec } from '../../messages/capture-calls.ts';
import { elementOf } from '../dom/refs.ts';
import {
  clippersOf,
  contentBoxOf,
  contentRect,
  documentScroller,
  elementScroller,
  isLocked,
  type Scroller,
  viewportRect,
  viewportSource,
} from '../dom/scrollers.ts';
import { holds } from '../dom/tree.ts';
import { clippedKind, TRIFLE } from '../layout/scroll-boxes.ts';
import { coveredEdges } from './covered-edges.ts';
import { ElementBox, grown, marginsOf, padded, type Sides, sidesBy } from './element-box.ts';

/** In CSS pixels. Browsers round the size of content, so a scroller can stop this short of its end. */
const ROUNDING = 1.5;

/** How far to scroll along one axis so that as much as can be of `want` shows, from its start. */
function distance(want: [number, number], window: [number, number], fit: Fit | 'start', fromEnd: boolean): number {
  const [before, after] = [want[0] - window[0], want[1] - window[1]];
  if (after > before) return fromEnd ? after : before;
  if (fit === 'end') return after;
  if (before > -0.01 && after < 0.01) return 0;
  return fit === 'center' ? (before + after) / 2 : fromEnd ? after : before;
}

/** A box around the subject. A widget that keeps its own offset is never scrolled. */
function outerScroller(element: Element): Scroller {
  const scroller = elementScroller(element);
  const isWidget = getComputedStyle(element).overflowY === 'hidden' && clippedKind(element) === 'widget';
  return isWidget ? { ...scroller, scrollTo: () => {} } : scroller;
}

/** A rectangle of content, and the scrollers that bring it into view. */
export class Subject {
  readonly element: Element;
  /** Innermost first. */
  readonly scrollers: Scroller[];
  /** The scroller whose whole content is the subject, if there is one. */
  readonly #own: Scroller | undefined;
  readonly #elementBox: ElementBox | undefined;
  readonly #edges = new Map<Scroller, Sides>();

  constructor(readonly spec: SubjectSpec) {
    this.element = spec.kind === 'document' ? document.documentElement : elementOf(spec.ref);
    if (spec.kind === 'document') this.#own = documentScroller();
    if (spec.kind === 'panel') this.#own = elementScroller(this.element);
    const { boxes, inDocument } =
      spec.kind === 'document' ? { boxes: [], inDocument: false } : clippersOf(this.element);
    const root = inDocument ? [documentScroller()] : [];
    this.scrollers = [...(this.#own ? [this.#own] : []), ...boxes.map(outerScroller), ...root];
    if (spec.kind === 'element')
      this.#elementBox = new ElementBox(this.element, spec, this.scrollers, root.map(contentRect)[0] ?? viewportRect());
  }

  get fromRight(): boolean {
    return this.#own?.fromRight ?? false;
  }

  get overflows(): boolean {
    return this.#elementBox?.overflows ?? false;
  }

  /** In viewport coordinates. */
  box(): Rect {
    const { spec } = this;
    if (spec.kind !== 'document') elementOf(spec.ref);
    if (!this.#own) return this.#elementBox?.now() ?? contentBoxOf(this.element);
    const content = contentRect(this.#own);
    // A fixed panel that is `100vh` high ends under the window's scrollbar, where nobody can see it.
    const overhang = bottom(this.#own.window()) - viewportRect().height;
    const isFixed = this.scrollers.at(-1)?.element !== document.documentElement;
    if (isFixed && overhang > 0 && overhang <= innerHeight - viewportRect().height + 1) content.height -= overhang;
    // What overflows a locked side is parked there: a closed drawer, a carousel's other slides.
    const { overflowX } = getComputedStyle(spec.kind === 'document' ? viewportSource() : this.element);
    const isWider = spec.kind !== 'panel' || (spec.sideways && content.width > this.#own.window().width + TRIFLE);
    if (isWider && !isLocked(overflowX)) return content;
    // Pages hide a panel's scrollbar by making the panel wider than a box around it.
    const clippers = this.scrollers.filter(
      ({ element }) => element !== document.documentElement && isLocked(getComputedStyle(element).overflowX),
    );
    const window = this.#own.window();
    const narrower = clippers.map((scroller) => scroller.window()).filter(({ width }) => width < window.width);
    const { x, width } = narrower.reduce(intersect, window);
    return { ...content, x, width };
  }

  /** The part of the viewport in which the subject can show. */
  window(): Rect {
    return this.#within((scroller) => scroller.window());
  }

  /** The same without the edges that something may cover. Where a scroller's content ends, padding reaches past it. */
  clearWindow(): Rect {
    const padding = this.spec.kind === 'element' ? this.spec.padding : 0;
    return this.#within((scroller) => {
      const beyond = marginsOf(scroller.window(), contentRect(scroller));
      const edges = this.#edgesOf(scroller);
      return grown(
        scroller.window(),
        sidesBy((side) => (beyond[side] > ROUNDING ? -edges[side] : padding)),
      );
    });
  }

  /** Scrolls the scrollers within `pictured` to the top, and to the side where their content starts. */
  home(pictured: Element): void {
    for (const scroller of this.scrollers.filter(({ element }) => holds(pictured, element))) {
      const locked = scroller === this.#own && this.box().width <= scroller.window().width;
      scroller.scrollTo({ x: locked ? scroller.position().x : scroller.fromRight ? 1e7 : 0, y: 0 });
    }
  }

  /** Scrolls `want`, given from the subject's corner, into view. */
  reveal(want: Rect, { fit, fromRight, first }: Aim): void {
    const padding = this.spec.kind === 'element' ? this.spec.padding : 0;
    const passed: Scroller[] = [];
    for (const scroller of this.scrollers) {
      const box = this.box();
      const rest = passed.map((inner) => padded(inner.window(), padding)).reduce(intersect, moved(want, box.x, box.y));
      const edges = this.#edgesOf(scroller);
      const window = grown(
        scroller.window(),
        sidesBy((side) => -edges[side]),
      );
      const isOwn = scroller === this.#own;
      const by: Point = {
        x: distance([rest.x, right(rest)], [window.x, right(window)], 'start', fromRight),
        y: distance([rest.y, bottom(rest)], [window.y, bottom(window)], isOwn ? fit : 'center', false),
      };
      // The first tile has the page's headers, which would cover the subject if it were scrolled up to them.
      const startShows = rest.y > scroller.window().y - 0.01 && rest.y < window.y + window.height / 2;
      if (first && startShows && !isOwn && (this.#own || rest.height > window.height)) by.y = 0;
      const { x, y } = scroller.position();
      // A stop just short of the end would count as the end, and lose the last row.
      const short = scroller.content().height - scroller.window().height - y - by.y;
      if (edges.bottom > 0 && by.y > 0 && short > 0.5 && short <= ROUNDING) by.y -= 2 * ROUNDING;
      if (by.x || by.y) scroller.scrollTo({ x: x + by.x, y: y + by.y });
      passed.push(scroller);
    }
  }

  #within(windowOf: (scroller: Scroller) => Rect): Rect {
    const window = this.scrollers.map(windowOf).reduce(intersect, viewportRect());
    return this.spec.kind === 'frame' ? intersect(window, this.box()) : window;
  }

  #edgesOf(scroller: Scroller): Sides {
    let edges = this.#edges.get(scroller);
    if (!edges) {
      edges = coveredEdges(scroller);
      // An edge is of no concern on an axis along which the subject is never scrolled.
      const keepsWidth = this.#own !== undefined && this.box().width <= scroller.window().width + ROUNDING;
      const { overflowX, overflowY } = getComputedStyle(scroller.element);
      if (keepsWidth || isLocked(overflowX)) edges = { ...edges, left: 0, right: 0 };
      if (scroller !== this.#own && !/auto|scroll/.test(overflowY) && scroller.element !== document.documentElement)
        edges = sidesBy(() => 0);
      this.#edges.set(scroller, edges);
    }
    return edges;
  }
}
