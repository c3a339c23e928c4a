import type { Line } from './outline.ts';

/** The most that `changes` has. */
export const CHANGES_CHARS = 3000;
/** A link's address is cut here. */
export const MAX_LINK_CHARS = 300;
/** A row with more lines than this is a part of the page's layout. */
const MAX_ROW_LINES = 25;

/** About how many characters the line takes in an answer. */
export const sizeOfLine = ({ depth, text, url = '' }: Line): number =>
  2 * depth + 3 + text.length + Math.min(url.length, MAX_LINK_CHARS);

export const QUOTED = /"(?:[^"\\]|\\.)*"/g;

/** The lines whose quoted words have `text`, each with the lines that it stands in, and with the rest of a table's row. */
export function linesWith<One extends Line>(lines: One[], text: string, isKept?: (line: One) => boolean): One[] {
  const fold = (words: string): string => words.normalize().replace(/\s+/g, ' ').toLowerCase();
  const wanted = fold(JSON.stringify(text.trim()).slice(1, -1));
  const kept = new Set<One>();
  const around: { line: One; at: number }[] = [];
  for (const [at, line] of lines.entries()) {
    while ((around.at(-1)?.line.depth ?? -1) >= line.depth) around.pop();
    around.push({ line, at });
    if (!isKept?.(line) && !fold(line.text.match(QUOTED)?.join('\0') ?? '').includes(wanted)) continue;
    for (const outer of around) kept.add(outer.line);
    // A row has no name, so only its cells say which it is.
    const row = around.findLast((outer) => /^row\b/.test(outer.line.text)) ?? { line, at };
    const below = lines.slice(row.at + 1, row.at + MAX_ROW_LINES + 2);
    const end = below.findIndex(({ depth }) => depth <= row.line.depth);
    if (end >= 0 || below.length <= MAX_ROW_LINES)
      for (const inner of end < 0 ? below : below.slice(0, end)) kept.add(inner);
  }
  return lines.filter((line) => kept.has(line));
}
