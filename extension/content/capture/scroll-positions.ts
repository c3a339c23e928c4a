import type { Point } from '../../../protocol/model/geometry.ts';
import { sleep, within } from '../../../protocol/rpc/waiting.ts';
import { FRAME_WAIT_MS } from '../../messages/page-calls.ts';
import { railOf } from '../layout/scroll-boxes.ts';

/** Time for a page's timer to answer a scroll. Where the browser slows the page's timers, it slows this one too. */
const ANSWER_MS = 80;

const isRoot = (element: Element): boolean => element === document.documentElement;

function positionOf(element: Element): Point {
  return isRoot(element) ? { x: scrollX, y: scrollY } : { x: element.scrollLeft, y: element.scrollTop };
}

/** Tells the page that a box has scrolled, as the browser would at its next frame. */
export function announceScroll(element: Element): void {
  (isRoot(element) ? document : element).dispatchEvent(new Event('scroll', { bubbles: isRoot(element) }));
}

/**
 * Whether the page may take a box's scrolling for itself. A widget with `overflow: hidden` adds whatever the browser
 * scrolls to an offset of its own, and that cannot be undone. A scrollbar library uses the browser's position, and is
 * known by that or by the rails that it lays over the content.
 */
function mayTakeScrolling(element: Element): boolean {
  if (isRoot(element) || getComputedStyle(element).overflowY !== 'hidden' || element.scrollTop > 0) return false;
  return !railOf(element);
}

/** Where the page's scrollers stood when the capture began. */
export class ScrollPositions {
  readonly #found = new Map<Element, Point>();
  readonly #muted = new AbortController();

  remember(elements: Iterable<Element>): void {
    for (const element of elements) if (!this.#found.has(element)) this.#found.set(element, positionOf(element));
  }

  /** For the boxes that the capture scrolls. Those that might take their scrolling do not hear of it. */
  willScroll(elements: Element[]): void {
    for (const element of elements.filter((box) => !this.#found.has(box) && mayTakeScrolling(box))) {
      const mute = (event: Event): void => void (event.target === element && event.stopImmediatePropagation());
      element.getRootNode().addEventListener('scroll', mute, { capture: true, signal: this.#muted.signal });
    }
    this.remember(elements);
  }

  async restore(): Promise<void> {
    const moved = this.#putBack();
    this.#muted.abort();
    if (moved.length < 2) return;
    // One scroller may follow another, as a menu does the page, and so moves once more when the page hears of this.
    for (const element of moved) announceScroll(element);
    this.#putBack();
    await Promise.all([
      sleep(ANSWER_MS),
      within(FRAME_WAIT_MS, new Promise((resolve) => requestAnimationFrame(resolve))),
    ]);
    this.#putBack();
  }

  #putBack(): Element[] {
    const moved = [...this.#found].filter(([element, { x, y }]) => {
      const now = positionOf(element);
      return now.x !== x || now.y !== y;
    });
    for (const [element, { x, y }] of moved)
      (isRoot(element) ? window : element).scrollTo({ left: x, top: y, behavior: 'instant' });
    return moved.map(([element]) => element);
  }
}
