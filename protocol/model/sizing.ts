import type { Size } from './geometry.ts';

/** What a picture for a model fits by default, and the height of a part in CSS pixels. */
export const DEFAULT_LONG_SIDE = 1600;

/** How large an image is to be. */
export interface Sizing {
  /** The pixels to start from. */
  basis: 'css' | 'device';
  maxLongSide: number;
  /** The format's limit. With a larger `maxLongSide` the picture is cut here. */
  maxSide: number;
}

/** Image pixels per device pixel, for a region of `size` device pixels. */
export function shrinkFor(size: Size, dpr: number, { basis, maxLongSide }: Sizing): number {
  return Math.min(basis === 'css' ? 1 / dpr : 1, maxLongSide / Math.max(size.width, size.height));
}

export function shrunk(size: Size, shrink: number): Size {
  return { width: Math.max(1, Math.round(size.width * shrink)), height: Math.max(1, Math.round(size.height * shrink)) };
}
