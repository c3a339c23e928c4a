import type { Sharp } from 'sharp';
import type { Rect, Size } from '../../../protocol/model/geometry.ts';
import type { Format, Picture } from '../../tools/picture.ts';
import type { Raster } from './raster.ts';

export type Pixels = Buffer | Raster;

async function open(pixels: Pixels): Promise<Sharp> {
  // Loaded on first use, which keeps a host that has taken no picture small.
  const { default: sharp } = await import('sharp');
  // No image is read twice, so a cache would only keep pixels in an idle host.
  sharp.cache(false);
  const raw = Buffer.isBuffer(pixels) ? undefined : pixels;
  return sharp(Buffer.isBuffer(pixels) ? pixels : pixels.data, {
    limitInputPixels: false,
    raw: raw && { width: raw.width, height: raw.height, channels: raw.channels },
  });
}

/** Mitchell's kernel rings less than the default, so an edge between flat colours stays clean. */
function resized(image: Sharp, { width, height }: Size): Sharp {
  return image.resize(width, height, { fit: 'fill', kernel: 'mitchell' });
}

/** Reads only the header. */
export async function inspect(bytes: Buffer): Promise<Size & { format: string }> {
  const { width, height, format } = await (await open(bytes)).metadata();
  return { width, height, format };
}

export async function toRaster(pixels: Pixels, size: Size, channels: 3 | 4, crop?: Rect): Promise<Raster> {
  const whole = await open(pixels);
  const cropped = crop ? whole.extract({ left: crop.x, top: crop.y, width: crop.width, height: crop.height }) : whole;
  const image = resized(cropped, size).toColourspace('srgb');
  const data = await (channels === 4 ? image.ensureAlpha() : image.removeAlpha()).raw().toBuffer();
  return { width: size.width, height: size.height, channels, data };
}

export async function encode(pixels: Pixels, size: Size, format: Format, quality: number): Promise<Picture> {
  const image = resized(await open(pixels), size);
  // Optimised Huffman tables would hold the whole image in memory to save a few percent.
  if (format === 'jpeg') image.flatten({ background: '#fff' }).jpeg({ quality, optimiseCoding: false });
  else if (format === 'webp') image.webp({ quality, lossless: quality === 100, effort: 2 });
  else image.png();
  return { bytes: await image.toBuffer(), format, width: size.width, height: size.height };
}
