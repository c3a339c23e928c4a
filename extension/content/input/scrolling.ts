import type { Point } from '../../../protocol/model/geometry.ts';
import { refOf } from '../dom/refs.ts';
import { isFrame, parentOf } from '../dom/tree.ts';
import { mainScroller } from '../layout/panes.ts';
import { noteAction } from '../settle/last-rest.ts';

/** The element that has the scroll position of a scroller. */
const positioned = (scroller: Element): Element =>
  scroller === document.documentElement ? (document.scrollingElement ?? scroller) : scroller;

const scrolls = (box: Element): boolean =>
  (box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1) &&
  /auto|scroll/.test(getComputedStyle(box).overflow);

/** What scrolls when a key is pressed on `element`. */
export function scrollerAround(element: Element): Element {
  for (let box: Element | null = element; box && box !== document.body; box = parentOf(box))
    if (scrolls(box)) return box;
  return positioned(mainScroller());
}

/** The ref of the frame that holds the page's content, if one does. */
export function mainFrame(): string | null {
  const main = mainScroller();
  return isFrame(main) ? refOf(main) : null;
}

/** Scrolls the page if `to` is given, and tells where it stands. */
export function scrollPage(to: Point | null): Point {
  const main = mainScroller();
  const scroller = positioned(isFrame(main) ? document.documentElement : main);
  if (to) {
    scroller.scrollTo({ left: to.x, top: to.y, behavior: 'instant' });
    noteAction();
  }
  return { x: Math.round(scroller.scrollLeft), y: Math.round(scroller.scrollTop) };
}
