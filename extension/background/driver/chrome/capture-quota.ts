import { Mutex } from 'async-mutex';
import { sleep, unlessAborted } from '../../../../protocol/rpc/waiting.ts';

/** Chrome allows two captures a second across all windows. This spacing from the last but one is never refused. */
const SPACING_MS = 1030;

let starts = [-Infinity, -Infinity];
const waiting = new Mutex();

/** Resolves when a capture may start, and counts one as started. */
export function takeTurn(signal: AbortSignal): Promise<void> {
  const turn = waiting.runExclusive(async () => {
    signal.throwIfAborted();
    const wait = Math.min(...starts) + SPACING_MS - performance.now();
    if (wait > 0) await sleep(wait, signal);
    starts = [Math.max(...starts), performance.now()];
  });
  return unlessAborted(turn, signal);
}
