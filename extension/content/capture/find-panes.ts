// Describes the panes inside a capture's subject for the background, which lays them out.
import type { Colour } from '../../../protocol/calls/capture.ts';
import {
  area,
  between,
  bottom,
  contains,
  intersect,
  isEmpty,
  moved,
  overlaps,
  type Rect,
  right,
} from '../../../protocol/model/geometry.ts';
import type { PanePlace, PaneSearch, SubjectSpec } from '../../messages/capture-calls.ts';
import { refOf } from '../dom/refs.ts';
import {
  boxOf,
  clippersOf,
  contentBoxOf,
  contentRect,
  elementScroller,
  innerBoxOf,
  isLocked,
  shareOfViewport,
  viewportRect,
  viewportSource,
} from '../dom/scrollers.ts';
import { ancestorsOf, holds, isDrawn, parentOf } from '../dom/tree.ts';
import { alphaOf, boxWithShadow, childBoxes, hasBackground, paintedIn } from '../layout/painted.ts';
import { type Pane, panesIn } from '../layout/panes.ts';
import { isInFlow } from '../layout/scroll-boxes.ts';
import type { Survey } from '../settle/survey.ts';
import { padded } from './element-box.ts';
import type { Subject } from './subject.ts';

/** A pane in viewport coordinates. */
type MeasuredPane = Omit<PaneSearch['panes'][number], 'overScrollbars'> & { element: Element };

const isOpaque = (element: Element): boolean => alphaOf(getComputedStyle(element).backgroundColor) === 1;

function asElement(element: Element, layer: MeasuredPane['layer']): MeasuredPane {
  const hole = boxOf(element);
  const subject: SubjectSpec = { kind: 'element', ref: refOf(element), whole: layer === 'over', padding: 0 };
  return { element, subject, hole, outline: hole, seam: { x: right(hole), y: bottom(hole) }, margin: 0, layer };
}

function asPanel({ element, kind, shown }: Pane, sideways: boolean): MeasuredPane {
  const ref = refOf(element);
  const seam = { x: right(shown), y: bottom(shown) };
  if (kind === 'frame') {
    const hole = intersect(shown, contentBoxOf(element));
    return { element, subject: { kind, ref }, hole, outline: hole, seam, margin: 0, layer: 'flow' };
  }
  const [box, inner, style] = [boxOf(element), innerBoxOf(element), getComputedStyle(element)];
  const border = (side: string): number => Number.parseFloat(style.getPropertyValue(`border-${side}-width`));
  // A side that is cut off from outside has no scrollbar in sight.
  const outline = between(
    shown.x > inner.x + 1 ? shown.x : box.x + border('left'),
    shown.y,
    right(shown) < right(inner) - 1 ? right(shown) : right(box) - border('right'),
    bottom(shown) < bottom(inner) - 1 ? bottom(shown) : bottom(box) - border('bottom'),
  );
  return { element, subject: { kind: 'panel', ref, sideways }, hole: shown, outline, seam, margin: 0, layer: 'flow' };
}

/** The dialog within a see-through layer that scrolls it. */
function cardIn(layer: Element): Element {
  const [only, another] = childBoxes(layer).filter((child) => isInFlow(child) && area(boxOf(child)) > 0);
  if (!only || another) return layer;
  return hasBackground(getComputedStyle(only)) ? only : cardIn(only);
}

/** A dialog or a sidebar. What it has below its scroll box, such as buttons, must move down with that box's end. */
function asOverlay(pane: Pane, holder: Element, page: Rect): MeasuredPane {
  const { element, shown } = pane;
  const fills = (box: Element): boolean => shareOfViewport(boxOf(box)) > 0.9 && !isOpaque(box);
  const isFixed = getComputedStyle(holder).position === 'fixed';
  const seam = { x: right(page), y: bottom(isFixed ? page : boxOf(parentOf(holder) ?? holder)) };
  const over = (found: MeasuredPane, end = viewportRect().height): MeasuredPane => {
    const margin = isFixed ? Math.max(0, end - bottom(found.outline)) : 0;
    return { ...found, seam, margin, layer: 'over' };
  };
  if (fills(element)) {
    const card = cardIn(element);
    const end = bottom(contentRect(elementScroller(element)));
    return card === element ? over(asPanel(pane, false)) : over(asElement(card, 'over'), end);
  }
  const outward = [element, ...ancestorsOf(element)].filter((outer) => holds(holder, outer) && !fills(outer));
  const card = outward.findLast((outer) => hasBackground(getComputedStyle(outer))) ?? outward.at(-1) ?? element;
  const below = paintedIn(card, (inner) => inner !== element && getComputedStyle(inner).position !== 'fixed').some(
    ({ box }) => box.y >= bottom(shown) - 1,
  );
  const endsInSight = bottom(boxOf(card)) < viewportRect().height - 1 && hasBackground(getComputedStyle(card));
  return over(below || endsInSight ? asElement(card, 'over') : asPanel(pane, false));
}

/** The last position in (`start`, `end`] that lies inside none of the spans, or `end` if there is none. */
function clearOf(spans: [number, number][], start: number, end: number): number {
  let at = end;
  for (const [from, to] of spans.sort((a, b) => b[0] - a[0])) if (from < at && at < to - 0.5) at = from;
  return at > start + 1 ? at : end;
}

/** Moves each pane's seam back until it cuts through no text, picture or button around the panes. */
function withClearSeams(panes: MeasuredPane[], root: Element): MeasuredPane[] {
  const elements = new Set(panes.map(({ element }) => element));
  if (!panes.some(({ layer }) => layer === 'flow')) return panes;
  const around = elements.has(root) ? [] : paintedIn(root, (element) => !elements.has(element));
  return panes.map((pane) => {
    const { hole, element, layer } = pane;
    if (layer !== 'flow') return pane;
    const small = around.filter(({ box, isContent }) => isContent || area(box) < area(hole) / 16).map(({ box }) => box);
    const radius = Math.max(
      ...[element, parentOf(element) ?? element].map((box) =>
        Number.parseFloat(getComputedStyle(box).borderBottomRightRadius),
      ),
    );
    const x = clearOf(
      small.map((box) => [box.x, right(box)]),
      hole.x,
      right(hole) - Math.min(radius, hole.width / 2),
    );
    const y = clearOf(
      small.map((box) => [box.y, bottom(box)]),
      hole.y,
      bottom(hole) - Math.min(radius, hole.height / 2),
    );
    return { ...pane, seam: { x, y } };
  });
}

/** Toasts and bars that lie low across a pane's edge. Each side of the edge would take its half to another place. */
function acrossEdges(panes: MeasuredPane[], root: Element, survey: Survey): MeasuredPane[] {
  const flow = panes.filter(({ layer }) => layer === 'flow');
  const across = [...(flow.length ? survey.floating : [])].filter((element) => {
    const box = boxOf(element);
    const crosses = ({ outline }: MeasuredPane): boolean =>
      Math.min(intersect(box, outline).width, intersect(box, outline).height) > 2 &&
      box.y > outline.y + outline.height / 2 &&
      !contains(padded({ ...outline, height: flow.length > 1 ? outline.height : 1e7 }, 1), box);
    return (
      flow.some(crosses) &&
      contains(viewportRect(), box) &&
      holds(root, element) &&
      isDrawn(element) &&
      !panes.some(
        (pane) =>
          holds(element, pane.element) ||
          (holds(pane.element, element) && getComputedStyle(element).position !== 'fixed'),
      ) &&
      paintedIn(element).some((painted) => overlaps(painted.box, box))
    );
  });
  return across
    .filter((element) => !across.some((outer) => outer !== element && holds(outer, element)))
    .map((element) => asElement(element, 'bottom'));
}

/** The parts of floating buttons and toasts that lie on a pane's scrollbars, where the pane's own tiles end. */
function overScrollbars(
  { element, hole, outline, layer }: MeasuredPane,
  floating: Element[],
): PanePlace['overScrollbars'] {
  const bars = [
    between(outline.x, hole.y, hole.x, bottom(hole)),
    between(right(hole), hole.y, right(outline), bottom(hole)),
    between(outline.x, bottom(hole), right(outline), bottom(outline)),
  ];
  const liesOver = (other: Element): boolean =>
    bars.some((bar) => overlaps(bar, boxWithShadow(other))) &&
    area(boxOf(other)) < area(hole) / 4 &&
    !clippersOf(other).boxes.includes(element) &&
    isDrawn(other);
  return (layer === 'flow' ? floating.filter(liesOver) : []).flatMap((other) => {
    const atEnd = boxOf(other).y > hole.y + hole.height / 2;
    return bars.map((bar) => ({ box: intersect(bar, boxWithShadow(other)), atEnd })).filter(({ box }) => !isEmpty(box));
  });
}

/** The flat colour behind an element's content. Undefined over a picture, a gradient or a dark page's own backdrop. */
function backgroundOf(element: Element): Colour | undefined {
  const { documentElement, body } = document;
  const outward = element === documentElement && body ? [body, element] : [element, ...ancestorsOf(element)];
  const opaque = outward.findIndex(isOpaque);
  const styles = (opaque < 0 ? outward : outward.slice(0, opaque + 1)).map((outer) => getComputedStyle(outer));
  if (styles.some(({ backgroundImage }) => backgroundImage !== 'none')) return undefined;
  if (opaque < 0 && getComputedStyle(documentElement).colorScheme.includes('dark')) return undefined;
  // A canvas blends the layers, and reads colours of every notation.
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  if (!canvas) return undefined;
  for (const { backgroundColor } of styles.reverse()) {
    canvas.fillStyle = backgroundColor;
    canvas.fillRect(0, 0, 1, 1);
  }
  const { data } = canvas.getImageData(0, 0, 1, 1);
  return [0, 1, 2, 3].map((channel) => data[channel] ?? 0);
}

/** Whether a dialog's backdrop tints the whole window, so that no colour of the page's own shows. */
function isDimmed(survey: Survey): boolean {
  const dims = (element: Element): boolean => {
    const { position, backgroundColor, opacity, zIndex } = getComputedStyle(element);
    const alpha = alphaOf(backgroundColor) * Number(opacity);
    const isOver = position === 'fixed' && alpha > 0 && alpha < 1 && !(Number(zIndex) < 0);
    return isOver && element.checkVisibility({ visibilityProperty: true }) && shareOfViewport(boxOf(element)) > 0.9;
  };
  return document.querySelector('dialog:modal') !== null || [...survey.floating].some(dims);
}

/** The subject must be scrolled to its start, unless it is an element. */
export function findPanes(subject: Subject, survey: Survey, takesAll: boolean): PaneSearch {
  const { element: root, spec } = subject;
  const box = subject.box();
  const isElement = spec.kind === 'element';
  const takes = isElement && !spec.whole ? 'none' : takesAll || isElement ? 'all' : 'layout';
  const window = (isElement ? undefined : subject.scrollers[0]?.window()) ?? box;
  const isSticky = (element: Element): boolean => survey.sticky.has(element);
  const { panes, leftOut } = panesIn({ element: root, box, window, takes, isSticky }, !isElement);

  const own = panes.map((pane) =>
    // A menu that is a little too narrow for its longest entry would cut the header open.
    pane.over
      ? asOverlay(pane, pane.over.holder, box)
      : asPanel(pane, takes === 'all' || pane.shown.width > window.width * 0.3 || pane.hidden.x > pane.shown.width / 2),
  );
  const distinct = own.filter(
    (pane, index) =>
      !own.some(
        (outer, at) =>
          outer.subject.kind === 'element' &&
          holds(outer.element, pane.element) &&
          (outer.element !== pane.element || at < index),
      ),
  );
  const all = withClearSeams([...distinct, ...acrossEdges(distinct, root, survey)], root);
  const floating = [...survey.floating].filter(
    (one) => !all.some((pane) => pane.layer !== 'flow' && holds(pane.element, one)),
  );
  const dialog = panes.find(({ over }) => over?.as === 'dialog')?.element;
  const fromCorner = (rect: Rect): Rect => moved(rect, -box.x, -box.y);
  return {
    panes: all.map((pane) => ({
      subject: pane.subject,
      margin: pane.margin,
      hole: fromCorner(pane.hole),
      outline: fromCorner(pane.outline),
      overScrollbars: overScrollbars(pane, floating).map((part) => ({ ...part, box: fromCorner(part.box) })),
      seam: { x: pane.seam.x - box.x, y: pane.seam.y - box.y },
      layer: pane.layer,
    })),
    leftOut: leftOut.map(({ element, kind, shown }) => ({
      kind: kind === 'widget' || kind === 'frame' ? kind : 'box',
      ref: refOf(element),
      tag: element.localName,
      box: fromCorner(shown),
    })),
    overflows: subject.overflows,
    endsWithDialog:
      dialog !== undefined &&
      (isLocked(getComputedStyle(viewportSource()).overflowY) ||
        (isOpaque(dialog) && shareOfViewport(boxOf(dialog)) > 0.9)),
    background:
      (spec.kind === 'panel' || globalThis.window !== top) && !isDimmed(survey) ? backgroundOf(root) : undefined,
  };
}
