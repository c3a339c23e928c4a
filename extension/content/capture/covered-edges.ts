// A header's shadow, a fade or a button lies over a panel's edge at every scroll position. Tiles stay clear of an edge
// unless the content ends there, so such things are in the picture once.
import { bottom, overlaps, type Rect, right } from '../../../protocol/model/geometry.ts';
import type { Scroller } from '../dom/scrollers.ts';
import { ancestorsOf, holds, parentOf } from '../dom/tree.ts';
import { boxWithShadow, childBoxes } from '../layout/painted.ts';
import { type Sides, sidesBy } from './element-box.ts';

/** In CSS pixels. Enough for what cannot be measured: inset shadows, round corners, a frame's surroundings. */
const USUAL = 40;
const MAX_NEIGHBOURS = 300;

/** The elements around a panel, down to the parts of its header and footer. */
function neighboursOf(panel: Element): Element[] {
  const siblings = [...ancestorsOf(panel)].flatMap(childBoxes).filter((other) => !holds(other, panel));
  const children = siblings.slice(0, MAX_NEIGHBOURS).flatMap(childBoxes);
  return [...siblings, ...children, ...children.slice(0, MAX_NEIGHBOURS).flatMap(childBoxes)].slice(0, MAX_NEIGHBOURS);
}

/** How far a mask, or a pseudo-element of the panel's wrapper, fades the content out. */
function fadeOf(panel: Element, window: Rect): number {
  const pseudos = ['::before', '::after'].map((pseudo) => getComputedStyle(parentOf(panel) ?? panel, pseudo));
  const heights = pseudos.flatMap(({ position, content, height }) =>
    position === 'absolute' && content !== 'none' ? [Number.parseFloat(height) || 0] : [],
  );
  const masked = getComputedStyle(panel).maskImage === 'none' ? 0 : window.height / 5;
  return Math.max(masked, ...heights.filter((height) => height < window.height / 3));
}

/** How deep each edge of a scroller's window may be covered. */
export function coveredEdges(scroller: Scroller): Sides {
  const { element } = scroller;
  const [window, content] = [scroller.window(), scroller.content()];
  const isDocument = element === document.documentElement;
  const [across, down] = [content.width > window.width + 1, content.height > window.height + 1];
  if ((isDocument && globalThis.window === top) || (!across && !down)) return sidesBy(() => 0);

  const over = (isDocument ? [] : neighboursOf(element)).map(boxWithShadow).filter((box) => overlaps(box, window));
  const fade = isDocument ? 0 : fadeOf(element, window);
  return sidesBy((side) => {
    const isUpright = side === 'top' || side === 'bottom';
    if (!(isUpright ? down : across)) return 0;
    const size = isUpright ? window.height : window.width;
    const depths = over.map(
      (box) =>
        ({
          left: right(box) - window.x,
          top: bottom(box) - window.y,
          right: right(window) - box.x,
          bottom: bottom(window) - box.y,
        })[side],
    );
    return Math.ceil(
      Math.max(Math.min(USUAL, size / 8), isUpright ? fade : 0, ...depths.filter((depth) => depth < size / 4)),
    );
  });
}
