// From a page's lines to page_snapshot's answer. The page is read anew for each part, so no part is ever stale.
import { keepAsNewest } from '../../protocol/model/newest.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import type { SnapshotAnswer, SnapshotOrder } from '../tools/context.ts';
import type { CallInTab } from './admitted-call.ts';
import { textWithAddress } from './changes/rows.ts';
import { lineOfAnnouncement } from './changes/tab-memory.ts';
import { pageWasRead } from './reads.ts';

/** A whole answer has at most this many bytes. Some clients cut the middle out of a longer one. */
const PART_BYTES = 32_000;
/** For the answer's own words, such as the line that tells of the next part. */
const SPARE_BYTES = 700;
/** A page is read this much further than a part needs, to count its parts. A search reads all of it, for longer. */
const AHEAD = { aheadChars: 24 * PART_BYTES, aheadMs: 1500 };
const AHEAD_TO_FIND = { aheadChars: 50_000_000, aheadMs: 20_000 };
/** A place in a snapshot is known by this many rows. */
const MARK_ROWS = 3;
const MAX_MARKS = 200;

const MORE_BY_SCROLLING =
  'A list or grid renders only some of its rows, and more come by scrolling. Give page_scroll its last row as the target, then take another snapshot.';

const NOT_ALL_SEARCHED = 'The page is too large to search to its end. Give a `target` to search a part of it.';

const bytesAsSent = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/** The index of the first row of each part from `start` on. */
function startsFrom(rows: string[], start: number, room: number): number[] {
  const starts = [start];
  for (let at = start, size = 0; at < rows.length; at++) {
    const length = bytesAsSent(rows[at]);
    if (size > 0 && size + length > room) {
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
    keepAsNewest(this.#marks, key, { at, rows: rows.slice(at, at + MARK_ROWS) }, MAX_MARKS);
  }

  find(key: string, rows: string[]): number | undefined {
    const mark = this.#marks.get(key);
    if (!mark) return undefined;
    const places = [...rows.keys()].filter((at) => mark.rows.every((row, below) => row === rows[at + below]));
    return places.sort((a, b) => Math.abs(a - mark.at) - Math.abs(b - mark.at))[0];
  }
}

export async function takeSnapshot(
  { target, part = 1, find, values }: SnapshotOrder,
  call: CallInTab,
): Promise<SnapshotAnswer> {
  const { extension, scope, signal, session } = call;
  const order = { find, values, chars: (part + 2) * PART_BYTES, ...(find ? AHEAD_TO_FIND : AHEAD) };
  const snapshot = await extension.snapshot({ ...scope, target, order }, { signal });
  const { lines, isWhole, page } = snapshot;
  const read = await pageWasRead(call.call.name, page, call);
  if (!target && !find) session.memories?.of(scope.tab).noteSnapshot(snapshot);
  const warnings = [...snapshot.warnings, ...read.warnings, ...(find && !isWhole ? [NOT_ALL_SEARCHED] : [])];
  const announced = snapshot.announcements
    .filter(({ hasGone }) => hasGone)
    .map((one) => `- ${lineOfAnnouncement(one)}`);
  const room = PART_BYTES - SPARE_BYTES - Math.min(PART_BYTES / 2, bytesAsSent([read, warnings, announced]));

  const rows = lines.map((line) => `${'  '.repeat(line.depth)}- ${textWithAddress(line, page.url)}`);
  const keyOf = (number: number): string => JSON.stringify([scope.tab, page.url, target, find, values, number]);
  const plain = startsFrom(rows, 0, room);
  const start = session.partMarks?.find(keyOf(part), rows) ?? plain[part - 1];
  if (start === undefined) {
    const count = `${plain.length} ${plain.length === 1 ? 'part' : 'parts'}`;
    throw new TabshotError('INVALID_INPUT', `There is no part ${part}: the snapshot has ${count}.`);
  }
  const [, ...later] = startsFrom(rows, start, room);
  const [end] = later;
  if (end !== undefined) session.partMarks?.note(keyOf(part + 1), rows, end);
  const parts = part + later.length;
  const next = `… This is part ${part} of ${isWhole ? '' : 'at least '}${parts}. Ask for part ${part + 1} to read on.`;
  const scrolls = lines.slice(start, end).some(({ isScrollNote }) => isScrollNote);
  return {
    ...read,
    tree: [...announced, ...rows.slice(start, end), ...(end === undefined ? [] : [next])].join('\n'),
    truncated: end !== undefined || scrolls,
    parts: parts > 1 ? parts : undefined,
    warnings: scrolls ? [...warnings, MORE_BY_SCROLLING] : warnings,
  };
}
