// The text of `changes`. When not all of it fits, what has come matters more than what has gone.
import { CHANGES_CHARS } from '../../../protocol/model/snapshot.ts';
import { shortened } from '../../../protocol/words/amounts.ts';
import type { RowRun } from './compare.ts';
import type { SnapshotRow } from './rows.ts';

/** Of a longer run of rows that have gone, only the first few are listed. */
const MAX_GONE_ROWS = 6;
const MAX_GONE_CHARS = 80;
const MAX_ROW_CHARS = 300;
const SHORT_PAGE_CHARS = 1000;
const LEAST_MENU_ROWS = 4;
const MENU_BOX = /^(navigation|banner|contentinfo|toolbar|menubar|tablist)\b/;
const MENU_PART = /^(link|button|clickable|menu|form|group|list)\b|^text "\P{L}"$/u;
/** Leaves room for the last line, which says that there is more. */
const ROOM = CHANGES_CHARS - 100;

export const sizeOfLines = (lines: string[]): number => lines.reduce((sum, line) => sum + line.length + 1, 0);

export function linesThatCame(rows: SnapshotRow[]): string[] {
  const least = rows.reduce((depth, row) => Math.min(depth, row.depth), Infinity);
  return rows.map(({ depth, text }) => `+ ${' '.repeat(depth - least)}${text}`);
}

function linesThatWent(rows: SnapshotRow[], most: number): string[] {
  const listed = rows
    .slice(0, rows.length > most ? most / 2 : most)
    .map(({ words }) => `- ${shortened(words, MAX_GONE_CHARS)}`);
  return rows.length > most ? [...listed, `- … ${rows.length - listed.length} more lines`] : listed;
}

export function linesOfChange(runs: RowRun[]): string[] {
  const linesWith = (mostGone: number): string[] =>
    runs.flatMap(({ kind, rows }) =>
      kind === 'came' ? linesThatCame(rows) : kind === 'went' ? linesThatWent(rows, mostGone) : [],
    );
  const all = linesWith(MAX_GONE_ROWS);
  if (sizeOfLines(all) <= ROOM) return all;
  const went = runs.flatMap(({ kind, rows }) => (kind === 'went' ? rows : []));
  return [
    ...linesThatWent(went, MAX_GONE_ROWS),
    ...runs.flatMap(({ kind, rows }) => (kind === 'came' ? linesThatCame(rows) : [])),
  ];
}

/** For each row, whether it is a part of a menu: in a box for menus, or a link or a button that is in no table. */
function inMenus(rows: SnapshotRow[]): boolean[] {
  const around: SnapshotRow[] = [];
  return rows.map((row) => {
    while ((around.at(-1)?.depth ?? -1) >= row.depth) around.pop();
    around.push(row);
    const isIn = (role: RegExp): boolean => around.some(({ words }) => role.test(words));
    return isIn(MENU_BOX) || (MENU_PART.test(row.words) && !isIn(/^row\b/));
  });
}

/** A long page is told without the menus that the tab's earlier pages had too. `earlier` has the keys of their rows. */
export function linesOfNewPage(rows: SnapshotRow[], earlier: Set<string>[]): string[] {
  const whole = linesThatCame(rows);
  if (sizeOfLines(whole) <= SHORT_PAGE_CHARS) return whole;
  const isKnown = inMenus(rows).map((isMenu, at) => isMenu && earlier.some((keys) => keys.has(rows[at]?.key ?? '')));
  const lines: string[] = [];
  for (let at = 0, end = 0; at < whole.length; at = end) {
    while (isKnown[end]) end++;
    if (end - at >= LEAST_MENU_ROWS) lines.push(`(${end - at} lines as before)`);
    else lines.push(...whole.slice(at, ++end));
  }
  return lines;
}

/** `goesOn` says that the lines are themselves only a start. */
export function fitted(all: string[], goesOn: boolean): string {
  const lines =
    sizeOfLines(all) > ROOM
      ? all.map((line) => (line.startsWith('+') && !line.includes('[ref=') ? shortened(line, MAX_ROW_CHARS) : line))
      : all;
  let room = ROOM;
  const kept = lines.filter((line) => {
    room -= line.length + 1;
    return room >= 0;
  });
  const isCut = goesOn || kept.length < lines.length || kept.some((line, at) => line !== all[at]);
  return [
    ...kept,
    ...(isCut ? ['… There is more. page_snapshot has it, and with `find` only the lines that you need.'] : []),
  ].join('\n');
}
