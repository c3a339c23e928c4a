import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { browserSchema } from '../../protocol/calls/host.ts';
import { ignoring } from '../../protocol/rpc/debug-log.ts';
import { errnoOf, namesIn, replaceFile } from '../home/files.ts';
import { pidNamespace } from './sandbox.ts';
import { absenceFrom, connectTo } from './socket.ts';

const listingSchema = z.object({
  version: z.literal(1),
  pid: z.int().positive(),
  pidNamespace: z.string().optional(),
  address: z.string(),
  /** Only the user can read the listing, so a client that knows this is the same user. */
  token: z.string(),
  browser: browserSchema,
  focusedAt: z.number(),
});

/** The file in `run/` by which clients find a host. */
export type Listing = z.infer<typeof listingSchema>;

export const HOST_FILE = /^(\d+)\.(?:json|sock)$/;
const listingPath = (dir: string, pid: number): string => join(dir, `${pid}.json`);
export const socketPath = (dir: string, pid: number): string => join(dir, `${pid}.sock`);

export function writeListing(dir: string, listing: Listing): Promise<void> {
  return replaceFile(listingPath(dir, listing.pid), JSON.stringify({ ...listing, pidNamespace: pidNamespace() }));
}

export async function removeListing(dir: string, pid: number): Promise<void> {
  await Promise.all([listingPath(dir, pid), socketPath(dir, pid)].map((path) => rm(path, { force: true })));
}

/** The listings in `dir`, the browser focused last first. A killed host's is among them until it is swept. */
export async function readListings(dir: string): Promise<Listing[]> {
  const names = await namesIn(dir);
  const found = await Promise.all(
    names
      .filter((name) => name.endsWith('.json'))
      .map((name) =>
        readFile(join(dir, name), 'utf8')
          .then((text) => [listingSchema.parse(JSON.parse(text))])
          // The host has just stopped, or the file is not a listing.
          .catch((): Listing[] => []),
      ),
  );
  return found.flat().sort((a, b) => b.focusedAt - a.focusedAt);
}

/** False also for a process outside this one's sandbox, so nothing may be removed on that alone. */
export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errnoOf(error) === 'EPERM';
  }
}

/** Removes what killed hosts left, also one that was killed before it had a listing. */
export async function sweepListings(dir: string): Promise<void> {
  const listings = await readListings(dir);
  for (const name of await namesIn(dir)) {
    const pid = Number(HOST_FILE.exec(name)?.[1]);
    if (!pid || isRunning(pid)) continue;
    const address = listings.find((listing) => listing.pid === pid)?.address ?? socketPath(dir, pid);
    const absence = await connectTo(address).then((socket) => void socket.destroy(), absenceFrom);
    if (absence) await removeListing(dir, pid).catch(ignoring('this process may not write there, and another will'));
  }
}
