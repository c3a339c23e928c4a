// Deleting, so that the bytes are gone from the database and from its journal.
import * as z from 'zod';
import type { Deletion } from '../../protocol/calls/trail.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { sleep } from '../../protocol/rpc/waiting.ts';
import type { Connection } from './connection.ts';
import { inTurn, read, write } from './database.ts';
import { requireSession } from './sessions.ts';
import { wipeStrayCopies } from './stray-copies.ts';

// Small transactions let recording go on meanwhile, and need little room on a full disk.
const EVENTS_AT_ONCE = 1000;
const FRAMES_AT_ONCE = 10;
/** Longer than another process waits between its tries for the lock. */
const PAUSE_MS = 12;

const doomedRow = z.object({ id: z.int(), sessionId: z.int(), frameId: z.int().nullable() });

function deleteSome(db: Connection, condition: string, params: { id: number; upTo: number }): number {
  const sql = `SELECT id, sessionId, frameId FROM events WHERE ${condition} AND id <= :upTo ORDER BY id LIMIT ${EVENTS_AT_ONCE}`;
  const sessions = new Set<number>();
  let [events, frames] = [0, 0];
  for (const { id, sessionId, frameId } of db.rows(doomedRow, sql, params)) {
    events += db.run('DELETE FROM events WHERE id = :id', { id }).changes;
    db.run('UPDATE events SET pairedTo = NULL WHERE pairedTo = :id', { id });
    sessions.add(sessionId);
    if (frameId === null) continue;
    const unused = 'id = :frameId AND NOT EXISTS (SELECT 1 FROM events WHERE frameId = :frameId)';
    frames += db.run(`DELETE FROM frames WHERE ${unused}`, { frameId }).changes;
    if (frames >= FRAMES_AT_ONCE) break;
  }
  for (const id of sessions) {
    db.run('DELETE FROM tallies WHERE sessionId = :id AND events = 0', { id });
    db.run('DELETE FROM sessions WHERE id = :id AND NOT EXISTS (SELECT 1 FROM events WHERE sessionId = :id)', { id });
  }
  return events;
}

/** The journal holds earlier versions of pages until it is emptied, which no other process may be in the way of. */
function emptyJournal(db: Connection): void {
  if (db.number('PRAGMA wal_checkpoint(TRUNCATE)')) throw Object.assign(new Error('in use'), { code: 'SQLITE_BUSY' });
}

/** Repeats `work`, each time in a transaction of its own, until it returns 0. Gives the sum. */
async function untilDone(work: (db: Connection) => number): Promise<number> {
  for (let sum = 0; ; await sleep(PAUSE_MS)) {
    const done = await write(work);
    if (!done) return sum;
    sum += done;
  }
}

function shrink(db: Connection): number {
  const free = db.number('PRAGMA freelist_count') ?? 0;
  db.rows(z.unknown(), 'PRAGMA incremental_vacuum(1000)');
  return free - (db.number('PRAGMA freelist_count') ?? 0);
}

async function scopeOf(what: Deletion): Promise<{ condition: string; id: number }> {
  if ('all' in what) return { condition: 'TRUE', id: 0 };
  if ('session' in what) return { condition: 'sessionId = :id', id: (await requireSession(what.session)).id };
  const id = 'step' in what ? what.step : what.event;
  if (!(await read((db) => db.number('SELECT 1 FROM events WHERE id = :id', { id })))) {
    throw new TabshotError('INVALID_INPUT', `The trail has no event ${id}. See \`tabshot audit show SESSION\`.`);
  }
  return { condition: 'step' in what ? '(id = :id OR pairedTo = :id)' : 'id = :id', id };
}

/** Gives the number of events deleted. A frame stays for as long as another event shows the same. */
export async function erase(what: Deletion): Promise<number> {
  const { condition, id } = await scopeOf(what);
  // What is recorded from now on stays.
  const upTo = await read((db) => db.number('SELECT max(id) FROM events') ?? 0);
  if (upTo === undefined) return 0;
  // On a full disk, the journal can then be written over from its start instead of growing.
  await inTurn((db) => db.number('PRAGMA wal_checkpoint(PASSIVE)'));
  const deleted = await untilDone((db) => deleteSome(db, condition, { id, upTo }));
  await write(wipeStrayCopies);
  await untilDone(shrink);
  await inTurn(emptyJournal);
  return deleted;
}
