// Where an element can be pointed at, within one document.

import { intersect, isEmpty, type Point, type Rect } from '../../../protocol/model/geometry.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { holds, isVisible } from '../dom/tree.ts';
import { mention } from '../read/describe.ts';
import { noteAction } from '../settle/last-rest.ts';

/** The middle first, then spots that a badge or a sticky bar may have left free. */
const SPOTS = [0.5, 0.15, 0.85].flatMap((y) => [0.5, 0.15, 0.85].map((x) => ({ x, y })));
const MAX_BOXES = 8;

export const notActionable = (message: string): TabshotError => new TabshotError('TARGET_NOT_ACTIONABLE', message);

const viewport = (): Rect => ({ x: 0, y: 0, width: innerWidth, height: innerHeight });

/** The innermost element at a point of the viewport, through open shadow roots. */
export function elementAt({ x, y }: Point): Element | null {
  let hit = document.elementFromPoint(x, y);
  while (hit?.shadowRoot) {
    const inner = hit.shadowRoot.elementFromPoint(x, y);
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

function spotsOn(element: Element): Point[] {
  const boxes = [...element.getClientRects()].slice(0, MAX_BOXES).map((box) => intersect(box, viewport()));
  return boxes
    .filter((box) => !isEmpty(box))
    .flatMap((box) => SPOTS.map(({ x, y }) => ({ x: box.x + box.width * x, y: box.y + box.height * y })));
}

function outOfReach(element: Element, spot: Point | undefined): TabshotError {
  const cover = spot && elementAt(spot);
  if (!cover)
    return notActionable(`${mention(element)} lies outside the viewport. Open or scroll what holds it first.`);
  if (holds(cover, element)) return notActionable(`${mention(element)} is clipped or takes no pointer input.`);
  return notActionable(`${mention(element)} is covered by ${mention(cover)}. Close or dismiss that first.`);
}

/** A point where the element shows and nothing covers it. Throws when there is none. */
export function freeSpotOn(element: Element): Point {
  if (!isVisible(element)) throw notActionable(`${mention(element)} is hidden.`);
  const spots = spotsOn(element);
  const free = spots.find((spot) => leadsTo(elementAt(spot), element));
  if (!free) throw outOfReach(element, spots[0]);
  return free;
}

export function scrollToMiddle(element: Element): void {
  element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  noteAction();
}

/** Where a frame's viewport starts in this document's, and how much it is scaled. */
function placeOf(frame: Element): Point & { scale: number } {
  const box = frame.getBoundingClientRect();
  const scale = frame instanceof HTMLElement && frame.offsetWidth ? box.width / frame.offsetWidth : 1;
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const x = box.x + (frame.clientLeft + Number.parseFloat(paddingLeft)) * scale;
  return { x, y: box.y + (frame.clientTop + Number.parseFloat(paddingTop)) * scale, scale };
}

export function intoFrame(frame: Element, point: Point): Point {
  const { x, y, scale } = placeOf(frame);
  return { x: (point.x - x) / scale, y: (point.y - y) / scale };
}

/** A point of a frame's viewport as a point of this one's. Throws when it is covered or out of sight here. */
export function outOfFrame(frame: Element, inner: Point): Point {
  const { x, y, scale } = placeOf(frame);
  const point = { x: x + inner.x * scale, y: y + inner.y * scale };
  if (elementAt(point) !== frame) throw outOfReach(frame, point);
  return point;
}
