import type { Patch, Stitched, Tile } from '../../../protocol/calls/capture.ts';
import {
  between,
  bottom,
  intersect,
  isEmpty,
  moved,
  type Rect,
  right,
  type Size,
  snapped,
} from '../../../protocol/model/geometry.ts';
import { shrunk } from '../../../protocol/model/sizing.ts';
import { inspect, toRaster } from './codec.ts';
import { blankRaster, paste, type Raster, usualColours } from './raster.ts';

/** Where a rectangle of the subject lands in the image. */
function placed(to: Rect, { bounds, shrink }: Pick<Tile, 'bounds' | 'shrink'>): Rect {
  return snapped(moved(to, -bounds.x, -bounds.y), shrink);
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
 * the image and not that of the page.
 */
export class Stitcher {
  readonly #pieces: { to: Rect; raster: Raster }[] = [];
  #decoded: Promise<void> = Promise.resolve();

  constructor(private readonly channels: 3 | 4) {}

  add(tile: Tile): void {
    this.#decoded = this.#decoded.then(() => this.#decode(tile));
    // finish() reports the failure, unless the capture fails first.
    this.#decoded.catch(() => {});
  }

  async finish(whole: Stitched): Promise<Raster> {
    await this.#decoded;
    const canvas = blankRaster(shrunk(whole.bounds, whole.shrink), this.channels);
    for (let piece = this.#pieces.shift(); piece; piece = this.#pieces.shift()) {
      const place = placed(piece.to, whole);
      if (isEmpty(place)) continue;
      // Sizes differ for a spread, and when the page grew after this piece was shrunk.
      const fits = piece.raster.width === place.width && piece.raster.height === place.height;
      paste(canvas, fits ? piece.raster : await toRaster(piece.raster, place, this.channels), place);
    }
    return canvas;
  }

  async #decode(tile: Tile): Promise<void> {
    const bytes = Buffer.from(tile.image, 'base64');
    const { width, height } = await inspect(bytes);
    const cut = async ({ from, to, spread }: Patch): Promise<Raster> => {
      const crop = inGrab(from, tile.viewport, { x: 0, y: 0, width, height });
      if (spread) return usualColours(await toRaster(bytes, crop, this.channels, crop), spread);
      return toRaster(bytes, shrunk(placed(to, tile), 1), this.channels, crop);
    };
    for (const patch of tile.patches) this.#pieces.push({ to: patch.to, raster: await cut(patch) });
  }
}
