import type { Size } from '../../../protocol/model/geometry.ts';
import { shrunk } from '../../../protocol/model/sizing.ts';
import type { Picture } from '../../tools/picture.ts';
import { type Bands, encode, toRaster } from './codec.ts';
import type { Raster } from './raster.ts';

/** One image over either limit is refused by model APIs for the rest of a conversation. */
const MAX_INLINE_BYTES = 700_000;
const MAX_INLINE_SIDE = 2000;

const QUALITIES = [80, 60, 40];

export const inlineShrink = ({ width, height }: Size): number => Math.min(1, MAX_INLINE_SIDE / Math.max(width, height));

/** The pixels for the copy of a picture that is too large for a model. They can be made while the picture is encoded. */
export async function inlinePixels(canvas: Raster | Bands): Promise<Raster | undefined> {
  const shrink = inlineShrink(canvas);
  return shrink < 1 ? toRaster(canvas, shrunk(canvas, shrink), canvas.channels) : undefined;
}

/** The picture itself if a model accepts it, else a copy that it does: quality gives way first, then size. */
export async function fitInline(
  picture: Picture,
  quality: number,
  transparent: boolean,
  pixels?: Raster,
): Promise<Picture> {
  const shrink = inlineShrink(picture);
  if (shrink === 1 && picture.bytes.length <= MAX_INLINE_BYTES) return picture;

  const raster = pixels ?? (await toRaster(picture.bytes, shrunk(picture, shrink), transparent ? 4 : 3));
  const lossy = transparent || picture.format === 'webp' ? 'webp' : 'jpeg';
  let copy = shrink === 1 ? picture : await encode(raster, raster, picture.format, quality);
  for (const lower of QUALITIES.filter((step) => picture.format === 'png' || step < quality)) {
    if (copy.bytes.length > MAX_INLINE_BYTES) copy = await encode(raster, raster, lossy, lower);
  }
  while (copy.bytes.length > MAX_INLINE_BYTES) {
    const smaller = shrunk(copy, 0.95 * Math.sqrt(MAX_INLINE_BYTES / copy.bytes.length));
    copy = await encode(raster, smaller, lossy, Math.min(quality, ...QUALITIES));
  }
  return copy;
}
