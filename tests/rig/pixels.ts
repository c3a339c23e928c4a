import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';

export const near = (a, b, tolerance = 10) => a.every((value, i) => Math.abs(value - b[i]) <= tolerance);

/** Decodes bytes or a file. `at` gives [r, g, b]. */
export async function decode(source) {
  const { format } = await sharp(source, { limitInputPixels: false }).metadata();
  const { data, info } = await sharp(source, { limitInputPixels: false })
    .toColourspace('srgb')
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  const { width, height } = info;
  const offset = (x, y) => (Math.floor(y) * width + Math.floor(x)) * 4;
  return {
    format,
    width,
    height,
    at: (x, y) => [...data.subarray(offset(x, y), offset(x, y) + 3)],
    alphaAt: (x, y) => data[offset(x, y) + 3],
    /** How many pixels have the colour. */
    count([r, g, b], tolerance = 10) {
      let count = 0;
      for (let i = 0; i < data.length; i += 4) {
        if (
          Math.abs(data[i] - r) <= tolerance &&
          Math.abs(data[i + 1] - g) <= tolerance &&
          Math.abs(data[i + 2] - b) <= tolerance
        )
          count++;
      }
      return count;
    },
  };
}

/** Nothing for two pictures of the same bytes. Otherwise it says where they differ, and saves both and a map of that. */
export async function difference(first, second) {
  if (first.equals(second)) return undefined;
  const [a, b] = await Promise.all([decode(first), decode(second)]);
  const { width, height, format } = a;
  const folder = await mkdtemp(join(tmpdir(), 'tabshot-difference-'));
  await Promise.all([first, second].map((bytes, i) => writeFile(join(folder, `${i + 1}.${format}`), bytes)));
  if (width !== b.width || height !== b.height) return `${width}x${height} and ${b.width}x${b.height}: see ${folder}`;
  const map = Buffer.alloc(width * height);
  let [count, most, left, top, right, bottom] = [0, 0, width, height, 0, 0];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const other = b.at(x, y);
      const by = Math.max(...a.at(x, y).map((value, i) => Math.abs(value - other[i])));
      if (by === 0) continue;
      map[y * width + x] = 255;
      [count, most] = [count + 1, Math.max(most, by)];
      [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), y];
    }
  }
  if (count === 0) return `The same colours in other bytes: see ${folder}`;
  await sharp(map, { raw: { width, height, channels: 1 } }).toFile(join(folder, 'difference.png'));
  return `${count} pixels from ${left},${top} to ${right},${bottom} differ by up to ${most}: see ${folder}`;
}
