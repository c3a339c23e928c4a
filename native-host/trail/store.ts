// How the recorder writes to the trail. Calls take effect in the order in which they are made, and what has
// resolved survives the host's death. A call that cannot be stored rejects with AUDIT_UNAVAILABLE.

import { Mutex } from 'async-mutex';
import * as z from 'zod';
import { type EventType, eventTypeSchema, type FrameMissing, type TrailSession } from '../../protocol/model/trail.ts';
import { parseInput } from '../../protocol/rpc/contract.ts';
import { ignoring } from '../../protocol/rpc/debug-log.ts';
import { failureOf, hasCode } from '../../protocol/rpc/errors.ts';
import { readConfig } from '../home/config.ts';
import { diskSpace, fileBytes, MEGABYTE } from '../home/disk.ts';
import { log } from '../home/log.ts';
import type { Connection } from './connection.ts';
import { blackedOut, bounded, type Content, contentSchema, siteOf, wordsOf } from './content.ts';
import { DiskFullError, inTurn, journalPath, write } from './database.ts';
import { keepFrame } from './frames.ts';
import { evictFrames, type Limits } from './limits.ts';
import { listIfLive } from './live-sessions.ts';
import { PAGE_BYTES, roomToLeave, STEP_PAGES, shrinkIfQuick, tryEmptyJournal } from './room.ts';

export interface NewEvent extends z.input<typeof contentSchema> {
  eventType: EventType;
  /** Milliseconds since the epoch; now when left out. The trail's order is that of the calls. */
  at?: number;
}

/** A PNG, or why there is none. */
export type Frame = Buffer | FrameMissing;

/** What a frame that is still to come reads as, and goes on reading as if the host dies first. */
const NEVER_CAME: FrameMissing = 'TIMEOUT';

const writes = new Mutex();

/** Recording never takes the last of the disk, which the user's other programs and deleting need. */
function requireRoom(bytes: number): void {
  if (diskSpace().free < bytes) throw new DiskFullError();
}

/** SQLite lets the journal reach some megabytes, which is too much beside a small limit or on a nearly full disk. */
async function keepJournalSmall(maxMegabytes = Infinity): Promise<void> {
  if (fileBytes(journalPath()) <= Math.min((maxMegabytes * MEGABYTE) / 10, diskSpace().free / 1000)) return;
  // The record is stored by now, so a failure here must not be reported as the record's.
  await inTurn(tryEmptyJournal).catch((error) => log(`the journal was not emptied: ${failureOf(error).code}`));
}

/** Writes `frame` through `work`. When there is no room for the image, the event is still kept and says so. */
function writeWith<F extends Frame | 'due' | undefined, T>(
  frame: F,
  work: (db: Connection, frame: F | FrameMissing) => T,
): Promise<T> {
  const writeOnce = (kept: F | FrameMissing, limits?: Limits): Promise<T> =>
    write((db) => {
      // A frame is in the journal before it is in the database.
      if (Buffer.isBuffer(kept)) requireRoom(roomToLeave().frames + 2 * kept.length);
      const result = work(db, kept);
      if (!limits || !Buffer.isBuffer(kept)) return result;
      // A larger surplus, as after a limit was lowered, is left to the upkeep, so that it holds up no click.
      const pages = STEP_PAGES + Math.ceil(kept.length / PAGE_BYTES);
      if (evictFrames(db, limits, pages)) shrinkIfQuick(db, pages);
      return result;
    });
  return writes.runExclusive(async () => {
    // No frame is evicted on a guess while the config is broken.
    const config = Buffer.isBuffer(frame)
      ? await readConfig().catch(ignoring('every tool call reports a broken config'))
      : undefined;
    const result = await writeOnce(frame, config?.audit).catch((error) => {
      if (!Buffer.isBuffer(frame) || !hasCode(error, 'AUDIT_UNAVAILABLE')) throw error;
      return writeOnce('AUDIT_UNAVAILABLE');
    });
    await keepJournalSmall(config?.audit.maxMegabytes);
    return result;
  });
}

const stored = (type: EventType, content: Content): { words: string; content: string } => ({
  words: wordsOf(type, content),
  content: JSON.stringify(content),
});

/** Lists the session if it is new. Tells whether it is blacked out, which it then stays. */
function enter(db: Connection, session: TrailSession, at: number, blackout: boolean): boolean {
  const { id, browser, source } = session;
  const agent = session.agent.replaceAll('\0', ' ');
  db.run('INSERT OR IGNORE INTO sessions VALUES (:id, :agent, :browser, :private, :source, 0, :at)', {
    id,
    agent,
    browser,
    source,
    at,
    private: Number(session.private),
  });
  listIfLive(db, id);
  if (!blackout) return db.number('SELECT blackout FROM sessions WHERE id = :id', { id }) === 1;
  db.run('UPDATE sessions SET blackout = 1 WHERE id = :id', { id });
  db.run("UPDATE events SET frameMissing = 'blackout', dueSince = NULL WHERE sessionId = :id AND dueSince NOTNULL", {
    id,
  });
  return true;
}

/**
 * Adds an event and gives its id. `frame` is left out when none is due, and is "due" when `attachFrame` will follow.
 * From a session's first event with `blackout` (as the frame or in the details) on, it gets no frames, loses those
 * still due, and keeps of each event only what `blackedOut` lets through.
 */
export async function addEvent(session: TrailSession, event: NewEvent, frame?: Frame | 'due'): Promise<number> {
  const given = bounded(parseInput(contentSchema, event));
  const { at = Date.now(), eventType: type } = event;
  return writeWith(frame, (db, offered) => {
    requireRoom(roomToLeave().events);
    const blackout = enter(db, session, at, offered === 'blackout' || given.eventDetails.blackout === true);
    const content = blackout ? blackedOut(given) : given;
    const kept = blackout && offered ? 'blackout' : offered;
    const { id } = db.run(
      `INSERT INTO events (sessionId, at, type, site, pairedTo, frameMissing, dueSince, words, content) VALUES (
        :session, :at, :type, :site,
        (SELECT id FROM events WHERE id = :before AND sessionId = :session AND pairedTo IS NULL
          AND NOT EXISTS (SELECT 1 FROM events WHERE pairedTo = :before)),
        :frameMissing, :dueSince, :words, :content)`,
      {
        session: session.id,
        at,
        type,
        site: siteOf(content),
        ...stored(type, content),
        before: content.eventDetails.actionId ?? null,
        frameMissing: kept === 'due' ? NEVER_CAME : typeof kept === 'string' ? kept : null,
        dueSince: kept === 'due' ? Date.now() : null,
      },
    );
    if (Buffer.isBuffer(kept)) keepFrame(db, id, kept);
    return id;
  });
}

const openRow = z.object({ type: eventTypeSchema, content: z.string(), dueSince: z.number().nullable() });

/** The event, unless it was deleted or its session has been blacked out since. */
function openEvent(db: Connection, id: number): z.infer<typeof openRow> | undefined {
  const sql = `SELECT type, content, dueSince FROM events JOIN sessions ON sessions.id = sessionId
    WHERE events.id = :id AND NOT blackout`;
  return db.rows(openRow, sql, { id })[0];
}

/** Settles the frame of an event that was added with "due". */
export function attachFrame(id: number, frame: Frame): Promise<void> {
  return writeWith(frame, (db, kept) => {
    if (!openEvent(db, id)?.dueSince) return;
    if (Buffer.isBuffer(kept)) keepFrame(db, id, kept);
    else db.run('UPDATE events SET frameMissing = :kept, dueSince = NULL WHERE id = :id', { id, kept });
  });
}

/** Corrects details of an event, such as the element that an action turned out to hit. */
export function amendEvent(id: number, details: Partial<Content['eventDetails']>): Promise<void> {
  return writeWith(undefined, (db) => {
    const event = openEvent(db, id);
    if (!event) return;
    const before = contentSchema.parse(JSON.parse(event.content));
    const after = bounded({ ...before, eventDetails: { ...before.eventDetails, ...details } });
    db.run(
      'UPDATE events SET words = :words, content = :content, dueSince = iif(dueSince, :now, NULL) WHERE id = :id',
      {
        id,
        now: Date.now(),
        ...stored(event.type, after),
      },
    );
  });
}

/** Replaces a typing event's sequence. Its last value becomes `inputValue`. */
export function updateInputValues(id: number, inputValues: string[]): Promise<void> {
  return amendEvent(id, { inputValues: [...inputValues], inputValue: inputValues.at(-1) ?? null });
}
