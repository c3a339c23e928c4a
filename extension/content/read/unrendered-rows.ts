// Long grids and lists render only the rows near the view. Such a list gives itself away by its shape: its rows fill
// the view, and beyond them is room to scroll that holds nothing.

import { bottom, type Rect } from '../../../protocol/model/geometry.ts';
import { isText } from '../dom/kinds.ts';
import { boxOf, innerBoxOf, viewportRect, viewportSource } from '../dom/scrollers.ts';
import { ancestorsOf, parentOf } from '../dom/tree.ts';
import { TRIFLE } from '../layout/scroll-boxes.ts';

const FEWEST_ROWS = 3;
/** A list with more rows than this renders them all. */
const MOST_ROWS = 500;
const PICTURES = 'img, svg, canvas, video, iframe, object, embed, input, textarea, select';

/** From top to bottom, in viewport coordinates. */
type Span = [top: number, bottom: number];

const spanOf = (box: Rect): Span => [box.y, bottom(box)];

const holdsContent = (element: Element): boolean =>
  element.shadowRoot !== null ||
  /\S/.test(element.textContent ?? '') ||
  element.matches(PICTURES) ||
  element.querySelector(PICTURES) !== null;

/** The number of rows that a grid says it has, if it renders fewer. */
export function statedRowCount(grid: Element): number | undefined {
  const stated = Number(grid.getAttribute('aria-rowcount'));
  return stated > 0 && stated > grid.querySelectorAll('tr, [role="row"]').length ? stated : undefined;
}

/** The same for the list that holds `rows`, whose items may each say it instead. */
function statedCount(list: Element, rows: Element[]): number | undefined {
  const grid = list.closest('[aria-rowcount]');
  if (grid && rows[0]?.matches('tr, [role="row"]')) return statedRowCount(grid);
  const size = Number(rows[0]?.getAttribute('aria-setsize'));
  return size > list.childElementCount ? size : undefined;
}

function scrollsDown(box: Element): boolean {
  if (box === document.documentElement || box.scrollHeight <= box.clientHeight + TRIFLE) return false;
  return box !== viewportSource() && /auto|scroll|hidden/.test(getComputedStyle(box).overflowY);
}

/** The children that are rows, if the element holds a stack of like ones and no text of its own. */
function rowsIn(list: Element): { rows: Element[]; span: Span } | undefined {
  const count = list.childElementCount;
  if (count < FEWEST_ROWS || count > MOST_ROWS || list === document.body || list.localName === 'tr') return undefined;
  const children = [...list.children];
  const kind = children[count >> 1]?.localName;
  const alike = children.filter(({ localName }) => localName === kind);
  if (alike.length < Math.max(FEWEST_ROWS, count - 3) || /^inline$/.test(getComputedStyle(alike[0] ?? list).display))
    return undefined;
  // Spacers come first and last.
  const rows = alike.filter((row, at) => (at > 0 && at < alike.length - 1) || holdsContent(row));
  const boxes = rows.map(boxOf).filter(({ height }) => height > 0);
  if (boxes.length < FEWEST_ROWS) return undefined;
  const span: Span = [Math.min(...boxes.map(({ y }) => y)), Math.max(...boxes.map(bottom))];
  const isStack = span[1] - span[0] >= 2 * Math.min(...boxes.map(({ height }) => height));
  const hasText = [...list.childNodes].some((node) => isText(node) && /\S/.test(node.data));
  return isStack && !hasText ? { rows, span } : undefined;
}

/** Whether a script puts the rows in their places: one by one, as a block, or by spacers. */
function isPlacedByScript(list: Element, rows: Element[], [top, end]: Span): boolean {
  const isMoved = (box: Element): boolean => {
    const { position, transform } = getComputedStyle(box);
    return position === 'absolute' || transform !== 'none';
  };
  const { paddingTop, paddingBottom } = getComputedStyle(list);
  const spacers = [list.firstElementChild, list.lastElementChild].flatMap((child) =>
    child?.localName === rows[0]?.localName && child && boxOf(child).height > end - top && !holdsContent(child)
      ? child
      : [],
  );
  const isPadded = Number.parseFloat(paddingTop) + Number.parseFloat(paddingBottom) > end - top;
  return rows.every(isMoved) || isMoved(list) || isPadded || spacers.length > 0;
}

/** How much of `room` is empty right above and below the rows. */
function blankAround(list: Element, outer: Element, [top, end]: Span, room: Span, hasColumns: boolean): Span {
  const blank: Span = [top - room[0], room[1] - end];
  let box = list;
  for (let parent: Element | null = list; parent; parent = parent === outer ? null : parentOf(parent)) {
    for (const other of parent.children) {
      if (blank[0] <= 0 && blank[1] <= 0) return [0, 0];
      const [from, to] = other === box ? [0, 0] : spanOf(boxOf(other));
      // A grid's pinned columns lie beside its rows, and are as tall as all of them.
      if (from === to || (hasColumns && from < end && to > top)) continue;
      const gaps: Span = [from < top - 1 ? top - to : Infinity, to > end + 1 ? from - end : Infinity];
      const isNearer = gaps[0] < blank[0] || gaps[1] < blank[1];
      if (isNearer && !/sticky|fixed/.test(getComputedStyle(other).position) && holdsContent(other))
        [blank[0], blank[1]] = [Math.min(blank[0], gaps[0]), Math.min(blank[1], gaps[1])];
    }
    box = parent;
  }
  return blank;
}

function contentSpan(scroller: Element): Span {
  const top = innerBoxOf(scroller).y - scroller.scrollTop;
  const { paddingTop, paddingBottom } = getComputedStyle(scroller);
  return [top + Number.parseFloat(paddingTop), top + scroller.scrollHeight - Number.parseFloat(paddingBottom)];
}

/** A sentence for the snapshot, if the element's children are only some of a list's rows. */
export function unrenderedRowsOf(list: Element): string | undefined {
  const found = rowsIn(list);
  if (!found) return undefined;
  const { rows, span } = found;
  const stated = statedCount(list, rows);
  const around = [list, ...ancestorsOf(list)];
  const scroller = around.find(scrollsDown);
  const isKnown = stated !== undefined || isPlacedByScript(list, rows, span);
  // A page has much room that holds nothing, so there only the boxes right around such a list count.
  const near = around.slice(0, 3).filter((box) => !box.matches('html, body'));
  const outer = scroller ?? (isKnown ? near.at(-1) : undefined);
  if (!outer) return undefined;

  const view = scroller ? innerBoxOf(scroller) : viewportRect();
  const room = scroller ? contentSpan(scroller) : spanOf(boxOf(outer));
  const [above, below] = blankAround(list, outer, span, room, stated !== undefined);
  // The tiles of a map or a gallery share their rows.
  const row = (span[1] - span[0]) / new Set(rows.map((one) => boxOf(one).y)).size;
  // Without other signs, room of up to one view may be there to let the last lines scroll to the top.
  const least = isKnown && scroller ? 2 * row : view.height;
  const sides = [
    above > least && span[0] <= view.y + 2 * row && 'up',
    below > least && span[1] >= bottom(view) - 2 * row && 'down',
  ].flatMap((side) => side || []);
  const share = `only ${rows.length}${stated ? ` of ${stated}` : ''} rows are rendered`;
  if (sides.length) return `(${share}; more come by scrolling ${sides.join(' and ')})`;
  return stated && scroller ? `(${share}; more come by scrolling or on other pages)` : undefined;
}
