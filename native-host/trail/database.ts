// The one way to the database: opens it on first use, runs work in order, and words its failures.
import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Mutex } from 'async-mutex';
import { ZodError } from 'zod';
import { messageOf, TabshotError } from '../../protocol/rpc/errors.ts';
import { sleep } from '../../protocol/rpc/waiting.ts';
import { isDiskFull, withReserve } from '../home/disk.ts';
import { errnoOf } from '../home/files.ts';
import { tabshotHome } from '../home/paths.ts';
import { openDatabase } from '../home/sqlite.ts';
import { Connection } from './connection.ts';
import { MIGRATIONS } from './schema.ts';

const LOCK_WAIT_MS = 10_000;

export const trailPath = (): string => join(tabshotHome(), 'audit.db');
export const journalPath = (): string => `${trailPath()}-wal`;

export class DiskFullError extends TabshotError {
  constructor() {
    super(
      'AUDIT_UNAVAILABLE',
      `The audit trail ${trailPath()} cannot grow because the disk is full. Free some space, or run \`tabshot audit delete --all\`.`,
    );
  }
}

let held: { connection: Connection; file: string; isPrepared: boolean } | undefined;
const turns = new Mutex();

/** Tells one file from the next at the same path, so that a host follows when the user moves the trail away. */
export function trailFile(): string | undefined {
  const stats = statSync(trailPath(), { throwIfNoEntry: false });
  return stats && `${stats.ino} ${trailPath()}`;
}

/** Asked in each transaction, because a newer host can upgrade the file while this one has it open. */
export function schemaVersion(connection: Connection): number {
  const version = connection.number('PRAGMA user_version') ?? 0;
  if (version <= MIGRATIONS.length) return version;
  throw new TabshotError(
    'AUDIT_UNAVAILABLE',
    `${trailPath()} was written by a newer tabshot (schema ${version}; this one reads ${MIGRATIONS.length}). Update tabshot.`,
  );
}

function migrate(connection: Connection): void {
  const due = MIGRATIONS.slice(schemaVersion(connection));
  if (due.length) connection.exec(`${due.join('')} PRAGMA user_version = ${MIGRATIONS.length}`);
}

function transaction<T>(mode: 'DEFERRED' | 'IMMEDIATE', work: (db: Connection) => T): Promise<T> {
  return inTurn((db) =>
    db.transaction(mode, () => {
      if (mode === 'IMMEDIATE') migrate(db);
      else schemaVersion(db);
      return work(db);
    }),
  );
}

function prepare(connection: Connection): void {
  // With a write-ahead log, NORMAL loses nothing when the process is killed and spares each commit a disk flush.
  connection.exec('PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 8000000');
  // A temporary table has the trail's text, which must reach no other file. Its memory is freed when it is dropped.
  connection.exec('PRAGMA temp_store = MEMORY; PRAGMA temp.auto_vacuum = FULL');
  if (schemaVersion(connection) > 0) return;
  connection.exec('PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL');
  connection.transaction('IMMEDIATE', () => migrate(connection));
}

async function open(): Promise<Connection> {
  try {
    // SQLite would make the file readable by all. Its journal files take this one's mode.
    mkdirSync(dirname(trailPath()), { recursive: true, mode: 0o700 });
    writeFileSync(trailPath(), '', { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if (errnoOf(error) !== 'EEXIST') throw error;
  }
  return new Connection(await openDatabase(trailPath()));
}

/** A file that is locked or damaged keeps its connection for the next try. */
async function connect(): Promise<Connection> {
  if (!held || held.file !== trailFile())
    held = { connection: await open(), file: trailFile() ?? '', isPrepared: false };
  if (!held.isPrepared) prepare(held.connection);
  held.isPrepared = true;
  return held.connection;
}

function unavailable(error: unknown): TabshotError {
  if (error instanceof TabshotError) return error;
  if (isDiskFull(error)) return new DiskFullError();
  const code = errnoOf(error) ?? '';
  let fault = `cannot be used (${messageOf(error)}). Check that it and its folder are writable, and the disk not full.`;
  if (/CORRUPT|NOTADB|SQLITE_ERROR/.test(code) || error instanceof ZodError || error instanceof SyntaxError) {
    fault = 'is damaged, and is kept as it is. Move it away, with its -wal and -shm files, to start a new trail.';
    if (process.platform === 'win32') fault += ' Quit your browsers first, as their hosts keep it open.';
  } else if (code.includes('BUSY')) fault = 'is locked by another program. Close that and try again.';
  return new TabshotError('AUDIT_UNAVAILABLE', `The audit trail ${trailPath()} ${fault}`);
}

/** Runs `work` after all earlier work. It runs again while another process holds the lock. */
export function inTurn<T>(work: (db: Connection) => T): Promise<T> {
  const deadline = Date.now() + LOCK_WAIT_MS;
  return turns.runExclusive(async () => {
    for (;;) {
      try {
        return work(await withReserve(connect));
      } catch (error) {
        // SQLite's own waiting would stop the whole host, captures included.
        if (!errnoOf(error)?.includes('SQLITE_BUSY') || Date.now() > deadline) throw unavailable(error);
        await sleep(2 + Math.random() * 8);
      }
    }
  });
}

/** One transaction, which makes the database if there is none. */
export function write<T>(work: (db: Connection) => T): Promise<T> {
  return transaction('IMMEDIATE', work);
}

/** One consistent look, or undefined when nothing was ever recorded. */
export async function read<T>(work: (db: Connection) => T): Promise<T | undefined> {
  await turns.waitForUnlock();
  try {
    if (!trailFile()) return undefined;
  } catch (error) {
    throw unavailable(error);
  }
  return transaction('DEFERRED', work);
}
