import { watchFile } from 'node:fs';
import type { watchCalls } from '../../protocol/calls/watch.ts';
import type { Caller } from '../../protocol/rpc/contract.ts';
import { failureOf } from '../../protocol/rpc/errors.ts';
import { type Config, readConfig } from '../home/config.ts';
import { log } from '../home/log.ts';
import { configPath } from '../home/paths.ts';

const POLL_MS = 500;

export type Watcher = Caller<typeof watchCalls>;

export function sendRules(watcher: Watcher, { audit, blockedHosts, foregroundCapture }: Config): Promise<void> {
  const preferDebugger = foregroundCapture === 'debugger';
  return watcher.setWatchRules({ enabled: audit.enabled, markers: audit.watchTabGroups, blockedHosts, preferDebugger });
}

/** Tells the extension what to record, now and whenever the config changes. A broken config changes nothing. */
export function followConfig(watcher: Watcher): void {
  let sent = Promise.resolve();
  const send = (): void => {
    sent = sent
      .then(async () => sendRules(watcher, await readConfig()))
      .catch((error) => log(`the rules for recording were not sent: ${failureOf(error).code}`));
  };
  // Polling also sees a file that is not there yet, is replaced, or is a link.
  watchFile(configPath(), { interval: POLL_MS, persistent: false }, send);
  send();
}
