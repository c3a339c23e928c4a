import { unlessAborted } from '../../../protocol/rpc/waiting.ts';

const INTERRUPTED = new Error('A fill has come between.');

/**
 * Sees to it that no call spans the start of a blackout. A fill runs alone: calls that change things finish first,
 * and calls that only look are stopped, and run again afterwards under whatever rules hold by then.
 */
export class FillLock {
  readonly #inside = new Set<{ interrupt?: AbortController; done: Promise<unknown> }>();
  #alone: Promise<unknown> | undefined;

  async pass<T>(
    kind: 'alone' | 'changes' | 'looks',
    signal: AbortSignal,
    work: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    while (this.#alone) await unlessAborted(this.#alone, signal);
    if (kind === 'alone') return this.#runAlone(() => work(signal));

    const interrupt = kind === 'looks' ? new AbortController() : undefined;
    const limit = interrupt ? AbortSignal.any([signal, interrupt.signal]) : signal;
    const entry = { interrupt, done: unlessAborted(work(limit), limit) };
    this.#inside.add(entry);
    try {
      return await entry.done;
    } catch (error) {
      if (error !== INTERRUPTED) throw error;
    } finally {
      this.#inside.delete(entry);
    }
    return this.pass(kind, signal, work);
  }

  #runAlone<T>(work: () => Promise<T>): Promise<T> {
    const others = [...this.#inside];
    const done = Promise.allSettled(others.map((entry) => entry.done)).then(work);
    this.#alone = Promise.allSettled([done]).then(() => {
      this.#alone = undefined;
    });
    for (const { interrupt } of others) interrupt?.abort(INTERRUPTED);
    return done;
  }
}
