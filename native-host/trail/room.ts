// Giving room back to the disk. Deleting and evicting go in steps of one transaction each, and each step cuts the
// pages that it freed off the file. So recording goes on meanwhile, the journal stays small, and the time is in
// proportion to the size: SQLite searches its whole list of free pages for every page that it cuts off.
import * as z from 'zod';
import { sleep } from '../../protocol/rpc/waiting.ts';
import { diskSpace, MEGABYTE, RESERVE_BYTES, refillReserve, releaseReserve } from '../home/disk.ts';
import type { Connection } from './connection.ts';
import { inTurn, write } from './database.ts';

export const PAGE_BYTES = 4096;
export const STEP_PAGES = 1000;
const SMALLEST_STEP_PAGES = 8;
/** A list of free pages up to this long is quick to search. Deleting much text leaves a longer one, as did version 0.1.0. */
const SHORT_FREE_LIST = 20_000;
/** With less room than this, a step that overwrites a large frame might not fit into the journal. */
const LITTLE_ROOM_BYTES = 64 * MEGABYTE;
/** Longer than another process waits between its tries for the lock. */
const PAUSE_MS = 12;

export type Progress = (fraction: number) => void;

export const freePages = (db: Connection): number => db.number('PRAGMA freelist_count') ?? 0;
export const usedPages = (db: Connection): number => (db.number('PRAGMA page_count') ?? 0) - freePages(db);

/** The room that recording leaves on the disk. Events go on after frames have stopped, and never use the reserve. */
export function roomToLeave(): { frames: number; events: number } {
  const tenth = diskSpace().total / 10;
  return { frames: Math.min(Math.max(tenth, 2 * MEGABYTE), 32 * MEGABYTE), events: 1.1 * RESERVE_BYTES };
}

function shrink(db: Connection, pages: number): boolean {
  const free = freePages(db);
  if (free) db.rows(z.unknown(), `PRAGMA incremental_vacuum(${pages})`);
  return freePages(db) < free;
}

/** Cuts up to `pages` free pages off the file, unless that would be slow. Tells whether it cut any. */
export const shrinkIfQuick = (db: Connection, pages: number): boolean =>
  freePages(db) <= SHORT_FREE_LIST && shrink(db, pages);

/** Moves the journal into the database, and tells whether it could: another process may be reading. */
export const tryEmptyJournal = (db: Connection): boolean => !db.number('PRAGMA wal_checkpoint(TRUNCATE)');

/** The journal holds earlier versions of pages until it is emptied. */
export function emptyJournal(): Promise<void> {
  return inTurn((db) => {
    if (!tryEmptyJournal(db)) throw Object.assign(new Error('in use'), { code: 'SQLITE_BUSY' });
  });
}

/** One transaction that should change about `pages` pages. It tells whether it found anything to do. */
type Step = (db: Connection, pages: number) => boolean;

/** Repeats `step` until it has nothing to do, in steps that fit the room on the disk. */
async function inSteps(step: Step): Promise<void> {
  for (let more = true; more; await sleep(more ? PAUSE_MS : 0)) {
    const littleRoom = diskSpace().free < LITTLE_ROOM_BYTES;
    if (diskSpace().free < RESERVE_BYTES) await releaseReserve();
    if (littleRoom) await emptyJournal();
    const fitting = Math.floor(diskSpace().free / PAGE_BYTES / 8);
    more = await write((db) => {
      // FAST leaves whole free pages as they are. Shrinking the file then overwrites them or cuts them off.
      if (littleRoom) db.exec('PRAGMA secure_delete = FAST');
      try {
        return step(db, Math.min(Math.max(fitting, SMALLEST_STEP_PAGES), STEP_PAGES));
      } finally {
        db.exec('PRAGMA secure_delete = ON');
      }
    });
  }
}

/** Writing a nearly empty trail anew takes no time, however many free pages it has. */
function rebuildIfNearlyEmpty(db: Connection): void {
  const fitting = Math.min(diskSpace().free / PAGE_BYTES / 2, SHORT_FREE_LIST);
  if (freePages(db) > SHORT_FREE_LIST && usedPages(db) < fitting) db.exec('VACUUM');
}

/** Repeats `remove` until it has nothing to do, and leaves no free page in the file. */
export async function removeInSteps(remove: Step): Promise<void> {
  await inSteps((db, pages) => {
    if (shrinkIfQuick(db, pages)) return true;
    const removed = remove(db, pages);
    shrinkIfQuick(db, pages);
    return removed;
  });
  await inTurn(rebuildIfNearlyEmpty);
  await inSteps((db, pages) => shrink(db, Math.ceil(pages * Math.min(1, (10 * SHORT_FREE_LIST) / freePages(db)))));
}

/** Ends work in steps: empties the journal, and puts the reserve back if the work may have taken it. */
export async function emptyJournalAfter<T>(work: () => Promise<T>): Promise<T> {
  const mayTake = diskSpace().free < LITTLE_ROOM_BYTES;
  try {
    return await work();
  } finally {
    // A step that did not fit has filled the disk with its journal.
    await emptyJournal();
    if (mayTake) await refillReserve();
  }
}
