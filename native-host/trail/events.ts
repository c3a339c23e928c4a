// Reading events, in the order in which they were stored.
import * as z from 'zod';
import { eventTypeSchema, frameMissingSchema, type StoredEvent } from '../../protocol/model/trail.ts';
import type { Connection, Params } from './connection.ts';
import { contentSchema } from './content.ts';
import { read } from './database.ts';
import { frameBytes } from './frames.ts';

/** How long after its promise a frame is still expected. Later, its host has presumably died. */
export const FRAME_DUE_MS = 6000;
const EVENTS_AT_ONCE = 200;

const eventRow = z.object({
  id: z.int(),
  sessionId: z.int(),
  at: z.number(),
  type: eventTypeSchema,
  frameMissing: frameMissingSchema.catch('INTERNAL').nullable(),
  dueSince: z.number().nullable(),
  content: z.string(),
  frameId: z.int().nullable(),
  width: z.int().nullable(),
  height: z.int().nullable(),
});

function storedEvent(row: z.infer<typeof eventRow>): StoredEvent {
  const { tabId, url, title, eventDetails } = contentSchema.parse(JSON.parse(row.content));
  const { id, sessionId, frameId, width, height } = row;
  return {
    id,
    sessionId,
    tabId,
    url,
    title,
    reason: row.type === 'page_read' ? 'page_read' : 'agent_event',
    timestamp: new Date(row.at).toISOString(),
    frame: frameId && width && height ? { id: frameId, width, height } : null,
    frameMissing: row.frameMissing ?? undefined,
    frameDue: row.dueSince !== null && Date.now() - row.dueSince < FRAME_DUE_MS,
    eventType: row.type,
    eventDetails,
  };
}

/** `clause` is what follows WHERE, with the events as `e`. */
export function eventsWhere(db: Connection, clause: string, params: Params): StoredEvent[] {
  const sql = `SELECT e.id, sessionId, at, type, frameMissing, dueSince, content, frameId, width, height
    FROM events e LEFT JOIN frames ON frames.id = frameId WHERE ${clause}`;
  return db.rows(eventRow, sql, params).map(storedEvent);
}

/** A session's events, a batch at a time, so that neither memory nor a lock is held for the whole of it. */
export async function* sessionEvents(session: number): AsyncGenerator<StoredEvent> {
  const clause = `sessionId = :session AND e.id > :after ORDER BY e.id LIMIT ${EVENTS_AT_ONCE}`;
  for (let after: number | undefined = 0; after !== undefined; ) {
    const params = { session, after };
    const batch: StoredEvent[] = (await read((db) => eventsWhere(db, clause, params))) ?? [];
    yield* batch;
    after = batch.at(-1)?.id;
  }
}

export const readFrame = (id: number): Promise<Buffer | undefined> => read((db) => frameBytes(db, id));

/** A multiple of three, so that the pieces of base64 join up. */
const PIECE_BYTES = 48 * 1024;

/** A frame's data URL in pieces: large strings linger in memory long after they are written, and small ones do not. */
export function* dataUrlPieces(png: Buffer): Generator<string> {
  yield 'data:image/png;base64,';
  for (let start = 0; start < png.length; start += PIECE_BYTES)
    yield png.toString('base64', start, start + PIECE_BYTES);
}
