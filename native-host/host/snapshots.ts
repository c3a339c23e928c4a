// From a page's lines to page_snapshot's answer. The page is read anew for each part, so no part is ever stale.
import type { PageName } from '../../protocol/calls/act.ts';
import { type Line, MAX_LINK_CHARS, PART_CHARS, READ_AHEAD_CHARS } from '../../protocol/model/snapshot.ts';
import type { Target } from '../../protocol/model/target.ts';
import { redactAddress } from '../../protocol/redact/redactor.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import type { SnapshotAnswer, TabCall } from '../tools/context.ts';

/** Leaves room for the line that tells of the next part. */
const ROWS_CHARS = PART_CHARS - 100;
/** A place in a snapshot is known by this many rows. */
const MARK_ROWS = 3;
const MAX_MARKS = 200;

const MORE_BY_SCROLLING =
  'A list or grid renders only some of its rows, and more come by scrolling. Give page_scroll its last row as the target, then take another snapshot.';

function rowOf({ depth, text, url }: Line, page: PageName): string {
  const link = url && redactAddress(url, page.url);
  const address = link && link.length > MAX_LINK_CHARS ? `${link.slice(0, MAX_LINK_CHARS)}…` : link;
  return `${'  '.repeat(depth)}- ${text}${address ? ` [url=${address}]` : ''}`;
}

/** The index of the first row of each part from `start` on. */
function startsFrom(rows: string[], start: number): number[] {
  const starts = [start];
  for (let at = start, size = 0; at < rows.length; at++) {
    const length = (rows[at]?.length ?? 0) + 1;
    if (size > 0 && size + length > ROWS_CHARS) {
      starts.push(at);
      size = 0;
    }
    size += length;
  }
  return starts;
}

/**
 * Where a session's parts ended. The next part starts at that very row, wherever it is by then, so a page that grows
 * or shrinks above it between two calls loses and repeats nothing.
 */
export class PartMarks {
  /** The oldest comes first. */
  readonly #marks = new Map<string, { at: number; rows: string[] }>();

  note(key: string, rows: string[], at: number): void {
    this.#marks.delete(key);
    this.#marks.set(key, { at, rows: rows.slice(at, at + MARK_ROWS) });
    const [oldest] = this.#marks.keys();
    if (oldest && this.#marks.size > MAX_MARKS) this.#marks.delete(oldest);
  }

  find(key: string, rows: string[]): number | undefined {
    const mark = this.#marks.get(key);
    if (!mark) return undefined;
    const places = [...rows.keys()].filter((at) => mark.rows.every((row, below) => row === rows[at + below]));
    return places.sort((a, b) => Math.abs(a - mark.at) - Math.abs(b - mark.at))[0];
  }
}

export async function takeSnapshot(
  { extension, scope, signal }: TabCall,
  { target, part = 1 }: { target?: Target; part?: number },
  marks: PartMarks | undefined,
): Promise<Omit<SnapshotAnswer, keyof PageName> & { page: PageName }> {
  const request = { ...scope, target, maxChars: (part + 1) * PART_CHARS + READ_AHEAD_CHARS };
  const { lines, isWhole, page, warnings } = await extension.snapshot(request, { signal });
  const rows = lines.map((line) => rowOf(line, page));
  const keyOf = (number: number): string => JSON.stringify([scope.tab, page.url, target, number]);
  const plain = startsFrom(rows, 0);
  const start = marks?.find(keyOf(part), rows) ?? plain[part - 1];
  if (start === undefined) {
    const count = `${plain.length} ${plain.length === 1 ? 'part' : 'parts'}`;
    throw new TabshotError('INVALID_INPUT', `There is no part ${part}: the snapshot has ${count}.`);
  }
  const [, ...later] = startsFrom(rows, start);
  const [end] = later;
  if (end !== undefined) marks?.note(keyOf(part + 1), rows, end);
  const parts = part + later.length;
  const next = `… This is part ${part} of ${isWhole ? '' : 'at least '}${parts}. Ask for part ${part + 1} to read on.`;
  const scrolls = lines.slice(start, end).some(({ isScrollNote }) => isScrollNote);
  return {
    page,
    tree: [...rows.slice(start, end), ...(end === undefined ? [] : [next])].join('\n'),
    truncated: end !== undefined || scrolls,
    parts: parts > 1 ? parts : undefined,
    warnings: scrolls ? [...warnings, MORE_BY_SCROLLING] : warnings,
  };
}
