import { TabshotError } from '../../protocol/rpc/errors.ts';
import { MAX_TAB_QUEUE } from '../../protocol/rpc/limits.ts';
import { unlessAborted } from '../../protocol/rpc/waiting.ts';

/** Runs the work for each tab in order. Tabs never wait for each other. */
export class TabQueues {
  readonly #queues = new Map<number, { last: Promise<unknown>; length: number }>();

  async run<T>(tab: number, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    const queue = this.#queues.get(tab) ?? { last: Promise.resolve(), length: 0 };
    if (queue.length >= MAX_TAB_QUEUE) {
      throw new TabshotError('BUSY', `${MAX_TAB_QUEUE} calls already wait for this tab. Let them finish first.`);
    }
    const turn = queue.last.then(() => {
      signal.throwIfAborted();
      return work();
    });
    queue.length++;
    queue.last = Promise.allSettled([turn]).then(() => {
      if (--queue.length === 0) this.#queues.delete(tab);
    });
    this.#queues.set(tab, queue);
    return unlessAborted(turn, signal);
  }
}
