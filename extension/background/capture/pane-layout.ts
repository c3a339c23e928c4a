// The page that an app would be if each of its panes were as large as its content. Everything is in whole device pixels.
//
// A pane is cut open along a row and a column for each pane inside it that needs room. The gaps are filled with the
// usual colours beside the cut, which makes a sidebar longer and a header wider, and the inner panes go on top.
import type { Colour, Placement } from '../../../protocol/calls/capture.ts';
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
import type { PanePlace } from '../../messages/capture-calls.ts';

/** Below something that lies over the page, the page goes on in the colours of this many of its last rows. */
const LAST_ROWS = 8;

export interface PaneShape {
  id: number;
  /** Of its content. */
  size: Size;
  background?: Colour;
  inner: (PanePlace & { pane: PaneShape })[];
}

export interface PaneLayout {
  size: Size;
  placements: Placement[];
}

/** Room that is made at `at`, in the colours of what lies from `from` to there. */
interface Gap {
  from: number;
  at: number;
  size: number;
}

/** A stretch along one axis that must become `length` long, by a gap at `at` if need be. */
interface Need extends Omit<Gap, 'size'> {
  start: number;
  end: number;
  length: number;
}

/** Where a position goes. One that is at a gap goes past it. */
const shifted = (gaps: Gap[], position: number): number =>
  gaps.reduce((sum, { at, size }) => (at <= position ? sum + size : sum), position);

/** Panes side by side share their gaps, so the picture is as tall as the longest of them. */
function gapsFor(needs: Need[]): Gap[] {
  const gaps: Gap[] = [];
  for (const need of needs.sort((a, b) => a.end - b.end)) {
    const { start, end, length } = need;
    // A sidebar opens the page where the pane beside it ends, so that a footer below that pane stays at the bottom.
    const { from, at } = needs.findLast((other) => other.end < end && other.at > (start + end) / 2) ?? need;
    const size = length - (shifted(gaps, end) - shifted(gaps, start));
    if (size > 0) gaps.push({ from, at, size });
  }
  return gaps.sort((a, b) => a.at - b.at);
}

/** One axis in order: the stretches that are copied, and the gaps between them. */
function stripsOf(gaps: Gap[], length: number): { from: [number, number]; to: [number, number]; isGap: boolean }[] {
  let [source, target] = [0, 0];
  return [...gaps, { from: 0, at: length, size: 0 }].flatMap(({ from, at, size }) => {
    const [start, begins] = [source, target];
    const ends = begins + at - start;
    [source, target] = [at, ends + size];
    return [
      { from: [start, at], to: [begins, ends], isGap: false },
      { from: [from, at], to: [ends, target], isGap: true },
    ];
  });
}

function ownPlacements({ id, size }: PaneShape, across: Gap[], down: Gap[]): Placement[] {
  return stripsOf(down, size.height).flatMap((row) =>
    stripsOf(across, size.width).map((column): Placement => {
      const from = between(column.from[0], row.from[0], column.from[1], row.from[1]);
      const to = between(column.to[0], row.to[0], column.to[1], row.to[1]);
      const spread = row.isGap ? (column.isGap ? 'both' : 'down') : column.isGap ? 'across' : undefined;
      return { pane: id, from, to, spread };
    }),
  );
}

/** A seam lies within the hole, and within what there is of the pane around it. */
function needOf(start: number, end: number, seam: number, limit: number, length: number): Need {
  const at = Math.min(Math.max(seam, start + 1), end, limit);
  return { start, end, length, at, from: Math.max(0, Math.min(start, at - 1)) };
}

export function layOutPanes(outer: PaneShape): PaneLayout {
  const { width, height } = outer.size;
  const own = { x: 0, y: 0, width, height };
  // A pane in a part that was cut off is left out with it.
  const inner = outer.inner
    .filter(({ hole }) => !isEmpty(intersect(hole, own)))
    // The window may have become smaller since the holes were measured.
    .map((place) => (place.layer === 'flow' ? { ...place, hole: intersect(place.hole, own) } : place))
    .map((place) => ({ ...place, ...layOutPanes(place.pane) }));
  const flow = inner.filter(({ layer }) => layer === 'flow');
  const over = inner.filter(({ layer }) => layer === 'over');
  const across = gapsFor(flow.map(({ hole, seam, size }) => needOf(hole.x, right(hole), seam.x, width, size.width)));
  const down = gapsFor([
    ...flow.map(({ hole, seam, size }) => needOf(hole.y, bottom(hole), seam.y, height, size.height)),
    ...over.map(({ hole, seam, size, margin }): Need => {
      const at = Math.min(Math.max(seam.y, bottom(hole)), height);
      return { start: hole.y, end: at, at, from: Math.max(0, at - LAST_ROWS), length: size.height + margin };
    }),
  ]);
  const size = { width: shifted(across, width), height: shifted(down, height) };

  const placements = ownPlacements(outer, across, down);
  for (const pane of [...flow, ...over, ...inner.filter(({ layer }) => layer === 'bottom')]) {
    const { hole, outline, layer } = pane;
    const x = shifted(across, hole.x);
    const y = layer === 'bottom' ? hole.y + size.height - height : shifted(down, hole.y);
    // Scrollbars, and the room below a pane that is shorter than its neighbour, get the pane's background.
    const to =
      layer === 'flow'
        ? between(x + outline.x - hole.x, y, shifted(across, right(outline)), shifted(down, bottom(outline)))
        : { ...outline, x: x + outline.x - hole.x, y, height: Math.max(outline.height, pane.size.height) };
    const { background } = pane.pane;
    placements.push(
      background ? { to, colour: background } : { to, pane: outer.id, from: intersect(hole, own), spread: 'both' },
      ...pane.placements.map((placement) => ({ ...placement, to: moved(placement.to, x, y) })),
    );
    for (const { box, atEnd } of pane.overScrollbars) {
      const grown = atEnd ? pane.size : hole;
      const by = { x: x + grown.width - right(hole), y: y + grown.height - bottom(hole) };
      placements.push({ pane: outer.id, from: box, to: moved(box, by.x, by.y) });
    }
  }
  return { size, placements: placements.filter(({ to }) => !isEmpty(to)) };
}

/** The placements as far as they fall in `bounds`. */
export function placementsWithin(placements: Placement[], bounds: Rect): Placement[] {
  return placements.flatMap((placement): Placement[] => {
    const to = intersect(placement.to, bounds);
    if (isEmpty(to)) return [];
    if ('colour' in placement) return [{ ...placement, to }];
    const { from, spread } = placement;
    const cut = moved(to, from.x - placement.to.x, from.y - placement.to.y);
    const { x, width } = spread === 'across' || spread === 'both' ? from : cut;
    const { y, height } = spread === 'down' || spread === 'both' ? from : cut;
    return [{ ...placement, from: { x, y, width, height }, to }];
  });
}
