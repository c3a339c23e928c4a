import { Semaphore } from 'async-mutex';
import { unlessAborted } from '../../../protocol/rpc/waiting.ts';

const INTERRUPTED = new Error('A fill has come between.');
/** A fill takes all of the semaphore, and any other call takes one. Each release counts through all of it. */
const ALL = 1024;

/**
 * Sees to it that no call spans the start of a blackout. A fill runs alone: calls that change things finish first,
 * and calls that only read are stopped, and run again afterwards under whatever rules hold by then.
 */
export class FillLock {
  readonly #semaphore = new Semaphore(ALL);
  readonly #reads = new Set<AbortController>();

  async pass<T>(
    kind: 'alone' | 'changes' | 'reads',
    signal: AbortSignal,
    work: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const interrupt = new AbortController();
    const limit = AbortSignal.any([signal, interrupt.signal]);
    const turn = this.#semaphore.runExclusive(
      () => {
        limit.throwIfAborted();
        // A fill keeps the lock until it has really ended, even when its caller has left.
        return kind === 'alone' ? work(limit) : unlessAborted(work(limit), limit);
      },
      kind === 'alone' ? ALL : 1,
    );
    if (kind === 'reads') this.#reads.add(interrupt);
    if (kind === 'alone') for (const read of this.#reads) read.abort(INTERRUPTED);
    try {
      return await unlessAborted(turn, signal);
    } catch (error) {
      if (error !== INTERRUPTED) throw error;
    } finally {
      this.#reads.delete(interrupt);
    }
    return this.pass(kind, signal, work);
  }
}
