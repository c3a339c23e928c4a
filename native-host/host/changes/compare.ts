// Which rows have come and gone between two snapshots. A row that has moved has done both.
import { diffArrays } from 'diff';
import type { SnapshotRow } from './rows.ts';

/** The time of a comparison grows with the square of this. Past it, all rows count as moved. */
const MAX_MOVES = 600;

export interface RowRun {
  kind: 'came' | 'went' | 'stayed';
  rows: SnapshotRow[];
}

/** The rows of both lists that the other list has in their place. */
function stayingRows(before: SnapshotRow[], now: SnapshotRow[]): Set<SnapshotRow> {
  // Most changes are rows that the other list lacks altogether, and those need no search.
  const inBoth = (rows: SnapshotRow[], others: SnapshotRow[]): SnapshotRow[] => {
    const keys = new Set(others.map(({ key }) => key));
    return rows.filter(({ key }) => keys.has(key));
  };
  const [old, fresh] = [inBoth(before, now), inBoth(now, before)];
  const keysOf = (rows: SnapshotRow[]): string[] => rows.map(({ key }) => key);
  const maxEditLength = MAX_MOVES + Math.min(MAX_MOVES, Math.abs(old.length - fresh.length));
  const staying = new Set<SnapshotRow>();
  for (const { added, removed, count } of diffArrays(keysOf(old), keysOf(fresh), { maxEditLength }) ?? []) {
    const taken = [...(added ? [] : old.splice(0, count)), ...(removed ? [] : fresh.splice(0, count))];
    if (!added && !removed) for (const row of taken) staying.add(row);
  }
  return staying;
}

/**
 * Where rows read alike, as each Delete button of a table does, the text cannot tell which is the odd one. Its ref
 * can. So a row that counts as changed though its ref is in both lists swaps with a twin whose ref is not.
 */
function blameByRef(rows: SnapshotRow[], others: SnapshotRow[], staying: Set<SnapshotRow>): void {
  const known = new Set(others.map(({ key, ref }) => `${ref} ${key}`));
  const isKnown = ({ key, ref }: SnapshotRow): boolean => known.has(`${ref} ${key}`);
  const unknown = rows.filter((row) => row.ref && staying.has(row) && !isKnown(row));
  const twins = new Map<string, SnapshotRow[]>(unknown.map(({ key }) => [key, []]));
  for (const row of unknown) twins.get(row.key)?.push(row);
  for (const row of rows.filter((one) => one.ref && !staying.has(one) && isKnown(one))) {
    const twin = twins.get(row.key)?.shift();
    if (twin && staying.delete(twin)) staying.add(row);
  }
}

export function compareRows(before: SnapshotRow[], now: SnapshotRow[]): RowRun[] {
  const staying = stayingRows(before, now);
  blameByRef(now, before, staying);
  blameByRef(before, now, staying);
  const runs: RowRun[] = [];
  const add = (kind: RowRun['kind'], row: SnapshotRow): void => {
    const last = runs.at(-1);
    if (last?.kind === kind) last.rows.push(row);
    else runs.push({ kind, rows: [row] });
  };
  let at = 0;
  const addGone = (): void => {
    for (let row = before[at]; row && !staying.has(row); row = before[++at]) add('went', row);
  };
  for (const row of now) {
    addGone();
    add(staying.has(row) ? 'stayed' : 'came', row);
    if (staying.has(row)) at++;
  }
  addGone();
  return runs;
}
