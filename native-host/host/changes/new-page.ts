// `changes` for a new page. A short page is told whole. A longer one leaves out what the tab's earlier pages had too, and
// then the later rows of its tables, so that the room goes to what is new.
import type { SnapshotRow } from './rows.ts';
import { linesThatCame, ROOM, sizeOfLines } from './wording.ts';

const SHORT_PAGE_CHARS = 1000;
const LEAST_KNOWN_ROWS = 3;
/** With its head. */
const TOLD_TABLE_ROWS = 4;
const MENU_BOX = /^(navigation|banner|contentinfo|toolbar|menubar|tablist|menu|combobox)\b/;
const MENU_PART = /^(link|button|clickable|form|group|list|heading)\b|^text "\P{L}"$/u;
const TEXT_FIELD = /^(textbox|searchbox)\b/;
const TABLE_ROW = /^row\b/;
/** With no name and one line in it, such a box says nothing. */
const WRAPPER = /^(cell|columnheader|rowheader|form|list|article)$/;

export interface EarlierPage {
  url: string;
  /** From `keysOf`. */
  keys: Set<string>;
}

const pairAt = (rows: SnapshotRow[], at: number): string => `${rows[at - 1]?.key}\n${rows[at]?.key}`;

/** Of each row, and of each row with the one before it. */
export const keysOf = (rows: SnapshotRow[]): Set<string> =>
  new Set(rows.flatMap(({ key }, at) => [key, pairAt(rows, at)]));

/** A row, with those that it stands in. */
interface Placed {
  row: SnapshotRow;
  pair: string;
  around: SnapshotRow[];
}

function placed(rows: SnapshotRow[]): Placed[] {
  let around: SnapshotRow[] = [];
  return rows.map((row, at) => {
    around = [...around.filter(({ depth }) => depth < row.depth), row];
    return { row, around, pair: pairAt(rows, at) };
  });
}

/** A list that has been filtered has only known rows, and which they are is the news. So their order must be known too. */
function isKnown({ row, around, pair }: Placed, url: string, earlier: EarlierPage[]): boolean {
  const isIn = (role: RegExp): boolean => around.some(({ words }) => role.test(words));
  if (isIn(MENU_BOX)) return earlier.some(({ keys }) => keys.has(row.key));
  if (isIn(TABLE_ROW) || TEXT_FIELD.test(row.words)) return false;
  return earlier.some((page) => page.keys.has(pair) && (page.url === url || MENU_PART.test(row.words)));
}

/** Puts one line in the place of each run of rows that `leavesOut` picks. */
function withRunsLeftOut(
  items: (Placed | string)[],
  leavesOut: (item: Placed) => boolean,
  lineFor: (run: Placed[]) => string | undefined,
): (Placed | string)[] {
  const kept: (Placed | string)[] = [];
  let run: Placed[] = [];
  for (const item of [...items, '']) {
    if (typeof item !== 'string' && leavesOut(item)) run.push(item);
    else {
      const line = run.length ? lineFor(run) : undefined;
      kept.push(...(line ? [line] : run), ...(item ? [item] : []));
      run = [];
    }
  }
  return kept;
}

function laterTableRows(all: Placed[]): Set<SnapshotRow> {
  const counts = new Map<SnapshotRow | undefined, number>();
  const later = new Set<SnapshotRow>();
  for (const { row, around } of all.filter((one) => TABLE_ROW.test(one.row.words))) {
    const count = (counts.get(around.at(-2)) ?? 0) + 1;
    counts.set(around.at(-2), count);
    if (count > TOLD_TABLE_ROWS) later.add(row);
  }
  // A table that lays out a page has fields, or further tables, in its rows.
  for (const { row, around } of all)
    if (TEXT_FIELD.test(row.words) || row.words.startsWith('table')) for (const outer of around) later.delete(outer);
  return later;
}

export function linesOfNewPage(rows: SnapshotRow[], url: string, earlier: EarlierPage[]): string[] {
  const whole = linesThatCame(rows);
  if (sizeOfLines(whole) <= SHORT_PAGE_CHARS) return whole;
  const lineOf = new Map(rows.map((row, at) => [row, whole[at] ?? '']));
  const linesOf = (items: (Placed | string)[]): string[] =>
    items.map((item) => (typeof item === 'string' ? item : (lineOf.get(item.row) ?? '')));
  const isWrapper = ({ row }: Placed, at: number): boolean =>
    WRAPPER.test(row.words) && (rows[at + 1]?.depth ?? 0) > row.depth && (rows[at + 2]?.depth ?? 0) <= row.depth;
  const all = placed(rows).filter((one, at) => !isWrapper(one, at));
  const known = new Set(all.filter((one) => isKnown(one, url, earlier)));
  const fresh = withRunsLeftOut(
    all,
    (one) => known.has(one) && known.size < all.length,
    ({ length }) => (length >= LEAST_KNOWN_ROWS ? `(${length} lines as before)` : undefined),
  );
  if (sizeOfLines(linesOf(fresh)) <= ROOM) return linesOf(fresh);
  const later = laterTableRows(all);
  return linesOf(
    withRunsLeftOut(
      fresh,
      ({ around }) => around.some((outer) => later.has(outer)),
      (run) => `(${run.filter(({ row }) => later.has(row)).length} more rows: page_snapshot has them)`,
    ),
  );
}
