import type { Rect, Size } from '../../../../protocol/model/geometry.ts';

export interface Changes {
  /** Boxes around what differs, in the after frame's pixels. */
  regions: Rect[];
  /** The share of pixels that differ, from 0 to 1. */
  share: number;
}

/** About this many cells span a frame. Changes in neighbouring cells are boxed together. */
const COLUMNS = 80;

/** The frame at the top left of a canvas of `size`, so frames of different sizes compare where they overlap. */
async function pixelsOf(url: string, { width, height }: Size): Promise<Uint32Array> {
  const bitmap = await createImageBitmap(await (await fetch(url)).blob());
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  if (!context) throw new Error('The browser has no canvas to compare frames on.');
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  return new Uint32Array(context.getImageData(0, 0, width, height).data.buffer);
}

/** Empties `cells`, which are numbered row by row, into boxes around those that touch. */
function boxes(cells: Set<number>, columns: number, side: number): Rect[] {
  const found: Rect[] = [];
  for (const first of cells) {
    cells.delete(first);
    const group = [first];
    for (const cell of group) {
      for (const row of [cell - columns, cell, cell + columns]) {
        group.push(...[row - 1, row, row + 1].filter((neighbour) => cells.delete(neighbour)));
      }
    }
    const [xs, ys] = [group.map((cell) => cell % columns), group.map((cell) => Math.floor(cell / columns))];
    const [x, y] = [Math.min(...xs), Math.min(...ys)];
    const [width, height] = [Math.max(...xs) + 1 - x, Math.max(...ys) + 1 - y];
    found.push({ x: x * side, y: y * side, width: width * side, height: height * side });
  }
  return found;
}

export async function findChanges(beforeUrl: string, afterUrl: string, size: Size): Promise<Changes> {
  const [before, after] = await Promise.all([pixelsOf(beforeUrl, size), pixelsOf(afterUrl, size)]);
  const side = Math.ceil(Math.max(size.width, size.height) / COLUMNS);
  // One column stays empty, so that the end of a row does not touch the start of the next.
  const columns = COLUMNS + 1;
  const cells = new Set<number>();
  let differing = 0;
  for (let pixel = 0; pixel < after.length; pixel++) {
    if (before[pixel] === after[pixel]) continue;
    differing++;
    cells.add(Math.floor(pixel / size.width / side) * columns + Math.floor((pixel % size.width) / side));
  }
  return { regions: boxes(cells, columns, side), share: differing / after.length };
}
