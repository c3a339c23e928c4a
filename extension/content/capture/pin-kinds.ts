// Tells apart the things that stay on screen, and hides each kind in its own way.
import { bottom, overlaps, type Rect } from '../../../protocol/model/geometry.ts';
import type { Overrides } from '../dom/overrides.ts';
import { boxOf, inTopLayer, viewportRect } from '../dom/scrollers.ts';
import { alphaOf, childBoxes, isReplaced, paintedIn, renderedChildren } from '../layout/painted.ts';

/** Unlike `visibility`, these keep the focus where it is. There are two, in case one is `!important`. */
export const UNSEEN = { opacity: '0', 'clip-path': 'inset(50%)' };
/** Draws out the rows near an element's bottom over the whole window, without a new layout. */
const DRAWN_OUT = { scale: '1 20', 'transform-origin': '50% 92%', color: 'transparent' };

export interface Pin {
  element: Element;
  pseudo?: string;
}

export function pinBox({ element, pseudo }: Pin): Rect {
  if (!pseudo) return boxOf(element);
  const { left, top, width, height } = getComputedStyle(element, pseudo);
  const [x = 0, y = 0, across = 0, down = 0] = [left, top, width, height].map(
    (length) => Number.parseFloat(length) || 0,
  );
  return { x, y, width: across, height: down };
}

function isSeeThrough(element: Element): boolean {
  const { backgroundColor, backgroundImage, opacity } = getComputedStyle(element);
  return (alphaOf(backgroundColor) < 1 && backgroundImage === 'none') || Number(opacity) < 1;
}

const hasOwnText = (element: Element): boolean =>
  renderedChildren(element).some((child) => child instanceof Text && /\S/.test(child.data));

/**
 * The pins that an element stands for. A see-through layer over the whole window, such as a dialog's backdrop or a
 * wrapper for toasts, is in every tile, so only what it holds is pinned.
 */
export function pinsIn(element: Element): Element[] {
  const [box, viewport] = [boxOf(element), viewportRect()];
  const fills = box.y < 1 && bottom(box) > viewport.height - 1 && box.width > viewport.width / 2;
  const isLayer = fills && isSeeThrough(element) && !isReplaced(element) && !hasOwnText(element);
  return isLayer && getComputedStyle(element).borderWidth === '0px' ? childBoxes(element).flatMap(pinsIn) : [element];
}

/** The element and those inside it that are just as large, which together paint its background. */
function backgroundLayers(element: Element): Element[] {
  const box = boxOf(element);
  const inner = childBoxes(element).find((child) => {
    const { width, height } = boxOf(child);
    return !isReplaced(child) && Math.abs(width - box.width) < 3 && Math.abs(height - box.height) < 3;
  });
  return [element, ...(inner ? backgroundLayers(inner) : [])];
}

/**
 * Whether a reader sees the element's background beside every part of the page: a sidebar's, or that of a backdrop
 * below a header. An open drawer, which covers content, is no such thing.
 */
export function isColumn(element: Element): boolean {
  const [box, viewport] = [boxOf(element), viewportRect()];
  if (getComputedStyle(element).position !== 'fixed' || isReplaced(element)) return false;
  if (box.height < viewport.height * 0.7 || bottom(box) < viewport.height - 2) return false;
  if (backgroundLayers(element).every(isSeeThrough)) return getComputedStyle(element).borderTopWidth === '0px';
  if (box.width > viewport.width / 2 || inTopLayer(element)) return false;
  const mayLieUnder = (other: Element): boolean =>
    other !== element && getComputedStyle(other).position !== 'fixed' && boxOf(other).y < bottom(box);
  const covered = paintedIn(document.documentElement, mayLieUnder).filter(
    (painted) => painted.isContent && overlaps(painted.box, box),
  );
  // Pages put a skip link or a banner's first words under their sidebar.
  return covered.length <= 2 && covered.every((painted) => painted.box.height < 50);
}

/** Leaves only a column's background, from the top of the window to its bottom. Gives the undo. */
export function emptyColumn(element: Element, overrides: Overrides): () => void {
  const layers = backgroundLayers(element);
  const content = layers.flatMap(childBoxes).filter((child) => !layers.includes(child));
  const steps = [overrides.set(element, DRAWN_OUT), ...content.map((child) => overrides.set(child, UNSEEN))];
  return () => {
    for (const undo of steps) undo();
  };
}
