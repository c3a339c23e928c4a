import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { namesIn } from '../home/files.ts';
import { isRunning } from '../link/listing.ts';
import type { Machine } from '../setup/machine.ts';

/**
 * Holds one throwaway folder for each private browser, named after its owner's process. It is not under TMPDIR, which
 * differs from one client to the next and may forbid running the launcher.
 */
export const privateRoot = (machine: Machine): string => join(machine.tabshotHome, 'private');

export function erase(dir: string): Promise<void> {
  return rm(dir, { recursive: true, force: true, maxRetries: 8, retryDelay: 50 });
}

/** Erases what was left when an owner and its keeper were both killed, as by a power cut. */
export async function sweep(machine: Machine): Promise<void> {
  const root = privateRoot(machine);
  for (const name of await namesIn(root)) {
    const owner = /^(\d+)-[\da-f]{8}$/.exec(name)?.[1];
    if (owner && !isRunning(Number(owner))) await erase(join(root, name));
  }
}
