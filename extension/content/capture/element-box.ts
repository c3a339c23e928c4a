// What a picture of an element covers.
import { between, bottom, intersect, isEmpty, type Rect, right, union } from '../../../protocol/model/geometry.ts';
import { boxOf, contentRect, type Scroller } from '../dom/scrollers.ts';
import { childBoxes, paintedIn } from '../layout/painted.ts';

/** In CSS pixels. What sticks out by no more than this is an accent or a border, and no content. */
const OVERHANG = 3;

/** A length for each side of a box. */
export interface Sides {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export function sidesBy(length: (side: keyof Sides) => number): Sides {
  return { left: length('left'), top: length('top'), right: length('right'), bottom: length('bottom') };
}

/** How far `outer` reaches past `inner`. */
export function marginsOf(inner: Rect, outer: Rect): Sides {
  return {
    left: inner.x - outer.x,
    top: inner.y - outer.y,
    right: right(outer) - right(inner),
    bottom: bottom(outer) - bottom(inner),
  };
}

export function grown(box: Rect, by: Sides): Rect {
  return between(box.x - by.left, box.y - by.top, right(box) + by.right, bottom(box) + by.bottom);
}

export const padded = (box: Rect, by: number): Rect =>
  between(box.x - by, box.y - by, right(box) + by, bottom(box) + by);

/** A rectangle that moves with the element. One with `display: contents` has no box, so its content stands in. */
function anchorOf(element: Element): Rect {
  if (getComputedStyle(element).display !== 'contents') return boxOf(element);
  const [child] = childBoxes(element);
  if (child) return boxOf(child);
  const range = new Range();
  range.selectNodeContents(element);
  const { x, y, width, height } = range.getBoundingClientRect();
  return { x, y, width, height };
}

/** The box of an element in its picture: its own or that of its content, and the padding that the page has room for. */
export class ElementBox {
  /** Whether the element paints something outside this box. */
  readonly overflows: boolean;
  readonly #margins: Sides;

  /** `scrollers` are those around the element, innermost first, and `page` is all that can be scrolled to. */
  constructor(
    private readonly element: Element,
    { whole, padding }: { whole: boolean; padding: number },
    scrollers: Scroller[],
    page: Rect,
  ) {
    const own = boxOf(element);
    // Pages park things far off to the side, where nobody can scroll.
    const reach = scrollers[0] ? contentRect(scrollers[0]) : page;
    const painted = paintedIn(element)
      .map(({ box }) => intersect(box, reach))
      .filter((box) => !isEmpty(box));
    const all = painted.reduce(union, isEmpty(own) ? (painted[0] ?? own) : own);
    const box = whole || isEmpty(own) ? all : own;
    this.overflows = Object.values(marginsOf(box, all)).some((margin) => margin > OVERHANG + padding);

    const boxes = scrollers.filter(({ element }) => element !== document.documentElement);
    const steps = [box, ...boxes.map((scroller) => scroller.window())].map((inner, index) => {
      const outer = boxes[index];
      return marginsOf(inner, outer ? contentRect(outer) : page);
    });
    const room = (side: keyof Sides): number => steps.reduce((sum, step) => sum + Math.max(0, step[side]), 0);
    this.#margins = marginsOf(
      anchorOf(element),
      grown(
        box,
        sidesBy((side) => Math.min(padding, room(side))),
      ),
    );
  }

  /** In viewport coordinates. */
  now(): Rect {
    return grown(anchorOf(this.element), this.#margins);
  }
}
