// `audit.maxFrames` and `audit.maxMegabytes`: past either, the frames that were unused for longest go.
import { type Config, DEFAULT_MAX_MEGABYTES } from '../home/config.ts';
import { MEGABYTE } from '../home/disk.ts';
import type { Connection } from './connection.ts';
import { read, schemaVersion } from './database.ts';
import { emptyJournalAfter, freePages, PAGE_BYTES, type Progress, removeInSteps, usedPages } from './room.ts';

export type Limits = Config['audit'];

/** The user's limit. Without one, a trail that was past the default when it was upgraded keeps that size. */
export function megabyteLimit(db: Connection, { maxMegabytes }: Limits): number {
  if (maxMegabytes !== undefined) return maxMegabytes;
  const bytes = schemaVersion(db) > 1 ? db.number('SELECT bytes FROM sizeAtUpgrade') : usedPages(db) * PAGE_BYTES;
  return Math.max(DEFAULT_MAX_MEGABYTES, Math.ceil((bytes ?? 0) / MEGABYTE));
}

function hasSurplus(db: Connection, limits: Limits): boolean {
  const frames = db.number('SELECT count(*) FROM frames') ?? 0;
  return frames > limits.maxFrames || (frames > 0 && usedPages(db) * PAGE_BYTES > megabyteLimit(db, limits) * MEGABYTE);
}

/** Evicts frames until the trail is within its limits or about `pages` pages are freed. Tells whether any went. */
export function evictFrames(db: Connection, limits: Limits, pages: number): boolean {
  const enough = freePages(db) + pages;
  let evicted = false;
  while (freePages(db) < enough && hasSurplus(db, limits)) {
    const id = db.number('SELECT id FROM frames ORDER BY lastEvent LIMIT 1') ?? 0;
    db.run("UPDATE events SET frameId = NULL, frameMissing = 'evicted' WHERE frameId = :id", { id });
    db.run('DELETE FROM frames WHERE id = :id', { id });
    evicted = true;
  }
  return evicted;
}

/** Brings the whole trail within its limits and gives the room back, as after a limit was lowered. */
export async function applyLimits(limits: Limits, progress?: Progress): Promise<void> {
  const before = await read((db) => (hasSurplus(db, limits) || freePages(db) ? surplusPages(db, limits) : undefined));
  if (before === undefined) return;
  await emptyJournalAfter(() =>
    removeInSteps((db, pages) => {
      if (before) progress?.(1 - Math.min(1, surplusPages(db, limits) / before));
      return evictFrames(db, limits, pages);
    }),
  );
}

/** An estimate, as frames differ in size. */
function surplusPages(db: Connection, limits: Limits): number {
  const frames = db.number('SELECT count(*) FROM frames') || 1;
  const allowed = Math.min(
    (megabyteLimit(db, limits) * MEGABYTE) / PAGE_BYTES,
    (usedPages(db) * limits.maxFrames) / frames,
  );
  return Math.max(0, usedPages(db) - allowed);
}
