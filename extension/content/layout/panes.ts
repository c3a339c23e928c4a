// The one answer to "what scrolls". A pane is a scroll box that holds a page's content, as opposed to a code block or a
// short list within that content. A full page shows every pane whole, and page_scroll moves the main one.
import { area, bottom, intersect, isEmpty, type Rect, type Size } from '../../../protocol/model/geometry.ts';
import {
  boxOf,
  clippersOf,
  contentRect,
  documentScroller,
  elementScroller,
  type Scroller,
  shareOfViewport,
  viewportRect,
} from '../dom/scrollers.ts';
import { ancestorsOf, holds } from '../dom/tree.ts';
import { alphaOf } from './painted.ts';
import { type ScrollBox, scrollBoxesIn, TRIFLE } from './scroll-boxes.ts';

const DIALOG = 'dialog, [role="dialog"], [role="alertdialog"], [aria-modal="true"], :popover-open';
/** Each pane costs a sweep of its own. */
const MAX_PANES = 12;
/** In CSS pixels. The body's default margins make an app that is one window high scroll by less. */
const MARGINS = 20;

/** In CSS pixels. Most elements of a large page are lower, and one measure rules them out. */
const LOWEST_IN_LAYOUT = 30;

/** What is searched for panes: a scroller's content, or an element. */
export interface Container {
  element: Element;
  /** All of its content, in viewport coordinates. */
  box: Rect;
  /** How much of it shows at a time. */
  window: Size;
  /** Which of its scroll boxes are panes: those that its layout is made of, all of them, or none. */
  takes: 'layout' | 'all' | 'none';
  isSticky?: (element: Element) => boolean;
}

export interface Pane extends ScrollBox {
  /** The fixed or sticky element that it is in, if it lies over the container and is no part of its flow. */
  over?: { holder: Element; as: 'dialog' | 'sidebar' };
}

const scrollsMuch = ({ box, window }: Container): boolean => box.height > window.height * 1.25;

function holderOf({ element }: ScrollBox, container: Container): Element | undefined {
  return [element, ...ancestorsOf(element)].find(
    (outer) =>
      !holds(outer, container.element) && (getComputedStyle(outer).position === 'fixed' || container.isSticky?.(outer)),
  );
}

/** A dialog says that it is one, or lies in a layer that dims the whole window. */
function isDialog({ element }: ScrollBox, holder: Element): boolean {
  const alpha = alphaOf(getComputedStyle(holder).backgroundColor);
  const fills = shareOfViewport(boxOf(holder)) > 0.9;
  if (getComputedStyle(holder).position !== 'fixed') return false;
  if (fills && ((alpha > 0 && alpha < 1) || (element === holder && holder.querySelector(`:scope > :is(${DIALOG})`))))
    return true;
  return [element, ...ancestorsOf(element)].some((outer) => outer.matches(DIALOG));
}

function asPane(box: ScrollBox, container: Container): Pane | undefined {
  const { window, takes } = container;
  const { shown, kind } = box;
  if (kind === 'widget' || takes === 'none') return undefined;
  const isTall = shown.height >= window.height * 0.6 && shown.width >= 100;
  if (takes === 'all') return kind !== 'clipped' || isTall ? box : undefined;
  const [share, isWide] = [area(shown) / area(window), shown.width >= window.width / 2];
  // A strip of tabs or a carousel is no pane, and neither is a menu with one entry that is too long.
  if (kind === 'native' && !box.hidden.y && (share < 0.15 || (!isWide && box.hidden.x < shown.width / 2)))
    return undefined;
  const holder = holderOf(box, container);
  if (holder && isDialog(box, holder))
    return shown.y < viewportRect().height / 2 ? { ...box, over: { holder, as: 'dialog' } } : undefined;
  if (holder && !isWide && shown.height >= window.height * 0.4) return { ...box, over: { holder, as: 'sidebar' } };
  if (!scrollsMuch(container)) return isTall || share >= (kind === 'clipped' ? 0.5 : 0.08) ? box : undefined;
  if (kind === 'clipped') return undefined;
  if (holder) return isTall ? { ...box, over: { holder, as: 'dialog' } } : undefined;
  // An app that is one window high, with a banner above it or a footer below.
  return shown.height >= window.height * 0.75 && container.box.height <= window.height * 2 ? box : undefined;
}

/** Whether leaving the box as it is leaves out enough to tell of. The ends of a few long lines of code are not. */
function hidesMuch({ kind, shown, hidden }: ScrollBox, { window }: Container): boolean {
  const screen = Math.min(area(window), area(viewportRect()));
  if (kind === 'clipped' || area(shown) < screen * 0.04) return false;
  const isWider = hidden.x >= shown.width / 3 && hidden.x * shown.height >= screen * 0.2;
  return kind === 'frame' || hidden.y >= shown.height / 2 || isWider;
}

/** Whether something opaque that is no part of the pane lies over all of it, as over an app's previous view. */
function isCovered({ element, shown }: ScrollBox, others: ScrollBox[]): boolean {
  const rivals = others.filter(
    (other) =>
      !holds(other.element, element) &&
      !holds(element, other.element) &&
      area(intersect(other.shown, shown)) > area(shown) * 0.9 &&
      alphaOf(getComputedStyle(other.element).backgroundColor) === 1,
  );
  const top = rivals.length ? document.elementFromPoint(shown.x + shown.width / 2, shown.y + shown.height / 2) : null;
  return top !== null && rivals.some((rival) => holds(rival.element, top));
}

/** The outermost panes of a container, and the other scroll boxes that hide much of their content. */
export function panesIn(container: Container, isScroller: boolean): { panes: Pane[]; leftOut: ScrollBox[] } {
  const root = container.element;
  const inRoot = (element: Element): boolean =>
    !isScroller || root === document.documentElement || clippersOf(element).boxes.includes(root);
  const boxes = scrollBoxesIn(root, container.takes === 'layout' ? LOWEST_IN_LAYOUT : 0)
    .filter(({ element }) => inRoot(element))
    .map((box) => {
      const reach = clippersOf(box.element).inDocument || !holderOf(box, container) ? container.box : viewportRect();
      return { ...box, shown: intersect(box.shown, reach) };
    })
    .filter(({ shown }) => !isEmpty(shown));

  const panes: Pane[] = [];
  const leftOut: ScrollBox[] = [];
  for (const box of boxes) {
    const { element, kind } = box;
    const around = clippersOf(element).boxes;
    if ([...panes, ...leftOut].some((outer) => around.includes(outer.element)) || isCovered(box, boxes)) continue;
    // What a wrapper hides beside the real panes is parked there. A smooth-scroll wrapper slides the page itself.
    const wraps = boxes.some((inner) => inner !== box && holds(element, inner.element) && inner.kind === 'native');
    if (kind === 'clipped' && wraps) continue;
    if (kind === 'widget' && scrollsMuch(container) && holderOf(box, container)) continue;
    const pane = panes.length < MAX_PANES ? asPane(box, container) : undefined;
    if (pane) panes.push(pane);
    else if (element === root || hidesMuch(box, container)) leftOut.push(box);
  }
  // Beside a pane in the flow a sidebar is one more column of the app.
  const isApp = panes.some(
    ({ over, kind, shown }) => !over && (kind !== 'frame' || bottom(shown) > container.window.height * 0.75),
  );
  return {
    panes: panes.map((pane) => (isApp && pane.over?.as === 'sidebar' ? { ...pane, over: undefined } : pane)),
    leftOut,
  };
}

function layoutOf(scroller: Scroller): Container {
  return { element: scroller.element, box: contentRect(scroller), window: scroller.window(), takes: 'layout' };
}

/** What a user would scroll to see more of the page: an open dialog, the document, or an app's largest pane or frame. */
export function mainScroller(scroller = documentScroller()): Element {
  const container = layoutOf(scroller);
  const { box, window } = container;
  const panes = panesIn(container, true).panes.sort((a, b) => area(b.shown) - area(a.shown));
  const isDocument = scroller.element === document.documentElement;
  const staysPut = scrollsMuch(container) || (!isDocument && box.width > window.width * 1.25);
  const leastArea = box.height - window.height > MARGINS ? area(window) * 0.4 : 0;
  const main =
    panes.find(({ over }) => over?.as === 'dialog') ?? panes.find(({ shown }) => !staysPut && area(shown) >= leastArea);
  if (!main) return scroller.element;
  return main.kind === 'frame' ? main.element : mainScroller(elementScroller(main.element));
}

/** How much of this document is out of sight, for the document around its frame. */
export function hiddenContent(): 'none' | 'little' | 'much' {
  const container = layoutOf(documentScroller());
  const { box, window } = container;
  const { panes } = panesIn(container, true);
  const own = { x: box.width - window.width, y: box.height - window.height };
  const much = own.y >= window.height / 4 || own.x >= window.width / 2;
  if (much || panes.some((pane) => pane.kind !== 'frame' && hidesMuch(pane, container))) return 'much';
  return panes.length || own.x > TRIFLE || own.y > TRIFLE ? 'little' : 'none';
}
