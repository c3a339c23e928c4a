import { hurryTimers } from '../../messages/page-events/hurry-timers.ts';
import { SLOWS_HIDDEN_PAGES } from './browser-quirks.ts';

/** Longer than the pause between two polls of a wait. */
const NEXT_POLL_MS = 200;

/**
 * One of the browser's ways to call back later. The content script shares it with the page, and its ids count up, so
 * they tell whether the page has booked anything. A callback of ours is held back just as long as the page's, and runs
 * after those that were due before it.
 */
export class CallbackQueue {
  #own = 0;

  constructor(
    private readonly request: (callback: () => void, ms: number) => number,
    private readonly cancel: (id: number) => void,
  ) {}

  book(callback: () => void, ms = 0): number {
    this.#own++;
    return this.request(callback, ms);
  }

  /** Resolves when a callback booked now has run. */
  wait(ms = 0): Promise<void> {
    return new Promise((resolve) => this.book(resolve, ms));
  }

  /** How many callbacks the page has booked since it began. */
  count(): number {
    const id = this.request(() => {}, 0);
    this.cancel(id);
    return id - ++this.#own;
  }
}

export const QUEUES = {
  timer: new CallbackQueue(
    (callback, ms) => {
      hurryTimers(ms);
      return window.setTimeout(callback, ms);
    },
    (id) => window.clearTimeout(id),
  ),
  frame: new CallbackQueue(
    (callback) => window.requestAnimationFrame(callback),
    (id) => window.cancelAnimationFrame(id),
  ),
  idle: new CallbackQueue(
    (callback, timeout) => window.requestIdleCallback(callback, { timeout }),
    (id) => window.cancelIdleCallback(id),
  ),
};

/** For each poll of a wait whose end may hang on the page's timers. They run on time until the next poll. */
export function keepTimersOnTime(): void {
  if (SLOWS_HIDDEN_PAGES && document.hidden && QUEUES.timer.count() > 0) hurryTimers(NEXT_POLL_MS);
}
