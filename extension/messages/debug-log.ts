// The extension's lines for the host's debug log. Callers pass fixed words, error codes and numbers, never page content.
import { failureOf } from '../../protocol/rpc/errors.ts';

let write: ((line: string) => void) | undefined;

/** Sends the lines to `writer` from now on, or with undefined drops them. */
export function logTo(writer: typeof write): void {
  write = writer;
}

export function debug(line: string): void {
  write?.(line);
}

/** Runs one step of a call, and logs how long it took. */
export async function timed<T>(step: string, work: Promise<T>): Promise<T> {
  const began = performance.now();
  try {
    return await work;
  } finally {
    debug(`${step}: ${Math.round(performance.now() - began)} ms`);
  }
}

/** For `catch`: drops an error that does not matter, and says why it does not. */
export function ignoring(reason: string): (error: unknown) => undefined {
  return (error) => void debug(`ignored ${failureOf(error).code}: ${reason}`);
}
