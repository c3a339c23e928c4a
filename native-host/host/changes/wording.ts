// The text of `changes`. When not all of it fits, what has come matters more than what has gone.
import { CHANGES_CHARS } from '../../../protocol/model/snapshot.ts';
import { shortened } from '../../../protocol/words/amounts.ts';
import type { RowRun } from './compare.ts';
import type { SnapshotRow } from './rows.ts';

/** Of a longer run of rows that have gone, only the first few are listed. */
const MAX_GONE_ROWS = 6;
const MAX_GONE_CHARS = 80;
const MAX_ROW_CHARS = 300;
/** Leaves room for the last line, which says that there is more. */
export const ROOM = CHANGES_CHARS - 100;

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
