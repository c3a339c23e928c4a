// Deleting, so that the bytes are gone from the database and from its journal. The frames go first, in steps that fit
// the room on the disk. The events then go in one transaction, so a deletion that fails or is killed can be repeated.
import * as z from 'zod';
import type { Deletion } from '../../protocol/calls/trail.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import type { Connection } from './connection.ts';
import { DiskFullError, read, write } from './database.ts';
import { replaceTrailFiles } from './replace-files.ts';
import { emptyJournalAfter, freePages, type Progress, removeInSteps } from './room.ts';
import { requireSession } from './sessions.ts';

/** Every table that holds a page's or an agent's text. */
const TEXT_TABLES = ['events', 'sessions', 'tallies'];

const framedRow = z.object({ id: z.int(), frameId: z.int() });
const triggerRow = z.object({ name: z.string(), sql: z.string() });

/** Takes the frames from events until about `pages` pages are freed. Gives the number of those events. */
function deleteFrames(db: Connection, selected: string, pages: number): number {
  // The newest frames tend to lie at the file's end, which can be cut off without moving any page.
  const framed = `SELECT id, frameId FROM events WHERE ${selected} AND frameId NOTNULL ORDER BY frameId DESC LIMIT :pages`;
  const enough = freePages(db) + pages;
  let count = 0;
  for (const { id, frameId } of db.rows(framedRow, framed, { pages })) {
    db.run("UPDATE events SET frameId = NULL, frameMissing = 'evicted' WHERE id = :id", { id });
    const unused = 'id = :frameId AND NOT EXISTS (SELECT 1 FROM events WHERE frameId = :frameId)';
    db.run(`DELETE FROM frames WHERE ${unused}`, { frameId });
    count++;
    if (freePages(db) >= enough) break;
  }
  return count;
}

function deleteEvents(db: Connection, selected: string): void {
  db.exec(`
    UPDATE events SET pairedTo = NULL WHERE pairedTo IN (SELECT id FROM events WHERE ${selected}) AND NOT (${selected});
    DELETE FROM events WHERE ${selected};
    DELETE FROM tallies WHERE events = 0;
    DELETE FROM sessions WHERE NOT EXISTS (SELECT 1 FROM events WHERE sessionId = sessions.id)`);
}

/**
 * `secure_delete` zeroes a row where it is now, but not the copies that SQLite left behind when it moved rows between
 * pages. VACUUM would drop those, at the price of writing every frame again, so only the text is written anew.
 */
function rewriteText(db: Connection): void {
  // SQLite clears a table's pages whole only if the table has no trigger.
  const triggers = db.rows(triggerRow, "SELECT name, sql FROM sqlite_schema WHERE type = 'trigger'");
  for (const { name } of triggers) db.exec(`DROP TRIGGER ${name}`);
  for (const table of TEXT_TABLES) {
    db.exec(`
      CREATE TEMP TABLE kept AS SELECT * FROM ${table};
      DELETE FROM ${table};
      INSERT INTO ${table} SELECT * FROM kept;
      DROP TABLE kept`);
  }
  for (const { sql } of triggers) db.exec(sql);
}

function deleteSelected(selected: string, frames: number, progress?: Progress): Promise<void> {
  let done = 0;
  return emptyJournalAfter(() =>
    removeInSteps((db, pages) => {
      if (!db.number(`SELECT 1 FROM events WHERE ${selected} LIMIT 1`)) return false;
      const deleted = deleteFrames(db, selected, pages);
      if (!deleted) {
        // On a nearly full disk a step would leave freed pages as they are, and these are used again at once.
        db.exec('PRAGMA secure_delete = ON');
        deleteEvents(db, selected);
        rewriteText(db);
      }
      done += deleted;
      progress?.(deleted ? Math.min(1, done / (frames + 1)) : 1);
      return true;
    }),
  );
}

/** SQL that holds for the events to delete. */
async function conditionOf(what: Deletion): Promise<string> {
  if ('all' in what) return 'TRUE';
  if ('session' in what) return `sessionId = ${(await requireSession(what.session)).id}`;
  const id = 'step' in what ? what.step : what.event;
  if (!(await read((db) => db.number('SELECT 1 FROM events WHERE id = :id', { id })))) {
    throw new TabshotError('INVALID_INPUT', `The trail has no event ${id}. See \`tabshot audit show SESSION\`.`);
  }
  return 'step' in what ? `(id = ${id} OR pairedTo = ${id})` : `id = ${id}`;
}

const countRow = z.object({ events: z.int(), frames: z.int(), last: z.int().nullable() });

/** Gives the number of events deleted. A frame stays for as long as another event shows the same. */
export async function erase(what: Deletion, progress?: Progress): Promise<number> {
  const condition = await conditionOf(what);
  const counting = `SELECT count(*) AS events, count(frameId) AS frames, max(id) AS last FROM events WHERE ${condition}`;
  let total: z.infer<typeof countRow> | undefined;
  try {
    total = await read((db) => db.rows(countRow, counting)[0]);
    if (!total) return 0;
    // What is recorded from now on stays.
    await deleteSelected(`${condition} AND id <= ${total.last ?? 0}`, total.frames, progress);
    return total.events;
  } catch (error) {
    if (!('all' in what && error instanceof DiskFullError)) throw error;
    const left = await replaceTrailFiles(progress);
    return total?.events ?? left;
  }
}

/** Removes the record of an action that was not sent after all. An action waits for this, so no text is rewritten. */
export async function withdrawEvent(id: number): Promise<void> {
  await write((db) => {
    deleteFrames(db, `id = ${id}`, 1);
    deleteEvents(db, `id = ${id}`);
  });
}
