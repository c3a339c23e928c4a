// A modal dialog, with a role or without, lies on a backdrop that keeps the pointer from the rest of the page.
import { overlaps } from '../../../protocol/model/geometry.ts';
import { CONTROLS } from '../dom/fields.ts';
import { elementAt, leadsTo } from '../dom/hit-test.ts';
import { boxOf, viewportRect } from '../dom/scrollers.ts';
import { ancestorsOf, holds, isVisible, queryAll } from '../dom/tree.ts';

/** Where the viewport is tested, as shares of its sides. */
const SHARES = [0.02, 0.25, 0.5, 0.75, 0.98];
const LEAST_SHARE = 0.95;

export interface Layer {
  /** The boxes in front, in the order of the page. */
  roots: Element[];
  covers: (element: Element) => boolean;
}

function isBackdrop(box: Element): boolean {
  const [view, { width, height }] = [viewportRect(), boxOf(box)];
  const fills = width >= LEAST_SHARE * view.width && height >= LEAST_SHARE * view.height;
  return box.matches('dialog:modal') || (fills && getComputedStyle(box).position === 'fixed');
}

function hitAtMiddleOf(element: Element): Element | null {
  const box = boxOf(element);
  return overlaps(box, viewportRect()) ? elementAt({ x: box.x + box.width / 2, y: box.y + box.height / 2 }) : null;
}

/** What lies in front of the page, if anything does. */
export function layerInFront(): Layer | undefined {
  const { width, height } = viewportRect();
  const hitsAt = (shares: number[]): Element[][] =>
    shares
      .flatMap((x) => shares.flatMap((y) => elementAt({ x: x * width, y: y * height }) ?? []))
      .map((hit) => [hit, ...ancestorsOf(hit)]);
  const backdrop = [...new Set(hitsAt([0.02, 0.98]).flat())].findLast(isBackdrop);
  if (!backdrop) return undefined;
  // An app's own frame and a page's background fill the viewport too, but have no control under them.
  const isUnder = (control: Element): boolean => {
    const hit = holds(backdrop, control) ? null : hitAtMiddleOf(control);
    return hit !== null && holds(backdrop, hit) && isVisible(control);
  };
  const under = queryAll(`${CONTROLS}, input, select, textarea`).find(isUnder);
  if (!under && !backdrop.matches('dialog:modal')) return undefined;
  const floats = (box: Element): boolean =>
    box === backdrop || (/fixed|absolute/.test(getComputedStyle(box).position) && !holds(box, under ?? backdrop));
  const roots = [...new Set(hitsAt(SHARES).flatMap((boxes) => boxes.findLast(floats) ?? []))];
  return {
    roots: roots.sort((a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1)),
    covers: (element) => !roots.some((root) => holds(root, element)) && !leadsTo(hitAtMiddleOf(element), element),
  };
}

/** Whether a person could reach each element without closing something first. */
export function withinReach(elements: Element[]): boolean[] {
  const layer = layerInFront();
  const isInert = (element: Element): boolean =>
    [element, ...ancestorsOf(element)].some((box) => box.hasAttribute('inert'));
  return elements.map((element) => !isInert(element) && !layer?.covers(element));
}
