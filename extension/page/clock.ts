import { CLOCK } from './clock-events.ts';

/** Debounced loaders wait less than this. A longer timer is not about the scroll. */
const LONGEST_TIMER_MS = 600;
/** A chain that goes on longer than this is a loop, and no answer. */
const LONGEST_CHAIN = 3;
/** In case the page script could not say stop. */
const ABANDONED_MS = 30_000;

interface Job {
  run: () => void;
  cancel: () => void;
  due: number;
  /** How many callbacks lie between the scroll and this one. */
  depth: number;
}

/**
 * Watches the timers and animation frames that a page schedules when it is scrolled, so that a capture waits for a
 * debounced loader and for nothing on a page that has none. In a hidden tab it also runs them when they are due,
 * where the browser would hold them back for a second or more.
 */
export function startClock(): void {
  const page: Window = window;
  const { setTimeout, clearTimeout, clearInterval, requestAnimationFrame, cancelAnimationFrame } = page;
  const timers = new Map<number | undefined, Job>();
  const frames = new Map<number, Job>();
  const life = new AbortController();
  let listening = false;
  let running: Job | undefined;

  function track<Id>(
    jobs: Map<Id, Job>,
    delay: number,
    callback: () => void,
    book: (run: () => void) => Id,
    unbook: (id: Id) => void,
  ): Id {
    const job: Job = {
      depth: running ? running.depth + 1 : listening ? 1 : Infinity,
      due: performance.now() + delay,
      cancel: () => unbook(id),
      run() {
        jobs.delete(id);
        running = job;
        try {
          callback();
        } finally {
          running = undefined;
        }
      },
    };
    const id = book(job.run);
    jobs.set(id, job);
    return id;
  }

  const watched = {
    setTimeout(handler: TimerHandler, delay = 0, ...rest: unknown[]): number {
      if (life.signal.aborted || typeof handler !== 'function' || delay > LONGEST_TIMER_MS)
        return setTimeout(handler, delay, ...rest);
      const id = track(
        timers,
        Number(delay) || 0,
        () => handler.apply(page, rest),
        (run) => setTimeout(run, delay),
        clearTimeout,
      );
      return id ?? 0;
    },
    clearTimeout(id?: number): void {
      timers.delete(id);
      clearTimeout(id);
    },
    clearInterval: (id?: number): void => watched.clearTimeout(id),
    requestAnimationFrame(callback: FrameRequestCallback): number {
      if (life.signal.aborted) return requestAnimationFrame(callback);
      let time: number | undefined;
      const book = (run: () => void): number =>
        requestAnimationFrame((frameTime) => {
          time = frameTime;
          run();
        });
      return track(frames, 0, () => callback(time ?? performance.now()), book, cancelAnimationFrame);
    },
    cancelAnimationFrame(id: number): void {
      frames.delete(id);
      cancelAnimationFrame(id);
    },
  };
  Object.assign(page, watched);

  const pending = (): Job[] => [...timers.values(), ...frames.values()];
  let watchdog = 0;
  const keepAlive = (): void => {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => life.abort(), ABANDONED_MS);
  };
  const on = (name: string, listener: (event: Event) => void): void =>
    document.addEventListener(name, listener, { signal: life.signal });

  on(CLOCK.listen, () => {
    listening = true;
  });
  on(CLOCK.poll, (event) => {
    listening = false;
    keepAlive();
    // Those run below count too: the page script has yet to see what they did.
    if (pending().some(({ depth }) => depth <= LONGEST_CHAIN)) event.preventDefault();
    for (const job of document.hidden ? pending() : []) {
      if (job.due > performance.now() || !pending().includes(job)) continue;
      job.cancel();
      try {
        job.run();
      } catch (error) {
        reportError(error);
      }
    }
  });
  on(CLOCK.forget, () => {
    for (const job of pending()) job.depth = Infinity;
  });
  on(CLOCK.stop, () => life.abort());
  life.signal.addEventListener('abort', () => {
    clearTimeout(watchdog);
    // Whatever the page has put in their place meanwhile stays.
    for (const [name, original] of Object.entries({
      setTimeout,
      clearTimeout,
      clearInterval,
      requestAnimationFrame,
      cancelAnimationFrame,
    })) {
      if (Reflect.get(page, name) === Reflect.get(watched, name)) Reflect.set(page, name, original);
    }
  });
  keepAlive();
}
