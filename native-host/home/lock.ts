import { stat, writeFile } from 'node:fs/promises';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { sleep } from '../../protocol/rpc/waiting.ts';
import { errnoOf } from './files.ts';
import { type Database, openDatabase } from './sqlite.ts';

const LOCK_WAIT_MS = 60_000;
const RETRY_MS = 20;

/** The key has the file's identity, as the user may delete a lock file. */
const connections = new Map<string, Database>();

async function connectionTo(path: string): Promise<Database> {
  await writeFile(path, '', { mode: 0o600, flag: 'wx' }).catch((error) => {
    if (errnoOf(error) !== 'EEXIST') throw error;
  });
  const key = `${(await stat(path, { bigint: true })).ino} ${path}`;
  const connection = connections.get(key) ?? (await openDatabase(path, { timeout: 0 }));
  connections.set(key, connection);
  return connection;
}

function tryLock(lock: Database): boolean {
  // Another call of this process has it.
  if (lock.inTransaction) return false;
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
    return true;
  } catch (error) {
    if (errnoOf(error) === 'SQLITE_BUSY') return false;
    throw error;
  }
}

/**
 * Runs `work` while no other process holds the lock file at `path`. Node has no file locks, so an empty SQLite
 * database lends its own: the OS frees it when its holder dies, and no stale lock is ever left to judge.
 */
export async function withFileLock<T>(path: string, work: () => Promise<T>): Promise<T> {
  const lock = await connectionTo(path);
  const deadline = Date.now() + LOCK_WAIT_MS;
  while (!tryLock(lock)) {
    if (Date.now() > deadline) {
      throw new TabshotError('BUSY', `Another tabshot command holds ${path}. Let it end and try again.`);
    }
    await sleep(RETRY_MS);
  }
  try {
    return await work();
  } finally {
    lock.exec('ROLLBACK');
  }
}
