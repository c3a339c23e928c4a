import type { Point } from '../../../protocol/model/geometry.ts';
import { parentOf, walk } from '../dom/tree.ts';
import { fallBehind } from '../settle/catch-up.ts';
import { elementAt } from './reach.ts';

const pageScroller = (): Element => document.scrollingElement ?? document.documentElement;

const overflows = (box: Element): boolean =>
  box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;

const scrolls = (box: Element): boolean => overflows(box) && /auto|scroll/.test(getComputedStyle(box).overflow);

/** The document, or the largest panel that scrolls where the document does not. */
export function mainScroller(): Element {
  let largest = pageScroller();
  if (overflows(largest)) return largest;
  let most = 0;
  walk(document.documentElement, (box) => {
    const size = box.clientWidth * box.clientHeight;
    if (size > most && scrolls(box)) [largest, most] = [box, size];
    return true;
  });
  return largest;
}

/** What scrolls when a key is pressed on `element`. */
export function scrollerAround(element: Element): Element {
  const start = element === document.body ? elementAt({ x: innerWidth / 2, y: innerHeight / 2 }) : element;
  if (element === document.body && overflows(pageScroller())) return pageScroller();
  for (let box = start; box; box = parentOf(box)) if (box !== document.body && scrolls(box)) return box;
  return mainScroller();
}

/** Scrolls the page if `to` is given, and tells where it stands. */
export function scrollPage(to: Point | null): Point {
  const scroller = mainScroller();
  if (to) {
    scroller.scrollTo({ left: to.x, top: to.y, behavior: 'instant' });
    fallBehind();
  }
  return { x: Math.round(scroller.scrollLeft), y: Math.round(scroller.scrollTop) };
}
