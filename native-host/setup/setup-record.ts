import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { errnoOf, replaceFile } from '../home/files.ts';
import { registrationSchema } from './host-manifest.ts';
import type { Machine } from './machine.ts';

const recordSchema = z.object({
  version: z.literal(1),
  /** What the launcher was written for. */
  node: z.string(),
  dist: z.string(),
  registered: z.array(registrationSchema),
  /** Folders that set-up had to make for manifests. */
  madeFolders: z.array(z.string()),
});

/** What set-up did, for the doctor to check and for `--remove` to undo. */
export type SetupRecord = z.infer<typeof recordSchema>;

export const hostDir = (machine: Machine): string => join(machine.tabshotHome, 'host');
export const recordPath = (machine: Machine): string => join(hostDir(machine), 'setup.json');

export async function readRecord(machine: Machine): Promise<SetupRecord | undefined> {
  try {
    return recordSchema.parse(JSON.parse(await readFile(recordPath(machine), 'utf8')));
  } catch (error) {
    if (errnoOf(error) === 'ENOENT') return undefined;
    throw new TabshotError(
      'INVALID_CONFIG',
      `${recordPath(machine)} is damaged or from a newer tabshot. Update tabshot, or delete the file and run \`tabshot setup\`.`,
    );
  }
}

export function writeRecord(machine: Machine, record: SetupRecord): Promise<void> {
  return replaceFile(recordPath(machine), `${JSON.stringify(record, null, 2)}\n`);
}
