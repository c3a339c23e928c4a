// A code or a number that a person types into a row of boxes, beginning with one of them.
import { namer } from '../dom/naming.ts';
import { isSensitive } from '../sensitive/sensitive-fields.ts';
import { boxesWith } from '../sensitive/split-fields.ts';

/** The field and the boxes of its row that follow it. */
export function boxesFrom(field: Element): HTMLInputElement[] {
  if (!(field instanceof HTMLInputElement)) return [];
  const boxes = boxesWith(field, namer(), (box) => isSensitive(box) === isSensitive(field));
  return boxes.slice(boxes.indexOf(field));
}

/** Cuts a text into parts of these sizes. Undefined when some of it is left over. */
export function shareOut(text: string, sizes: number[]): string[] | undefined {
  let rest = text;
  const parts = sizes.map((size) => {
    const part = rest.slice(0, Math.max(0, size));
    rest = rest.slice(part.length);
    return part;
  });
  return rest ? undefined : parts;
}

/** Each box's part of a text that is too long for the first. Undefined for any other text, and one that does not fill the row. */
export function partsForBoxes(field: Element, text: string): string[] | undefined {
  if (!(field instanceof HTMLInputElement) || field.maxLength < 1 || text.length <= field.maxLength) return undefined;
  const sizes = boxesFrom(field).map(({ maxLength }) => maxLength);
  const parts = shareOut(text.replace(/[\s-]/g, ''), sizes);
  return parts && parts.length > 1 && !parts.includes('') ? parts : undefined;
}
