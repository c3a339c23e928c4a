// The boxes that hold more than they show.
import { bottom, intersect, type Point, type Rect } from '../../../protocol/model/geometry.ts';
import { boxOf, clipOf, clippersOf, innerBoxOf, overflowOf, viewportRect, viewportSource } from '../dom/scrollers.ts';
import { anyShadowRoot, holds, isDrawn, isFrame, walk } from '../dom/tree.ts';
import { childBoxes, paintedIn } from './painted.ts';

/** In CSS pixels. Overflow that rounding or a stray margin can explain. */
export const TRIFLE = 4;
/** In CSS pixels. A lower box is not examined for content that a script has moved up out of it. */
const LOWEST_WIDGET = 150;

/**
 * How a box's hidden content is reached. `native` has scrollbars, the browser's or a library's. `clipped` hides its
 * overflow, but can be scrolled. `widget` moves its content by an offset of its own, as Monaco does, so scrolling it
 * would show nothing true. Whether a `frame` hides anything, only its own document knows.
 */
export type ScrollKind = 'native' | 'clipped' | 'widget' | 'frame';

export interface ScrollBox {
  element: Element;
  kind: ScrollKind;
  /** Where its content shows, in viewport coordinates, whether that is on screen or not. */
  shown: Rect;
  /** How much more content there is, in each direction that scrolls. */
  hidden: Point;
}

export const isInFlow = (element: Element): boolean => !/absolute|fixed/.test(getComputedStyle(element).position);

/** The rail that a scrollbar library has laid over the content of a box with hidden overflow, as perfect-scrollbar does. */
export function railOf(element: Element): Element | undefined {
  const { scrollHeight, clientHeight } = element;
  if (scrollHeight <= clientHeight + TRIFLE || getComputedStyle(element).overflowY !== 'hidden') return undefined;
  const children = childBoxes(element);
  const isRail = (child: Element): boolean =>
    !isInFlow(child) && child.clientWidth < 30 && Math.abs(child.clientHeight - clientHeight) < 30;
  return children.some(isInFlow) ? children.find(isRail) : undefined;
}

/** Whether a whole line, picture or control in the flow lies below the box. */
function hidesLine(element: Element): boolean {
  if (element.scrollHeight <= element.clientHeight + TRIFLE) return false;
  const end = innerBoxOf(element).y - element.scrollTop + element.clientHeight;
  const painted = childBoxes(element)
    .filter((child) => isInFlow(child) && boxOf(child).y + child.scrollHeight > end)
    .flatMap((child) => paintedIn(child, isInFlow));
  return painted.some(({ box, isContent }) => isContent && box.y >= end);
}

/** The kind of a box with `overflow: hidden`, if it hides content. Decoration sticks out by less than half the box. */
export function clippedKind(element: Element): 'clipped' | 'widget' | undefined {
  const inner = innerBoxOf(element);
  const top = inner.y - element.scrollTop;
  const least = inner.height + Math.min(inner.height, viewportRect().height) / 2;
  const endOf = (child: Element): number =>
    getComputedStyle(child).overflowY === 'visible'
      ? Math.max(bottom(boxOf(child)), boxOf(child).y + child.scrollHeight)
      : bottom(boxOf(child));
  const reach = (children: Element[]): boolean => children.some((child) => endOf(child) - top > least);

  const children = childBoxes(element);
  const sheet = children.find((child) => child.firstElementChild && boxOf(child).height > least);
  if (sheet && boxOf(sheet).y < top - TRIFLE) return 'widget';
  if (reach(children.filter(isInFlow))) return 'clipped';
  const onSheet = sheet ? childBoxes(sheet) : [];
  if (reach(onSheet.filter(isInFlow))) return 'clipped';
  // Rows that are each put in place by a script exist only near the widget's own offset.
  if (reach(onSheet)) return 'widget';
  return hidesLine(element) ? 'clipped' : undefined;
}

function examine(element: Element): Pick<ScrollBox, 'kind' | 'hidden'> | undefined {
  const { clientWidth, clientHeight } = element;
  if (isFrame(element)) return { kind: 'frame', hidden: { x: 0, y: 0 } };
  const [across, down] = [element.scrollWidth - clientWidth, element.scrollHeight - clientHeight];
  if (across <= TRIFLE && down <= TRIFLE && clientHeight < LOWEST_WIDGET) return undefined;
  const { overflowX, overflowY } = overflowOf(element);
  const range = (overflow: string, by: number): number => (by > TRIFLE && /auto|scroll/.test(overflow) ? by : 0);
  const hidden = { x: range(overflowX, across), y: range(overflowY, down) };
  if (hidden.x || hidden.y) return { kind: 'native', hidden };
  if (overflowY !== 'hidden') return undefined;
  const clipped = clippedKind(element);
  const kind = clipped !== 'widget' && railOf(element) ? 'native' : clipped;
  return kind && { kind, hidden: { x: 0, y: kind === 'widget' ? Math.max(down, clientHeight) : down } };
}

/** The visible scroll boxes under `root`, and `root` itself if it is one, in document order. None is lower than `lowest`. */
export function scrollBoxesIn(root: Element, lowest = 0): ScrollBox[] {
  const found: ScrollBox[] = [];
  const source = viewportSource();
  walk(
    root,
    (element) => {
      const isLeftOut = element === document.documentElement || element === source || element.clientHeight < lowest;
      const box = isLeftOut ? undefined : examine(element);
      if (box && isDrawn(element)) {
        const clippers = clippersOf(element).boxes.filter((outer) => outer !== root && holds(root, outer));
        const shown = clippers.reduce((rest, outer) => intersect(rest, clipOf(outer)), innerBoxOf(element));
        found.push({ element, shown, ...box });
      }
      return element.localName !== 'svg';
    },
    anyShadowRoot,
  );
  return found;
}
