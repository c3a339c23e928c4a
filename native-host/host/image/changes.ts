// Where two pictures of one size differ, as a few boxes.
import { between, type Rect, union } from '../../../protocol/model/geometry.ts';
import type { Raster } from './raster.ts';

/** Changes in neighbouring cells of this size make one box. The cells grow until there are few enough boxes. */
const CELL = 16;
const MAX_BOXES = 20;

/** The changed pixels' box in each cell that has any, by "column,row". */
type Cells = Map<string, Rect>;

function add(cells: Cells, size: number, box: Rect): void {
  const key = `${Math.floor(box.x / size)},${Math.floor(box.y / size)}`;
  cells.set(key, union(cells.get(key) ?? box, box));
}

function changedCells(before: Raster, after: Raster, tolerance: number): Cells {
  const { width, height, channels } = after;
  const cells: Cells = new Map();
  const differs = (at: number): boolean => Math.abs((before.data[at] ?? 0) - (after.data[at] ?? 0)) > tolerance;
  for (let y = 0; y < height; y++) {
    const row = y * width * channels;
    if (before.data.compare(after.data, row, row + width * channels, row, row + width * channels) === 0) continue;
    for (let left = 0; left < width; left += CELL) {
      let first = row + left * channels;
      let last = row + Math.min(width, left + CELL) * channels - 1;
      while (first <= last && !differs(first)) first++;
      while (first <= last && !differs(last)) last--;
      if (first > last) continue;
      const [from = 0, to = 0] = [first, last].map((at) => Math.floor((at - row) / channels));
      add(cells, CELL, between(from, y, to + 1, y + 1));
    }
  }
  return cells;
}

/** One box for each group of cells that touch. */
function joined(cells: Cells): Rect[] {
  const left = new Map(cells);
  const boxes: Rect[] = [];
  for (const [start, first] of left) {
    let box = first;
    const group = [start];
    left.delete(start);
    for (const key of group) {
      const [column = 0, row = 0] = key.split(',').map(Number);
      for (const near of [-1, 0, 1].flatMap((dx) => [-1, 0, 1].map((dy) => `${column + dx},${row + dy}`))) {
        const other = left.get(near);
        if (!other) continue;
        box = union(box, other);
        left.delete(near);
        group.push(near);
      }
    }
    boxes.push(box);
  }
  return boxes;
}

/** A channel counts as changed when it differs by more than `tolerance`. */
export function changedBoxes(before: Raster, after: Raster, tolerance: number): Rect[] {
  const fine = changedCells(before, after, tolerance);
  let boxes = joined(fine);
  for (let size = 2 * CELL; boxes.length > MAX_BOXES; size *= 2) {
    const coarse: Cells = new Map();
    for (const box of fine.values()) add(coarse, size, box);
    boxes = joined(coarse);
  }
  return boxes;
}
