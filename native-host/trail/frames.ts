import { createHash } from 'node:crypto';
import * as z from 'zod';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import type { Connection } from './connection.ts';

const PNG_START = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');

/** Gives the event this frame. An identical one that is there already is used again, and counts as new. */
export function keepFrame(db: Connection, event: number, png: Buffer): void {
  if (png.length < 24 || !png.subarray(0, 16).equals(PNG_START)) {
    throw new TabshotError('INVALID_INPUT', 'A frame of the audit trail must be a PNG.');
  }
  const hash = createHash('sha256').update(png).digest('base64');
  let id = db.number('SELECT id FROM frames WHERE hash = :hash', { hash });
  if (id === undefined) {
    const size = { width: png.readUInt32BE(16), height: png.readUInt32BE(20) };
    id = db.run('INSERT INTO frames VALUES (NULL, :hash, :width, :height, :event)', { hash, ...size, event }).id;
    db.run('INSERT INTO images (id, png) VALUES (:id, :png)', { id, png });
  } else db.run('UPDATE frames SET lastEvent = max(lastEvent, :event) WHERE id = :id', { id, event });
  db.run('UPDATE events SET frameId = :id, frameMissing = NULL, dueSince = NULL WHERE id = :event', { id, event });
}

const imageRow = z.object({ png: z.instanceof(ArrayBuffer) });

export function frameBytes(db: Connection, id: number): Buffer | undefined {
  const [image] = db.rows(imageRow, 'SELECT png FROM images WHERE id = :id', { id });
  return image && Buffer.from(image.png);
}
