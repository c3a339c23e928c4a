import { Mutex } from 'async-mutex';
import type { Stitched, Tile } from '../../../protocol/calls/capture.ts';
import {
  between,
  bottom,
  intersect,
  isEmpty,
  moved,
  overlaps,
  type Point,
  type Rect,
  right,
  type Size,
  snapped,
} from '../../../protocol/model/geometry.ts';
import { shrunk } from '../../../protocol/model/sizing.ts';
import { type Bands, inspect, packBand, toRaster, VIEWPORT_ROUNDING } from './codec.ts';
import type { Draft } from './jpeg-strips.ts';
import { blankedAgain, blankRaster, fill, paste, type Raster, repeat, usualColours } from './raster.ts';

/** Where a rectangle lands in an image whose corner is at `origin`. */
const placed = (rect: Rect, origin: Point, shrink: number): Rect => snapped(moved(rect, -origin.x, -origin.y), shrink);

/** Shrinking blends the last line before a gap with what lay beyond the cut, such as a footer. So the gap covers that line. */
function withEdge(gap: Rect, spread: 'down' | 'across' | 'both'): Rect {
  const [left, top] = [spread === 'across' ? gap.x - 1 : gap.x, spread === 'down' ? gap.y - 1 : gap.y];
  return between(Math.max(0, left), Math.max(0, top), right(gap), bottom(gap));
}

/** The pixels of a grab that lie wholly inside `part`, so that no scrollbar bleeds in from a grab at a lower density. */
function inGrab(part: Rect, viewport: Size, grab: Rect): Rect {
  const slack = 0.05;
  // At full density the two can differ by the rounding of the viewport's size.
  const full = Math.abs(grab.width - viewport.width) <= VIEWPORT_ROUNDING;
  const [across, down] = full ? [1, 1] : [grab.width / viewport.width, grab.height / viewport.height];
  const from = { x: part.x * across, y: part.y * down, width: part.width * across, height: part.height * down };
  const [left, top] = [Math.ceil(from.x - slack), Math.ceil(from.y - slack)];
  const [x, y] = [Math.min(left, grab.width - 1), Math.min(top, grab.height - 1)];
  const edges = between(x, y, Math.floor(right(from) + slack), Math.floor(bottom(from) + slack));
  return intersect({ x, y, width: Math.max(1, edges.width), height: Math.max(1, edges.height) }, grab);
}

/** In bytes. A picture up to this size is held decoded, and so are its tiles. */
const MOST_DECODED = 160e6;
/** A larger one is drawn in bands of this share of that size. */
const BAND_SHARE = 0.35;

type Layout = Pick<Stitched, 'bounds' | 'shrink' | 'placements'>;

/** A part of a grab, and where it belongs in its pane. */
interface Piece {
  pane: number;
  to: Rect;
  grab: Buffer;
  crop: Rect;
  /** Absent in a very large picture. */
  raster?: Raster;
}

/**
 * Puts tiles together. Each is decoded and shrunk as it arrives, while the browser grabs the next. Where the pieces go
 * is told only at the end, when every pane's size is known. In a very large picture the tiles stay encoded until
 * then, and the picture is drawn a band at a time.
 */
export class Stitcher {
  readonly #pieces: Piece[] = [];
  readonly #queue = new Mutex();
  readonly #decoded: Promise<void>[] = [];
  #decodedBytes = 0;

  constructor(
    private readonly channels: 3 | 4,
    private readonly mostDecoded = MOST_DECODED,
  ) {}

  /** `onRows` is told when the tile has completed the picture down to a row, if it keeps its layout. */
  add(tile: Tile, onRows?: (draft: Draft, end: number) => Promise<void>): void {
    const decoded = this.#queue.runExclusive(async () => {
      await this.#decode(tile);
      const { expected, patches, origin, shrink } = tile;
      const draft = expected?.placements.length === 1 && this.#draftOf({ ...expected, shrink });
      for (const place of patches.map(({ to }) => placed(to, origin, shrink)))
        if (draft && place.width >= draft.width) await onRows?.(draft, bottom(place));
    });
    // finish() reports the failure, unless the capture fails first.
    decoded.catch(() => {});
    this.#decoded.push(decoded);
  }

  /** The picture for drawing a few rows at a time. Undefined for a very large one, whose tiles would be decoded again for each. */
  async draft(layout: Layout): Promise<Draft | undefined> {
    await Promise.all(this.#decoded);
    return this.#draftOf(layout);
  }

  #draftOf({ bounds, shrink, placements }: Layout): Draft | undefined {
    if (this.#decodedBytes > this.mostDecoded) return undefined;
    const layout = { bounds, shrink, placements };
    const { width, height } = shrunk(bounds, shrink);
    const [only] = placements;
    const isPlain = placements.length === 1 && only && 'pane' in only && !only.spread;
    const origin = isPlain ? moved(bounds, only.from.x - only.to.x, only.from.y - only.to.y) : undefined;
    return {
      width,
      height,
      versionOf: (top, rows) => {
        const area = { x: 0, y: top, width, height: rows };
        const lastPiece = this.#pieces.findLastIndex(({ to }) => !origin || overlaps(placed(to, origin, shrink), area));
        return JSON.stringify([layout, lastPiece]);
      },
      draw: async (top, rows) => {
        const band = blankRaster({ width, height: rows }, this.channels);
        await this.#drawBand(band, top, layout);
        return band;
      },
    };
  }

  async finish(layout: Layout, signal?: AbortSignal): Promise<Raster | Bands> {
    await Promise.all(this.#decoded);
    const { channels } = this;
    const { width, height } = shrunk(layout.bounds, layout.shrink);
    const mostRows = this.mostDecoded / (width * channels);
    const rows = height <= mostRows ? height : Math.ceil(mostRows * BAND_SHARE);
    const canvas = blankRaster({ width, height: rows }, channels);
    const bands: Buffer[] = [];
    if (rows === height) await this.#drawBand(canvas, 0, layout);
    else {
      for (let top = 0; top < height; top += rows) {
        signal?.throwIfAborted();
        const band = blankedAgain(canvas, Math.min(rows, height - top));
        await this.#drawBand(band, top, layout);
        bands.push(await packBand(band));
      }
    }
    this.#pieces.length = 0;
    return bands.length ? { width, height, channels, bands } : canvas;
  }

  /** Draws the rows of the picture from `top` on. */
  async #drawBand(band: Raster, top: number, { bounds, shrink, placements }: Layout): Promise<void> {
    for (const placement of placements) {
      const place = placed(placement.to, bounds, shrink);
      if (isEmpty(place)) continue;
      if ('colour' in placement) {
        fill(band, moved(place, 0, -top), placement.colour);
        continue;
      }
      const { pane, from, to, spread } = placement;
      if (!spread) {
        const origin = moved(bounds, from.x - to.x, from.y - to.y);
        await this.#draw(band, pane, from, (rect) => moved(placed(rect, origin, shrink), 0, -top));
        continue;
      }
      const gap = moved(shrink < 1 ? withEdge(place, spread) : place, 0, -top);
      if (!overlaps(gap, { ...band, x: 0, y: 0 })) continue;
      const source = blankRaster(shrunk(from, shrink), this.channels);
      await this.#draw(source, pane, from, (rect) => placed(rect, from, shrink));
      const line = { width: spread === 'down' ? gap.width : 1, height: spread === 'across' ? gap.height : 1 };
      repeat(band, await toRaster(usualColours(source, spread), line, this.channels), gap);
    }
  }

  /** Draws `area` of a pane. `onCanvas` tells where a rectangle of the pane lands. */
  async #draw(canvas: Raster, pane: number, area: Rect, onCanvas: (rect: Rect) => Rect): Promise<void> {
    for (const { to, grab, crop, raster } of this.#pieces.filter(
      (piece) => piece.pane === pane && overlaps(piece.to, area),
    )) {
      const place = onCanvas(to);
      if (isEmpty(intersect(place, { ...canvas, x: 0, y: 0 }))) continue;
      // Sizes differ when the page grew after this piece was shrunk, or when rounding falls differently here.
      const fits = raster?.width === place.width && raster.height === place.height;
      const sized = fits
        ? raster
        : await (raster ? toRaster(raster, place, this.channels) : toRaster(grab, place, this.channels, crop));
      paste(canvas, sized, place, onCanvas(area));
    }
  }

  async #decode({ image, viewport, pane, patches, origin, shrink }: Tile): Promise<void> {
    const grab = Buffer.from(image, 'base64');
    const { width, height } = await inspect(grab);
    for (const { from, to } of patches) {
      const crop = inGrab(from, viewport, { x: 0, y: 0, width, height });
      const size = shrunk(placed(to, origin, shrink), 1);
      this.#decodedBytes += size.width * size.height * this.channels;
      const piece: Piece = { pane, to, grab, crop };
      this.#pieces.push(piece);
      if (this.#decodedBytes <= this.mostDecoded) piece.raster = await toRaster(grab, size, this.channels, crop);
      else for (const earlier of this.#pieces) earlier.raster = undefined;
    }
  }
}
