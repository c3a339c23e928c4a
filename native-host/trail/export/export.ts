import { setImmediate } from 'node:timers/promises';
import type { ExportFormat } from '../../../protocol/calls/trail.ts';
import type { ExportedEvent } from '../../../protocol/model/trail.ts';
import { sleep } from '../../../protocol/rpc/waiting.ts';
import { printableJson } from '../../../protocol/words/printable-json.ts';
import { read } from '../database.ts';
import { dataUrlPieces, FRAME_DUE_MS, readFrame, sessionEvents } from '../events.ts';
import { requireSession } from '../sessions.ts';
import { report } from './report.ts';

const CHUNK_CHARS = 32 * 1024;

async function* json(session: number): AsyncGenerator<string> {
  let separator = '\n';
  yield '[';
  for await (const { frame, frameDue: _, ...event } of sessionEvents(session)) {
    const png = frame && (await readFrame(frame.id));
    // The frame can go between the reading of its event and its own.
    const record: Omit<ExportedEvent, 'dataUrl'> = frame && !png ? { ...event, frameMissing: 'evicted' } : event;
    yield `${separator}${printableJson(record).slice(0, -1)},"dataUrl":${png ? '"' : 'null}'}`;
    if (png) {
      yield* dataUrlPieces(png);
      yield '"}';
    }
    separator = ',\n';
  }
  yield '\n]\n';
}

async function* inChunks(parts: AsyncIterable<string>): AsyncGenerator<string> {
  let chunk = '';
  for await (const part of parts) {
    chunk += part;
    if (chunk.length < CHUNK_CHARS) continue;
    yield chunk;
    chunk = '';
    // Reading never waits, so without this the host would do nothing else until the end.
    await setImmediate();
  }
  yield chunk;
}

/** An export right after an action would otherwise call its after frame missing. */
async function dueFrames(session: number): Promise<void> {
  const sql = 'SELECT 1 FROM events WHERE sessionId = :session AND dueSince > :since LIMIT 1';
  for (const end = Date.now() + FRAME_DUE_MS; Date.now() < end; await sleep(50)) {
    if (!(await read((db) => db.number(sql, { session, since: Date.now() - FRAME_DUE_MS })))) return;
  }
}

/** The text of a session's export. It holds one frame at a time, however long the session. */
export async function exportSession(id: number, format: ExportFormat): Promise<AsyncIterable<string>> {
  await dueFrames(id);
  const session = await requireSession(id);
  return inChunks(format === 'json' ? json(id) : report(session));
}
