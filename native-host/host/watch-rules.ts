import { watchFile } from 'node:fs';
import { Mutex } from 'async-mutex';
import type { Extension } from '../../protocol/calls/extension.ts';
import type { WatchRules } from '../../protocol/calls/watch.ts';
import { failureOf } from '../../protocol/rpc/errors.ts';
import { type Config, readConfig } from '../home/config.ts';
import { log } from '../home/log.ts';
import { configPath } from '../home/paths.ts';

const POLL_MS = 500;

export function watchRulesOf({ audit, blockedHosts, foregroundCapture }: Config): WatchRules {
  const policy = { blockedHosts, hideSensitive: true, preferDebugger: foregroundCapture === 'debugger' };
  return { enabled: audit.enabled, markers: audit.watchTabGroups, policy };
}

export function sendWatchRules(extension: Extension, config: Config): Promise<void> {
  return extension.setWatchRules(watchRulesOf(config));
}

/** Tells the extension what to record, now and whenever the config changes. A broken config changes nothing. */
export function followConfig(extension: Extension): void {
  const sending = new Mutex();
  const send = (): void =>
    void sending
      .runExclusive(async () => sendWatchRules(extension, await readConfig()))
      .catch((error) => log(`the rules for recording were not sent: ${failureOf(error).code}`));
  // Polling also sees a file that is not there yet, is replaced, or is a link.
  watchFile(configPath(), { interval: POLL_MS, persistent: false }, send);
  send();
}
