import { appendFileSync, renameSync, statSync } from 'node:fs';
import { type FilledValues, withoutCardNumbers } from '../redact/filled-values.ts';
import { logPath } from './paths.ts';

const MAX_LOG_BYTES = 256 * 1024;

/** Whether this process runs with the variable that turns the debug log on. */
export const isDebugSet = process.env.TABSHOT_DEBUG === '1';

let secrets: FilledValues | undefined;

/** From a fill on, a line that happens to hold a filled value is left out. */
export function keepOutOfLog(values: FilledValues): void {
  secrets = values;
}

/**
 * Adds a line to the host's log. Callers pass fixed words, tool names, error codes and numbers only: an error's
 * message can quote a page.
 */
export function log(line: string): void {
  if (secrets?.areIn(line)) return;
  const path = logPath();
  try {
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) renameSync(path, `${path}.1`);
    appendFileSync(path, `${new Date().toISOString()} [${process.pid}] ${withoutCardNumbers(line)}\n`, {
      mode: 0o600,
    });
  } catch {
    // A full or read-only disk must not stop captures.
  }
}

/** Logs where an unexpected error was thrown, without its message. */
export function logFault(what: string, error: unknown): void {
  const header = error instanceof Error ? error.message.split('\n').length : 0;
  const frames = error instanceof Error ? (error.stack ?? '').split('\n').slice(header, header + 3) : [];
  log([what, ...frames.map((frame) => frame.trim())].join(' '));
}
