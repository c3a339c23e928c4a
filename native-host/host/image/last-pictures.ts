import { hash } from 'node:crypto';
import { contains, type Rect, type Size } from '../../../protocol/model/geometry.ts';
import type { Picture, ScreenshotOrder } from '../../tools/picture.ts';
import { changedBoxes } from './changes.ts';
import { toRaster } from './codec.ts';

const MAX_PICTURES = 256;
const MAX_BYTES = 32 * 1024 * 1024;
/** A lossy encoder spreads faint noise around a change, and WebP's across the picture. */
const LOSSY_NOISE = 24;

const NO_EARLIER = 'There is no earlier picture of this address with these arguments, so all of it counts as changed.';

/** An overlay scrollbar and the JPEG blocks around it. */
const THUMB_WIDTH = 24;

/** Overlay scrollbars fade in and out by themselves, as a long thin box along the right edge. */
function isScrollbarThumb({ x, width, height }: Rect, viewport: Size): boolean {
  return x >= viewport.width - THUMB_WIDTH && height > Math.max(THUMB_WIDTH, 2 * width);
}

async function changesBetween(before: Picture | undefined, after: Picture, isViewport: boolean): Promise<Rect[]> {
  const { width, height } = after;
  if (before?.width !== width || before.height !== height) return [{ x: 0, y: 0, width, height }];
  if (before.bytes.equals(after.bytes)) return [];
  const [old, now] = await Promise.all([toRaster(before.bytes, after, 4), toRaster(after.bytes, after, 4)]);
  const exact = changedBoxes(old, now, 0);
  const clear = after.format === 'png' ? [] : changedBoxes(old, now, LOSSY_NOISE);
  // Of a thumb that has nearly faded, only specks stand out from the noise.
  const thumbs = isViewport ? [...exact, ...clear].filter((box) => isScrollbarThumb(box, after)) : [];
  const isOfPage = (box: Rect): boolean => !thumbs.some((thumb) => contains(thumb, box));
  return (clear.some(isOfPage) ? clear : exact).filter(isOfPage);
}

/** A session's last picture of each kind of each address in each tab, encoded and in memory only, for `ifChanged`. */
export class LastPictures {
  /** The oldest comes first. */
  readonly #pictures = new Map<string, Picture>();

  /** Keeps the picture. With `ifChanged` it gives where it differs from the last like it, or all of it if there is none. */
  async keep(
    { tab, url }: { tab: number; url: string },
    order: ScreenshotOrder,
    picture: Picture,
  ): Promise<{ changed: Rect[]; warnings: string[] } | undefined> {
    const { save: _save, filename: _filename, ifChanged, ...kind } = order;
    // An address can be megabytes long.
    const key = hash('sha256', JSON.stringify([tab, url, kind]));
    const before = this.#pictures.get(key);
    this.#pictures.delete(key);
    this.#pictures.set(key, picture);
    let bytes = [...this.#pictures.values()].reduce((sum, kept) => sum + kept.bytes.length, 0);
    for (const [oldKey, old] of this.#pictures) {
      if (oldKey === key || (bytes <= MAX_BYTES && this.#pictures.size <= MAX_PICTURES)) break;
      bytes -= old.bytes.length;
      this.#pictures.delete(oldKey);
    }
    if (!ifChanged) return undefined;
    return { changed: await changesBetween(before, picture, !order.subject), warnings: before ? [] : [NO_EARLIER] };
  }
}
