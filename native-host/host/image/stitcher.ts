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
import { inspect, toRaster } from './codec.ts';
import { blankRaster, fill, paste, type Raster, usualColours } from './raster.ts';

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
  const full = Math.abs(grab.width - viewport.width) <= 2;
  const [across, down] = full ? [1, 1] : [grab.width / viewport.width, grab.height / viewport.height];
  const from = { x: part.x * across, y: part.y * down, width: part.width * across, height: part.height * down };
  const [left, top] = [Math.ceil(from.x - slack), Math.ceil(from.y - slack)];
  const [x, y] = [Math.min(left, grab.width - 1), Math.min(top, grab.height - 1)];
  const edges = between(x, y, Math.floor(right(from) + slack), Math.floor(bottom(from) + slack));
  return intersect({ x, y, width: Math.max(1, edges.width), height: Math.max(1, edges.height) }, grab);
}

/**
 * Puts tiles together. Each is shrunk as it arrives, while the browser grabs the next, so memory follows the size of
 * the image and not that of the page. Where the pieces go is told only at the end, when every pane's size is known.
 */
export class Stitcher {
  readonly #pieces: { pane: number; to: Rect; raster: Raster }[] = [];
  readonly #queue = new Mutex();
  readonly #decoded: Promise<void>[] = [];

  constructor(private readonly channels: 3 | 4) {}

  add(tile: Tile): void {
    const decoded = this.#queue.runExclusive(() => this.#decode(tile));
    // finish() reports the failure, unless the capture fails first.
    decoded.catch(() => {});
    this.#decoded.push(decoded);
  }

  async finish({ bounds, shrink, placements }: Pick<Stitched, 'bounds' | 'shrink' | 'placements'>): Promise<Raster> {
    await Promise.all(this.#decoded);
    const canvas = blankRaster(shrunk(bounds, shrink), this.channels);
    for (const placement of placements) {
      const place = placed(placement.to, bounds, shrink);
      if (isEmpty(place)) continue;
      if ('colour' in placement) {
        fill(canvas, place, placement.colour);
        continue;
      }
      const { pane, from, to, spread } = placement;
      if (spread) {
        const source = blankRaster(shrunk(from, shrink), this.channels);
        await this.#draw(source, pane, from, from, shrink);
        const gap = shrink < 1 ? withEdge(place, spread) : place;
        paste(canvas, await toRaster(usualColours(source, spread), gap, this.channels), gap, gap);
      } else await this.#draw(canvas, pane, from, moved(bounds, from.x - to.x, from.y - to.y), shrink);
    }
    this.#pieces.length = 0;
    return canvas;
  }

  /** Draws `area` of a pane on a canvas whose corner lies at `origin` in that pane. */
  async #draw(canvas: Raster, pane: number, area: Rect, origin: Point, shrink: number): Promise<void> {
    for (const { to, raster } of this.#pieces.filter((piece) => piece.pane === pane && overlaps(piece.to, area))) {
      const place = placed(to, origin, shrink);
      if (isEmpty(place)) continue;
      // Sizes differ when the page grew after this piece was shrunk, or when rounding falls differently here.
      const fits = raster.width === place.width && raster.height === place.height;
      paste(canvas, fits ? raster : await toRaster(raster, place, this.channels), place, placed(area, origin, shrink));
    }
  }

  async #decode({ image, viewport, pane, patches, origin, shrink }: Tile): Promise<void> {
    const bytes = Buffer.from(image, 'base64');
    const { width, height } = await inspect(bytes);
    for (const { from, to } of patches) {
      const crop = inGrab(from, viewport, { x: 0, y: 0, width, height });
      const raster = await toRaster(bytes, shrunk(placed(to, origin, shrink), 1), this.channels, crop);
      this.#pieces.push({ pane, to, raster });
    }
  }
}
