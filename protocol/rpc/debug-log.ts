// The debug log, as every part of tabshot writes to it. Callers pass fixed words, error codes and numbers, never
// anything of a page or its address. native-host/host/debug-log.ts says where the lines go.
import { failureOf } from './errors.ts';

let write: ((line: string) => void) | undefined;

/** Sends this program's lines to `writer` from now on, or with undefined drops them. */
export function logTo(writer: typeof write): void {
  write = writer;
}

export function debug(line: string): void {
  write?.(line);
}

/** Logs how long one step of a call takes, and the code of its error if it fails. */
export function timed<T>(step: string, work: Promise<T>): Promise<T> {
  if (!write) return work;
  const began = performance.now();
  const ended = (outcome: string): void => debug(`${step}: ${outcome}${Math.round(performance.now() - began)} ms`);
  return work.then(
    (result) => {
      ended('');
      return result;
    },
    (error) => {
      ended(`${failureOf(error).code} after `);
      throw error;
    },
  );
}

/** For `catch`: drops an error that does not matter, and says why it does not. */
export function ignoring(reason: string): (error: unknown) => undefined {
  return (error) => void write?.(`ignored ${failureOf(error).code}: ${reason}`);
}
