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

/** Scrolls the page, or the pane that `inPane` is or lies in, if `to` is given. Tells where it stands. */
export function scrollPage(to: Point | undefined, inPane: Element | undefined): Point {
  const main = inPane ? scrollerAround(inPane) : mainScroller();
  const scroller = positioned(isFrame(main) ? document.documentElement : main);
  if (to) {
    scroller.scrollTo({ left: to.x, top: to.y, behavior: 'instant' });
    noteAction();
  }
  return { x: Math.round(scroller.scrollLeft), y: Math.round(scroller.scrollTop) };
}

function rangeOf(element: Element, text: string): Range | undefined {
  const pattern = new RegExp(
    text
      .trim()
      .replace(/[^\p{L}\p{N}\s]/gu, '[^\\p{L}\\p{N}]')
      .replace(/\s+/g, '\\s+'),
    'iu',
  );
  for (const node of element.childNodes) {
    const found = node instanceof Text && pattern.exec(node.data);
    if (!found) continue;
    const range = new Range();
    range.setStart(node, found.index);
    range.setEnd(node, found.index + found[0].length);
    return range;
  }
  return undefined;
}

/** An element can be a long text, as the terms of a service are. This centres the words that named it. */
export function scrollToText(element: Element, text: string): void {
  const range = scrolls(element) || element.clientHeight > innerHeight ? rangeOf(element, text) : undefined;
  if (!range) return;
  const pane = scrollerAround(element);
  const { top, height } =
    pane === document.scrollingElement ? { top: 0, height: innerHeight } : pane.getBoundingClientRect();
  const words = range.getBoundingClientRect();
  pane.scrollBy({ top: words.top + words.height / 2 - (top + height / 2), behavior: 'instant' });
}
