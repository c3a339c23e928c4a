// Test pages are stacks of flat colour, so a picture can be checked row by row without a reference image.
import { near } from '../rig/pixels.ts';

export const WHITE = [255, 255, 255];
export const RED = [255, 0, 0];
export const BLUE = [0, 0, 255];
export const PINK = [255, 0, 200];
export const LIME = [120, 255, 0];

export const rgb = (colour) => `rgb(${colour})`;

/** Neighbours differ clearly, and none is near a named colour. */
export const tone = (i) => [40 + ((i * 67) % 170), 40 + ((i * 41 + 60) % 170), 40 + ((i * 103 + 120) % 170)];

/** `count` stripes of `[colour, height]`. */
export const tones = (count, height = 100, first = 0) =>
  Array.from({ length: count }, (_, i) => [tone(first + i), height]);

export const stack = (stripes) =>
  stripes.map(([colour, height]) => `<div style="height:${height}px;background:${rgb(colour)}"></div>`).join('');

export const html = (body, css = '', rootAttributes = '') =>
  `<!doctype html><html ${rootAttributes}><title>Test page</title><style>body{margin:0}${css}</style><body>${body}`;

export const flat = (colour) => html('', `html{background:${rgb(colour)}}`);

export const swatch = (colour, width = 1, height = 1) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 1 1" preserveAspectRatio="none"><path d="M0 0h1v1H0z" fill="${rgb(colour)}"/></svg>`;

export const heightOf = (stripes) => stripes.reduce((sum, [, height]) => sum + height, 0);

/** The first row at CSS column `x` that is not as `stripes` say, described; undefined if there is none. */
export function wrongRow(image, x, stripes, scale = 1, margin = scale % 1 ? 1 : 0) {
  let top = 0;
  for (const [colour, height] of stripes) {
    const end = Math.min(image.height, Math.round((top + height) * scale) - margin);
    for (let y = Math.round(top * scale) + margin; y < end; y++) {
      const seen = image.at(x * scale, y);
      if (!near(seen, colour)) return `column ${x}, row ${y / scale}: ${seen} and not ${colour}`;
    }
    top += height;
  }
}

/** How many CSS pixels of column `x` have the colour. */
export function rowsOf(image, x, colour, scale = 1) {
  return (
    Array.from({ length: image.height }, (_, y) => image.at(x * scale, y)).filter((seen) => near(seen, colour)).length /
    scale
  );
}
