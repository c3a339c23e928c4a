// Where an element can be pointed at, within one document.

import { intersect, isEmpty, type Point, type Rect } from '../../../protocol/model/geometry.ts';
import { LastingError, TabshotError } from '../../../protocol/rpc/errors.ts';
import { elementAt, leadsTo } from '../dom/hit-test.ts';
import { contentBoxOf, zoomOf } from '../dom/scrollers.ts';
import { holds, isFrame, isVisible, shadowRootOfAnyHost } from '../dom/tree.ts';
import { mention } from '../read/describe.ts';
import { noteAction } from '../settle/last-rest.ts';

/** The middle first, then spots that a badge or a sticky bar may have left free. */
const SPOTS = [0.5, 0.15, 0.85].flatMap((y) => [0.5, 0.15, 0.85].map((x) => ({ x, y })));
const MAX_BOXES = 8;

export const notActionable = (message: string): TabshotError => new TabshotError('TARGET_NOT_ACTIONABLE', message);

const viewport = (): Rect => ({ x: 0, y: 0, width: innerWidth, height: innerHeight });

export const showsDocument = (element: Element): boolean => isFrame(element) || element.localName === 'embed';

/** Whether the pointer at this point is in another document, also one inside a closed shadow root. */
export function liesOnFrame(point: Point): boolean {
  const hit = elementAt(point, shadowRootOfAnyHost);
  return hit !== null && showsDocument(hit);
}

export const isFreeOn = (element: Element, point: Point): boolean =>
  leadsTo(elementAt(point), element) && !liesOnFrame(point);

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

export const firstFreeSpot = (element: Element): Point | undefined =>
  spotsOn(element).find((spot) => leadsTo(elementAt(spot), element));

/** A point where the element shows and nothing covers it. Throws when there is none. */
export function freeSpotOn(element: Element): Point {
  if (!isVisible(element)) throw notActionable(`${mention(element)} is hidden.`);
  const spots = spotsOn(element);
  const free = spots.find((spot) => isFreeOn(element, spot));
  if (free) return free;
  if (!firstFreeSpot(element)) throw outOfReach(element, spots[0]);
  throw new LastingError(
    'TARGET_NOT_ACTIONABLE',
    `${mention(element)} is a frame, or is filled by one. Give a target inside the frame.`,
  );
}

/** The middle of what the viewport has of the element, or of all of it while that is nothing. */
export function middleOf(element: Element): Point {
  const box = element.getBoundingClientRect();
  const shown = intersect(box, viewport());
  const { x, y, width, height } = isEmpty(shown) ? box : shown;
  return { x: x + width / 2, y: y + height / 2 };
}

/** As `freeSpotOn`, during a drag. What is dragged lies under the pointer, and may cover a destination that is near. */
export function spotToDrop(element: Element, pointer: Point | undefined): Point {
  const [middle, dragged] = [middleOf(element), pointer && elementAt(pointer)];
  return dragged && isVisible(element) && elementAt(middle) === dragged ? middle : freeSpotOn(element);
}

export function scrollToMiddle(element: Element): void {
  element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  noteAction();
}

export function intoFrame(frame: Element, point: Point): Point {
  const [{ x, y }, scale] = [contentBoxOf(frame), zoomOf(frame)];
  return { x: (point.x - x) / scale, y: (point.y - y) / scale };
}

/** A point of a frame's viewport as a point of this one's. Throws when it is covered or out of sight here. */
export function outOfFrame(frame: Element, inner: Point): Point {
  const [{ x, y }, scale] = [contentBoxOf(frame), zoomOf(frame)];
  const point = { x: x + inner.x * scale, y: y + inner.y * scale };
  if (elementAt(point) !== frame) throw outOfReach(frame, point);
  return point;
}
