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
