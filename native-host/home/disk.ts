// The disk that holds the home folder. Even deleting from the trail and announcing a host need a little room, so a
// reserve file holds some, and gives it up when the disk is full.
import { randomBytes } from 'node:crypto';
import { existsSync, realpathSync, statfsSync, statSync } from 'node:fs';
import { appendFile, truncate } from 'node:fs/promises';
import { dirname } from 'node:path';
import { reservePath, tabshotHome } from './paths.ts';

export const MEGABYTE = 1_000_000;
export const RESERVE_BYTES = MEGABYTE;
/** Enough for a small file, or for the index that SQLite needs to open the trail. */
const SMALL_WRITE_BYTES = 64 * 1024;

export const fileBytes = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

/** `path`, or the closest folder above it that exists. */
export function nearestExisting(path: string): string {
  return existsSync(path) || path === dirname(path) ? path : nearestExisting(dirname(path));
}

/** In bytes. Some network file systems report no size, and count as endless. */
export function diskSpace(): { free: number; total: number } {
  const { bavail, blocks, bsize } = statfsSync(nearestExisting(tabshotHome()));
  return blocks ? { free: bavail * bsize, total: blocks * bsize } : { free: Infinity, total: Infinity };
}

export function mountPoint(): string {
  let dir = realpathSync(nearestExisting(tabshotHome()));
  while (dir !== dirname(dir) && statSync(dirname(dir)).dev === statSync(dir).dev) dir = dirname(dir);
  return dir;
}

/** Knows the codes of the system and of SQLite. */
export function isDiskFull(error: unknown): boolean {
  return error instanceof Error && 'code' in error && /ENOSPC|EDQUOT|SQLITE_FULL|SHMSIZE/.test(`${error.code}`);
}

export async function releaseReserve(bytes = RESERVE_BYTES): Promise<void> {
  const size = fileBytes(reservePath());
  if (size) await truncate(reservePath(), Math.max(0, size - bytes));
}

/** Fills the reserve up, if the disk has room for it. Its bytes are random, as some file systems store no zeros. */
export async function refillReserve(): Promise<void> {
  const missing = RESERVE_BYTES - fileBytes(reservePath());
  if (missing <= 0 || diskSpace().free < missing + SMALL_WRITE_BYTES) return;
  await appendFile(reservePath(), randomBytes(missing), { mode: 0o600 });
}

/** Runs a small write, and on a full disk runs it again with room from the reserve. */
export async function withReserve<T>(write: () => Promise<T>): Promise<T> {
  try {
    return await write();
  } catch (error) {
    if (!isDiskFull(error)) throw error;
    await releaseReserve(SMALL_WRITE_BYTES);
    return write();
  }
}
