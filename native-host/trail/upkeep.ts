// What a host does for the trail between calls, so that no click has to wait for it.
import { watchFile } from 'node:fs';
import { Mutex } from 'async-mutex';
import { failureOf } from '../../protocol/rpc/errors.ts';
import { readConfig } from '../home/config.ts';
import { fileBytes, refillReserve } from '../home/disk.ts';
import { log } from '../home/log.ts';
import { configPath } from '../home/paths.ts';
import { journalPath } from './database.ts';
import { applyLimits } from './limits.ts';
import { emptyJournal } from './room.ts';

const POLLING = { interval: 500, persistent: false };
const QUIET_MS = 1200;

async function tidy(): Promise<void> {
  await applyLimits((await readConfig()).audit);
  if (fileBytes(journalPath())) await emptyJournal();
}

const report = (error: unknown): void => log(`the trail was not tidied: ${failureOf(error).code}`);

/** Applies the limits and empties the journal now, and whenever the trail or the config has changed and come to rest. */
export function startTrailUpkeep(): void {
  const running = new Mutex();
  const run = (): void => {
    running.runExclusive(() => tidy().finally(refillReserve)).catch(report);
  };
  const timer = setTimeout(run, QUIET_MS).unref();
  running.runExclusive(refillReserve).catch(report);
  // An editor may empty or remove the config as it saves, and no frame must go because of the defaults meanwhile.
  for (const path of [configPath(), journalPath()]) watchFile(path, POLLING, ({ size }) => size && timer.refresh());
}
