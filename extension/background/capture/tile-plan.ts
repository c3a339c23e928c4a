// The arithmetic of a capture in tiles. Everything here is in whole device pixels.
import { between, bottom, intersect, isEmpty, type Rect, right, type Size } from '../../../protocol/model/geometry.ts';
import { DEFAULT_LONG_SIDE, type Sizing } from '../../../protocol/model/sizing.ts';

/** A capture covers at most this many viewports. */
export const MAX_TILES = 48;

/** In CSS pixels. A line of text that one part cuts is whole in the next. */
const PART_OVERLAP = 64;
/** In CSS pixels. A page up to this wide is still readable in one column of parts. */
const WIDEST_PART = 2560;

/** The page cut into parts that are readable at the default size, in reading order. */
export function partsOf(page: Size, dpr: number, fromRight: boolean): Rect[] {
  const overlap = Math.round(PART_OVERLAP * dpr);
  const side = Math.floor(DEFAULT_LONG_SIDE * dpr);
  const width = page.width <= WIDEST_PART * dpr ? page.width : side;
  const height = Math.max(side, width);
  const starts = (whole: number, part: number): number[] =>
    Array.from(
      { length: whole <= part ? 1 : Math.ceil((whole - overlap) / (part - overlap)) },
      (_, i) => i * (part - overlap),
    );
  return starts(page.height, height).flatMap((y) =>
    starts(page.width, width).map((x) =>
      intersect({ x: fromRight ? page.width - width - x : x, y, width, height }, { x: 0, y: 0, ...page }),
    ),
  );
}

/** `wanted`, cut to the most tiles that a capture takes and the longest side that an image has. */
export function withinLimits(wanted: Rect, tile: Size, sizing: Sizing, fromRight: boolean): Rect {
  const longest = sizing.maxLongSide > sizing.maxSide ? sizing.maxSide : Infinity;
  const width = Math.min(wanted.width, longest, MAX_TILES * tile.width);
  const rows = Math.floor(MAX_TILES / Math.ceil(width / tile.width));
  const height = Math.min(wanted.height, longest, rows * tile.height);
  return { x: fromRight ? right(wanted) - width : wanted.x, y: wanted.y, width, height };
}

/**
 * Covers an area with tiles, row by row. It goes by what each tile turned out to show, so it holds when scrolling
 * stops short, the viewport changes size or the area grows.
 */
export class Sweep {
  /** Everything above this is covered. */
  #y: number;
  /** The rest of the row under way. */
  #row: Rect | undefined;

  constructor(
    public area: Rect,
    private readonly fromRight: boolean,
  ) {
    this.#y = area.y;
  }

  /** What is left of the row under way, or of the area between rows. Empty at the end. */
  get wanted(): Rect {
    return this.#row ?? between(this.area.x, this.#y, right(this.area), bottom(this.area));
  }

  get midRow(): boolean {
    return this.#row !== undefined;
  }

  get progress(): number {
    const rest = this.#row ? this.#row.width * this.#row.height : 0;
    return Math.min(1, ((this.#y - this.area.y) * this.area.width - rest) / (this.area.width * this.area.height));
  }

  /** Whether a tile that shows `shown` would go on from where the last one ended. */
  continues(shown: Rect): boolean {
    const { wanted } = this;
    const got = intersect(wanted, shown);
    const atSide = this.fromRight ? right(got) === right(wanted) : got.x === wanted.x;
    return !isEmpty(got) && got.y === wanted.y && atSide;
  }

  /** Goes on in a smaller area, when part of the first proved out of reach. */
  restartIn(area: Rect): void {
    this.area = area;
    this.#y = Math.max(this.#y, area.y);
    this.#row = undefined;
  }

  /** Makes the next row start higher, to take some of the area again. */
  backUpTo(y: number): void {
    this.#y = Math.max(this.area.y, Math.min(this.#y, y));
  }

  /** Counts a tile that `continues`, and gives what to take of it. */
  take(shown: Rect): Rect {
    const { wanted } = this;
    const got = intersect(wanted, shown);
    const rest = this.fromRight
      ? between(wanted.x, got.y, got.x, bottom(got))
      : between(right(got), got.y, right(wanted), bottom(got));
    this.#row = isEmpty(rest) ? undefined : rest;
    this.#y = bottom(got);
    return got;
  }
}

export interface Hints {
  changed: Rect[];
  waiting: Rect[];
  /** Whether the changes may be answers to loads or timers that the last tile set off. */
  waited: boolean;
}

/** Entrances often rise into place, and observers often ignore the viewport's edges. A block that can fit a tile must. */
function seamAbove({ y, height }: Rect, tileHeight: number): number {
  return y - Math.min(tileHeight / 8, height <= tileHeight ? tileHeight - height : Infinity);
}

const isAcross = (box: Rect, seam: number): boolean => box.y < seam && bottom(box) > seam;

/** A seam above all of `boxes` that cuts no block which has changed, if there is one. */
function seamBetween(boxes: Rect[], changed: Rect[], from: number, tileHeight: number): number | undefined {
  if (boxes.length === 0) return undefined;
  const top = Math.min(...boxes.map(({ y }) => y));
  const seam = Math.max(from - tileHeight, Math.min(...boxes.map((box) => seamAbove(box, tileHeight))));
  const blocks = changed.filter((box) => box.height <= tileHeight && !boxes.includes(box));
  // Where blocks overlap, as in two columns, the higher one is taken again too.
  const beside = blocks.filter((box) => isAcross(box, top) && seamAbove(box, tileHeight) > from - tileHeight);
  if (beside.length > 0) return seamBetween([...boxes, ...beside], changed, from, tileHeight);
  return Math.round(Math.max(seam, ...blocks.map(bottom).filter((end) => end <= top)));
}

/**
 * Where to start again, if the tile that ended at `from` may have caught something too soon: content that came late,
 * or that sat at that tile's bottom edge, where pages have not revealed it yet.
 */
export function retakeFrom(from: number, tileHeight: number, hints: Hints): number | undefined {
  const { changed, waiting, waited } = hints;
  const inLastTile = (box: Rect): boolean =>
    box.y < from && bottom(box) > from - tileHeight && box.height <= tileHeight;
  const atEdge = (box: Rect): boolean => box.y >= from - tileHeight * 0.7 && bottom(box) > from - tileHeight * 0.3;
  const early = [...changed.filter((box) => waited || atEdge(box)), ...waiting.filter(atEdge)].filter(inLastTile);
  return seamBetween([...early, ...cutAt(from, tileHeight, changed)], changed, from, tileHeight);
}

/** Where to move a seam that cuts a block which has changed, so that the next tile has the block from its top. */
export function movedSeam(from: number, tileHeight: number, { changed }: Hints): number | undefined {
  return seamBetween(cutAt(from, tileHeight, changed), changed, from, tileHeight);
}

function cutAt(seam: number, tileHeight: number, changed: Rect[]): Rect[] {
  return changed.filter((box) => isAcross(box, seam) && seamAbove(box, tileHeight) > seam - tileHeight + 1);
}
