import { bottom, intersect, moved, type Rect } from '../../../protocol/model/geometry.ts';
import { boxOf } from '../dom/scrollers.ts';
import { ancestorsOf, holds } from '../dom/tree.ts';
import { childBoxes } from '../layout/painted.ts';
import type { Subject } from './subject.ts';

/**
 * How far content has shifted since it was captured, because something above it grew or shrank: a header that
 * leaves the flow, a late advert. Positions are corrected by it, so that no row is doubled or lost.
 */
export class Drift {
  #total = 0;
  #landmark: { element: Element; y: number; height: number } | undefined;

  constructor(private readonly subject: Subject) {}

  /** The subject's box as the tiles so far know it. */
  corrected(box: Rect): Rect {
    return { ...box, y: box.y + this.#total, height: box.height - this.#total };
  }

  /** Where an area of the corrected box really is. */
  actual(want: Rect): Rect {
    return moved(want, 0, this.#total);
  }

  mark(): void {
    const box = this.subject.box();
    const shown = intersect(box, this.subject.window());
    const inFlow = (element: Element): boolean =>
      element !== this.subject.element &&
      holds(this.subject.element, element) &&
      [element, ...ancestorsOf(element)]
        .filter((outer) => !holds(outer, this.subject.element))
        .every(
          (outer) =>
            /static|relative/.test(getComputedStyle(outer).position) && getComputedStyle(outer).transform === 'none',
        );
    const y = bottom(shown) - 2;
    let element = document.elementsFromPoint(shown.x + shown.width / 2, y).find(inFlow);
    // Between two paragraphs the point hits a wrapper, which does not move when a header inside it shrinks.
    for (
      let inner = element;
      inner;
      inner = childBoxes(inner).findLast((child) => boxOf(child).y <= y && boxOf(child).height > 0 && inFlow(child))
    )
      element = inner;
    this.#landmark = element && { element, y: boxOf(element).y - box.y, height: box.height };
  }

  /** Says whether the content has shifted since the last look. */
  check(): boolean {
    const landmark = this.#landmark;
    if (!landmark?.element.isConnected || !landmark.element.checkVisibility()) return false;
    const box = this.subject.box();
    const shift = boxOf(landmark.element).y - box.y - landmark.y;
    // A recycled row moves too, but then the content keeps its height.
    if (Math.abs(shift) < 0.5 || Math.abs(box.height - landmark.height) < 0.5) return false;
    this.#total += shift;
    this.#landmark = { ...landmark, y: landmark.y + shift, height: box.height };
    return true;
  }
}
