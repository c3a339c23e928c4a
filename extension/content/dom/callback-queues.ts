/**
 * One of the browser's ways to call back later. The content script shares it with the page, and its ids count up, so
 * they tell whether the page has booked anything. A callback of ours is held back just as long as the page's, which in
 * a hidden Firefox tab is up to a second, and runs after those that were due before it.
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

  /** Gives a function that says whether a callback booked now has run. */
  pause(ms = 0): () => boolean {
    let over = false;
    this.book(() => (over = true), ms);
    return () => over;
  }

  /** How many callbacks the page has booked since it began. */
  count(): number {
    const id = this.book(() => {});
    this.cancel(id);
    return id - this.#own;
  }
}

export const QUEUES = {
  timer: new CallbackQueue(
    (callback, ms) => window.setTimeout(callback, ms),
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
