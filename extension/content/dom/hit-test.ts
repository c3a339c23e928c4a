import type { Point } from '../../../protocol/model/geometry.ts';
import { holds } from './tree.ts';

/** The innermost element at a point of the viewport, through open shadow roots. */
export function elementAt({ x, y }: Point, shadowOf = (host: Element) => host.shadowRoot): Element | null {
  let hit = document.elementFromPoint(x, y);
  while (hit) {
    const inner = shadowOf(hit)?.elementFromPoint(x, y);
    if (!inner || inner === hit) break;
    hit = inner;
  }
  return hit;
}

/** Whether a click on `hit` goes to `element`. A styled checkbox often lies under its own label. */
export function leadsTo(hit: Element | null, element: Element): boolean {
  if (!hit) return false;
  // Text that is slotted into a shadow root is hit as its host.
  const slotted = hit.shadowRoot !== null && holds(hit, element) && element.querySelector('slot') !== null;
  return slotted || holds(element, hit) || hit.closest('label')?.control === element;
}
