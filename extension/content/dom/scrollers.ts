import {
  area,
  between,
  bottom,
  intersect,
  overlaps,
  type Point,
  type Rect,
  right,
  type Size,
} from '../../../protocol/model/geometry.ts';
import { ancestorsOf } from './tree.ts';

/** The viewport, or an element that cuts off what overflows it. Positions count from the top left of the content. */
export interface Scroller {
  element: Element;
  /** Where content shows, in viewport coordinates, without scrollbars. */
  window: () => Rect;
  content: () => Size;
  position: () => Point;
  scrollTo: (position: Point) => void;
  /** Whether the content starts at the right. */
  fromRight: boolean;
}

export function boxOf(element: Element): Rect {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x, y, width, height };
}

/** How much transforms and CSS zoom enlarge an element. */
export function zoomOf(element: Element): number {
  if (!(element instanceof HTMLElement) || !element.offsetWidth) return 1;
  const { width } = element.getBoundingClientRect();
  return Math.abs(width - element.offsetWidth) <= 1 ? 1 : width / element.offsetWidth;
}

/** Inside the borders and scrollbars. Worked out from the box, as `clientWidth` and `clientHeight` are rounded. */
export function innerBoxOf(element: Element): Rect {
  const box = boxOf(element);
  if (!(element instanceof HTMLElement)) return box;
  const zoom = zoomOf(element);
  return {
    x: box.x + element.clientLeft * zoom,
    y: box.y + element.clientTop * zoom,
    width: box.width - (element.offsetWidth - element.clientWidth) * zoom,
    height: box.height - (element.offsetHeight - element.clientHeight) * zoom,
  };
}

/** Inside the padding too, which is where a frame shows its document. */
export function contentBoxOf(element: Element): Rect {
  const [box, style] = [innerBoxOf(element), getComputedStyle(element)];
  const padding = (side: string): number =>
    Number.parseFloat(style.getPropertyValue(`padding-${side}`)) * zoomOf(element);
  return between(
    box.x + padding('left'),
    box.y + padding('top'),
    right(box) - padding('right'),
    bottom(box) - padding('bottom'),
  );
}

/** Firefox calls the overflow of a text area visible, though it scrolls. */
export function overflowOf(element: Element): { overflowX: string; overflowY: string } {
  const { overflowX, overflowY } = getComputedStyle(element);
  const scrolls = element instanceof HTMLTextAreaElement && overflowY === 'visible';
  return scrolls ? { overflowX: 'auto', overflowY: 'auto' } : { overflowX, overflowY };
}

/** Where the content of a clipping box can show. `overflow-x: clip` leaves the other axis open. */
export function clipOf(element: Element): Rect {
  const { overflowX, overflowY } = overflowOf(element);
  const box = innerBoxOf(element);
  const [across, down] = [overflowX === 'visible' ? 1e7 : 0, overflowY === 'visible' ? 1e7 : 0];
  return { x: box.x - across, y: box.y - down, width: box.width + 2 * across, height: box.height + 2 * down };
}

/** All of a scroller's content, in viewport coordinates. */
export function contentRect(scroller: Scroller): Rect {
  const [window, position] = [scroller.window(), scroller.position()];
  return { x: window.x - position.x, y: window.y - position.y, ...scroller.content() };
}

const clips = ({ overflowX, overflowY }: CSSStyleDeclaration): boolean =>
  overflowX !== 'visible' || overflowY !== 'visible';
export const isLocked = (overflow: string): boolean => overflow === 'hidden' || overflow === 'clip';

/** The element whose `overflow` the viewport takes. */
export function viewportSource(): Element {
  return clips(getComputedStyle(document.documentElement))
    ? document.documentElement
    : (document.body ?? document.documentElement);
}

export function viewportRect(): Rect {
  const root =
    document.compatMode === 'BackCompat' ? (document.body ?? document.documentElement) : document.documentElement;
  const { width = root.clientWidth, height = root.clientHeight } = visualViewport ?? {};
  return { x: 0, y: 0, width, height };
}

interface Offsets {
  read: () => Point;
  write: (options: ScrollToOptions) => void;
  /** How far the content overflows. */
  range: () => Point;
  zoom: () => number;
}

/** Offsets are negative in a box that fills from the right or the bottom, which only trying can tell for sure. */
function positioning(
  { read, write, range, zoom }: Offsets,
  mayBeReversed: boolean,
): Pick<Scroller, 'position' | 'scrollTo' | 'fromRight'> {
  const move = ({ x, y }: Point): void => write({ left: x, top: y, behavior: 'instant' });
  const start = read();
  let least = { x: 0, y: 0 };
  if (mayBeReversed) {
    move({ x: -1e7, y: -1e7 });
    least = read();
    move(start);
  }
  const offset = (): Point => ({ x: least.x < 0 ? range().x : 0, y: least.y < 0 ? range().y : 0 });
  return {
    fromRight: least.x < 0,
    position: () => ({ x: (read().x + offset().x) * zoom(), y: (read().y + offset().y) * zoom() }),
    scrollTo: ({ x, y }) => move({ x: x / zoom() - offset().x, y: y / zoom() - offset().y }),
  };
}

function mayReverse(element: Element): boolean {
  const { direction, writingMode, flexDirection, flexWrap } = getComputedStyle(element);
  return direction === 'rtl' || writingMode !== 'horizontal-tb' || `${flexDirection}${flexWrap}`.includes('reverse');
}

export function documentScroller(): Scroller {
  const root = document.documentElement;
  const measured = document.scrollingElement ?? root;
  // A phone that shrinks a wide page shows more of it than the client area.
  const range = (): Point => ({
    x: Math.max(0, measured.scrollWidth - Math.max(measured.clientWidth, Math.round(viewportRect().width))),
    y: Math.max(0, measured.scrollHeight - Math.max(measured.clientHeight, Math.round(viewportRect().height))),
  });
  const offsets = {
    read: () => ({ x: scrollX, y: scrollY }),
    write: (to: ScrollToOptions) => window.scrollTo(to),
    range,
    zoom: () => 1,
  };
  return {
    element: root,
    window: viewportRect,
    content: () => ({ width: viewportRect().width + range().x, height: viewportRect().height + range().y }),
    ...positioning(offsets, mayReverse(root) || mayReverse(document.body ?? root)),
  };
}

export function elementScroller(element: Element): Scroller {
  const range = (): Point => ({
    x: element.scrollWidth - element.clientWidth,
    y: element.scrollHeight - element.clientHeight,
  });
  const zoom = (): number => zoomOf(element);
  const offsets = {
    read: () => ({ x: element.scrollLeft, y: element.scrollTop }),
    write: (to: ScrollToOptions) => element.scrollTo(to),
    range,
    zoom,
  };
  return {
    element,
    window: () => clipOf(element),
    content() {
      const { width, height } = innerBoxOf(element);
      return { width: width + range().x * zoom(), height: height + range().y * zoom() };
    },
    ...positioning(offsets, mayReverse(element)),
  };
}

function holdsFixed(style: CSSStyleDeclaration): boolean {
  const { transform, translate, rotate, scale, perspective, filter, backdropFilter, contain, willChange } = style;
  return (
    [transform, translate, rotate, scale, perspective, filter, backdropFilter].some((value) => value !== 'none') ||
    /paint|layout|strict|content/.test(contain) ||
    /transform|perspective|filter/.test(willChange) ||
    style.contentVisibility === 'auto'
  );
}

export const inTopLayer = (element: Element): boolean => element.matches(':modal, :popover-open');

/** The clipping boxes that an element scrolls with, innermost first, and whether it scrolls with the document too. */
export function clippersOf(element: Element): { boxes: Element[]; inDocument: boolean } {
  const root = document.documentElement;
  const source = viewportSource();
  const boxes: Element[] = [];
  let position = getComputedStyle(element).position;
  let last = element;
  for (const ancestor of ancestorsOf(element)) {
    if (inTopLayer(last)) break;
    last = ancestor;
    const style = getComputedStyle(ancestor);
    const escapes = position === 'fixed' || (position === 'absolute' && style.position === 'static');
    // A filter on the root, as dark-mode add-ons use, is the one that leaves fixed elements fixed.
    if (escapes && !(ancestor === root ? style.transform !== 'none' : holdsFixed(style))) continue;
    position = style.position;
    const isBox =
      style.display !== 'inline' && style.display !== 'contents' && !/^table-(row|.*group)$/.test(style.display);
    if (ancestor !== root && ancestor !== source && isBox && clips(style)) boxes.push(ancestor);
  }
  return { boxes, inDocument: position !== 'fixed' };
}

/** The share of the viewport that a box takes up. */
export function shareOfViewport(box: Rect): number {
  const viewport = viewportRect();
  return area(intersect(box, viewport)) / Math.max(1, area(viewport));
}

/** Whether an element is laid out in `window`. An image without a size has an empty box until it loads. */
export function isDue(element: Element, window: Rect): boolean {
  const box = boxOf(element);
  return overlaps({ ...box, width: box.width || 1, height: box.height || 1 }, window) && element.checkVisibility();
}
