import { Mutex } from 'async-mutex';
import { debug } from '../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { unlessAborted } from '../../protocol/rpc/waiting.ts';

/** Calls that may wait for one tab. */
const MAX_TAB_QUEUE = 64;

/** Runs the work for each tab in order. Tabs never wait for each other. */
export class TabQueues {
  readonly #queues = new Map<number, { mutex: Mutex; length: number }>();

  async run<T>(tab: number, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    const queue = this.#queues.get(tab) ?? { mutex: new Mutex(), length: 0 };
    if (queue.length >= MAX_TAB_QUEUE) {
      throw new TabshotError('BUSY', `${MAX_TAB_QUEUE} calls already wait for this tab. Let them finish first.`);
    }
    this.#queues.set(tab, queue);
    if (queue.length) debug(`waiting for the calls ahead in tab ${tab}: ${queue.length}`);
    queue.length++;
    const turn = queue.mutex.runExclusive(async () => {
      try {
        signal.throwIfAborted();
        return await work();
      } finally {
        if (--queue.length === 0) this.#queues.delete(tab);
      }
    });
    return unlessAborted(turn, signal);
  }
}
