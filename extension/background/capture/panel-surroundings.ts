import type { Patch } from '../../../protocol/calls/capture.ts';
import {
  between,
  bottom,
  intersect,
  isEmpty,
  moved,
  type Rect,
  right,
  type Size,
} from '../../../protocol/model/geometry.ts';

/** An app around the panel that scrolls, in device pixels of the viewport. */
export interface Shell {
  viewport: Size;
  /** Where the panel's content shows. */
  hole: Rect;
  /** The hole with the panel's scrollbars. */
  outline: Rect;
}

/** The page that the app would be if its panel were as large as its content. */
export function pageSize({ viewport, hole }: Shell, content: Size): Size {
  return { width: viewport.width - hole.width + content.width, height: viewport.height - hole.height + content.height };
}

/** Places everything around the panel in that page. What borders on the panel is made longer to match it. */
export function shellPatches({ viewport, hole, outline }: Shell, content: Size): Patch[] {
  const [wider, taller] = [content.width - hole.width, content.height - hole.height];
  const columns = [0, hole.x, right(hole), viewport.width];
  const rows = [0, hole.y, bottom(hole), viewport.height];
  const patches: Patch[] = [];
  for (const row of [0, 1, 2]) {
    for (const column of [0, 1, 2]) {
      const from = between(columns[column] ?? 0, rows[row] ?? 0, columns[column + 1] ?? 0, rows[row + 1] ?? 0);
      if (row === 1 && column === 1) continue;
      const to = moved(from, column === 2 ? wider : 0, row === 2 ? taller : 0);
      patches.push({ from, to });
      if (row === 1) patches.push({ from, to: { ...to, y: bottom(to), height: taller }, spread: 'down' });
      if (column === 1) patches.push({ from, to: { ...to, x: right(to), width: wider }, spread: 'across' });
    }
  }

  const filled = { ...hole, ...content };
  const [gutterRight, gutterBottom] = [right(outline) + wider, bottom(outline) + taller];
  const gutters = [
    between(outline.x, hole.y, hole.x, gutterBottom),
    between(right(filled), hole.y, gutterRight, gutterBottom),
    between(hole.x, bottom(filled), right(filled), gutterBottom),
  ];
  const edge = { ...hole, x: outline.x < hole.x ? hole.x : right(hole) - 1, width: 1 };
  for (const to of gutters) patches.push({ from: edge, to, spread: 'both' });
  return patches.filter(({ from, to }) => !isEmpty(from) && !isEmpty(to));
}

/** The patches as far as they fall in `bounds`. */
export function patchesWithin(patches: Patch[], bounds: Rect): Patch[] {
  return patches.flatMap(({ from, to, spread }) => {
    const kept = intersect(to, bounds);
    const cut = moved(kept, from.x - to.x, from.y - to.y);
    const across = spread === 'across' || spread === 'both' ? from : cut;
    const down = spread === 'down' || spread === 'both' ? from : cut;
    return isEmpty(kept)
      ? []
      : [{ from: { x: across.x, y: down.y, width: across.width, height: down.height }, to: kept, spread }];
  });
}
