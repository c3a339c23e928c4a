// Deleting, so that the bytes are gone from the database and from its journal.
import * as z from 'zod';
import type { Deletion } from '../../protocol/calls/trail.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { diskSpace } from '../home/disk.ts';
import type { Connection } from './connection.ts';
import { DiskFullError, read, write } from './database.ts';
import { replaceTrailFiles } from './replace-files.ts';
import { emptyJournalAfter, freePages, inSteps, PAGE_BYTES, type Progress, removeInSteps } from './room.ts';
import { requireSession } from './sessions.ts';
import { wipeStrayCopies } from './stray-copies.ts';

/** For the progress only: a frame takes about as long to delete as this many events. */
const EVENTS_PER_FRAME = 100;

/** Which events go: SQL that holds for them, and its `:id`. */
interface Selection {
  condition: string;
  id: number;
}

const countRow = z.object({ events: z.int(), frames: z.int() });
type Count = z.infer<typeof countRow>;
const effortOf = ({ events, frames }: Count): number => events + EVENTS_PER_FRAME * frames;

const eventRow = z.object({ id: z.int(), sessionId: z.int(), frameId: z.int().nullable() });

/** Deletes events up to the id `upTo`, until about `pages` pages are freed. */
function deleteSome(db: Connection, { condition, id }: Selection, upTo: number, pages: number): Count {
  const sql = `SELECT id, sessionId, frameId FROM events WHERE ${condition} AND id <= :upTo ORDER BY id LIMIT :pages`;
  const enough = freePages(db) + pages;
  const sessions = new Set<number>();
  const deleted = { events: 0, frames: 0 };
  for (const { id: event, sessionId, frameId } of db.rows(eventRow, sql, { id, upTo, pages })) {
    deleted.events += db.run('DELETE FROM events WHERE id = :event', { event }).changes;
    db.run('UPDATE events SET pairedTo = NULL WHERE pairedTo = :event', { event });
    sessions.add(sessionId);
    if (frameId === null) continue;
    deleted.frames++;
    const unused = 'id = :frameId AND NOT EXISTS (SELECT 1 FROM events WHERE frameId = :frameId)';
    db.run(`DELETE FROM frames WHERE ${unused}`, { frameId });
    if (freePages(db) >= enough) break;
  }
  for (const id of sessions) {
    db.run('DELETE FROM tallies WHERE sessionId = :id AND events = 0', { id });
    db.run('DELETE FROM sessions WHERE id = :id AND NOT EXISTS (SELECT 1 FROM events WHERE sessionId = :id)', { id });
  }
  return deleted;
}

function deleteSelected(selection: Selection, upTo: number, effort: number, progress?: Progress): Promise<void> {
  let done = 0;
  return emptyJournalAfter(async () => {
    await removeInSteps((db, pages) => {
      const deleted = deleteSome(db, selection, upTo, pages);
      done += effortOf(deleted);
      if (deleted.events) progress?.(Math.min(1, done / effort));
      return deleted.events > 0;
    });
    // Each pass reads all the pages of text, so a pass changes as many as the disk has room for.
    await inSteps((db) => wipeStrayCopies(db, diskSpace().free / PAGE_BYTES / 2));
  });
}

async function selectionOf(what: Deletion): Promise<Selection> {
  if ('all' in what) return { condition: 'TRUE', id: 0 };
  if ('session' in what) return { condition: 'sessionId = :id', id: (await requireSession(what.session)).id };
  const id = 'step' in what ? what.step : what.event;
  if (!(await read((db) => db.number('SELECT 1 FROM events WHERE id = :id', { id })))) {
    throw new TabshotError('INVALID_INPUT', `The trail has no event ${id}. See \`tabshot audit show SESSION\`.`);
  }
  return { condition: 'step' in what ? '(id = :id OR pairedTo = :id)' : 'id = :id', id };
}

/** Gives the number of events deleted. A frame stays for as long as another event shows the same. */
export async function erase(what: Deletion, progress?: Progress): Promise<number> {
  const selection = await selectionOf(what);
  const counting = `SELECT count(*) AS events, count(frameId) AS frames FROM events WHERE ${selection.condition}`;
  let total: Count | undefined;
  try {
    // What is recorded from now on stays.
    const upTo = await read((db) => {
      [total] = db.rows(countRow, counting, { id: selection.id });
      return db.number('SELECT max(id) FROM events') ?? 0;
    });
    if (upTo === undefined || !total) return 0;
    await deleteSelected(selection, upTo, effortOf(total), progress);
    return total.events;
  } catch (error) {
    if (!('all' in what && error instanceof DiskFullError)) throw error;
    const left = await replaceTrailFiles(progress);
    return total?.events ?? left;
  }
}

/** Removes the record of an action that was not sent after all. An action waits for this, so nothing is wiped. */
export async function withdrawEvent(id: number): Promise<void> {
  await write((db) => deleteSome(db, { condition: 'id = :id', id }, id, 1));
}
