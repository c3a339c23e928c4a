import { existsSync } from 'node:fs';
import { type FileHandle, open, rm } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { fileBytes, isDiskFull, MEGABYTE } from '../home/disk.ts';
import { openDatabase } from '../home/sqlite.ts';
import { Connection } from './connection.ts';
import { journalPath, trailPath, write } from './database.ts';
import type { Progress } from './room.ts';

const INDEX_BYTES = 32 * 1024;
const indexPath = (): string => `${trailPath()}-shm`;

async function countEvents(): Promise<{ events: number; lastId: number }> {
  // Without the room for its shared index, SQLite can still read a database that it takes itself to be alone with. It
  // must then use no locks, as the connection that has failed for lack of that room holds one.
  const hasIndex = fileBytes(indexPath()) >= INDEX_BYTES;
  const withoutLocks = `${pathToFileURL(trailPath())}?vfs=${process.platform === 'win32' ? 'win32' : 'unix'}-none`;
  const db = new Connection(await openDatabase(hasIndex ? trailPath() : withoutLocks));
  if (!hasIndex) db.exec('PRAGMA locking_mode = EXCLUSIVE');
  return {
    events: db.number('SELECT sum(events) FROM tallies') ?? 0,
    lastId: db.number("SELECT seq FROM sqlite_sequence WHERE name = 'events'") ?? 0,
  };
}

async function overwrite(file: FileHandle, progress?: Progress): Promise<void> {
  const { size } = await file.stat();
  const zeros = Buffer.alloc(4 * MEGABYTE);
  try {
    for (let at = 0; at < size; at += zeros.length) {
      await file.write(zeros, 0, Math.min(zeros.length, size - at), at);
      progress?.(at / size);
    }
    await file.datasync();
  } catch (error) {
    // A copy-on-write file system overwrites nothing in place, so there the zeros would not have helped.
    if (!isDiskFull(error)) throw error;
  } finally {
    // A host that still has the file open would otherwise keep its room.
    await file.truncate().finally(() => file.close());
  }
}

/**
 * Deletes everything when the disk has no room for even one transaction: a new trail takes the place of the files.
 * Other processes follow, as when the user moves the trail away. Gives the number of events that it had.
 */
export async function replaceTrailFiles(progress?: Progress): Promise<number> {
  const { events, lastId } = await countEvents();
  const paths = [journalPath(), trailPath()].filter((path) => existsSync(path));
  const files = await Promise.all(paths.map((path) => open(path, 'r+')));
  for (const path of [indexPath(), ...paths]) await rm(path, { force: true });
  for (const file of files) await overwrite(file, file === files.at(-1) ? progress : undefined);
  await write((db) => {
    db.run("INSERT INTO sqlite_sequence SELECT 'events', :lastId WHERE NOT EXISTS (SELECT 1 FROM events)", { lastId });
  });
  return events;
}
