/** A stray timer's delay is unknown. Throttled and debounced loaders mostly stay under this. */
const STRAY_TIMER_MS = 300;

/** One of the browser's ways to call back later. Its ids count up. */
interface Queue {
  book: (callback: () => void) => number;
  cancel: (id: number) => void;
}

/**
 * Notices the jobs that a page books past the clock, as libraries do that kept `setTimeout` in a variable when they
 * loaded. They show as gaps in the ids. A job booked after them, which the browser holds back just as long, tells when
 * they have run.
 */
export class UnhookedTimers {
  readonly #queues: Record<'timer' | 'frame' | 'idle', Queue>;
  /** For each queue, the id that the next job gets if none strays. */
  readonly #expected = new Map<Queue, number>();
  readonly #awaited = new Set<Queue>();

  /** Takes the browser's functions, so it must come before the clock replaces them. */
  constructor() {
    const page: Window = window;
    const { setTimeout, clearTimeout, requestAnimationFrame, cancelAnimationFrame } = page;
    this.#queues = {
      timer: { book: (callback) => setTimeout(callback, STRAY_TIMER_MS), cancel: (id) => clearTimeout(id) },
      frame: { book: (callback) => requestAnimationFrame(callback), cancel: (id) => cancelAnimationFrame(id) },
      idle: {
        book: (callback) => requestIdleCallback(callback, { timeout: STRAY_TIMER_MS }),
        cancel: (id) => cancelIdleCallback(id),
      },
    };
  }

  get pending(): boolean {
    return this.#awaited.size > 0;
  }

  listen(): void {
    for (const queue of Object.values(this.#queues)) {
      const id = queue.book(() => {});
      queue.cancel(id);
      this.#expected.set(queue, id + 1);
    }
  }

  /** For a job that the clock saw. */
  account(kind: 'timer' | 'frame'): void {
    const queue = this.#queues[kind];
    const expected = this.#expected.get(queue);
    if (expected !== undefined) this.#expected.set(queue, expected + 1);
  }

  stopListening(): void {
    for (const [queue, expected] of this.#expected) {
      const id = queue.book(() => this.#awaited.delete(queue));
      if (id > expected) this.#awaited.add(queue);
      else queue.cancel(id);
    }
    this.#expected.clear();
  }

  forget(): void {
    this.#awaited.clear();
  }
}
