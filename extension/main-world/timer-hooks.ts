import { CLOCK, REQUEST_EVENT_LAG_MS } from '../messages/timer-hook-events.ts';
import { installRequestHooks } from './request-hooks.ts';
import { UnhookedTimers } from './unhooked-timers.ts';

/** Debounced loaders wait less than this. */
const SHORT_TIMER_MS = 600;
/** A timer up to this long is waited for, unless the first with its delay changed nothing. A longer one never is. */
const LONGEST_TIMER_MS = 1500;
/** A chain that has more links than this, and is older too, is a loop and no answer. */
const LONGEST_CHAIN = 3;
const CHAIN_MS = 400;
/** In case the page script could not say stop. */
const ABANDONED_MS = 30_000;

interface Job {
  run: () => void;
  cancel: () => void;
  delay: number;
  due: number;
  /** How many callbacks lie between the scroll and this one. */
  depth: number;
  /** Until when its chain counts, however long. */
  youngUntil: number;
}

/**
 * Watches the timers, animation frames and errands that a page starts when it is scrolled, so that a capture waits
 * for a debounced loader and for nothing on a page that has none. In a hidden tab it also runs them when they are due,
 * where the browser would hold them back for a second or more.
 */
export function installTimerHooks(): void {
  const page: Window = window;
  const { setTimeout, clearTimeout, clearInterval, requestAnimationFrame, cancelAnimationFrame } = page;
  const timers = new Map<number | undefined, Job>();
  const frames = new Map<number, Job>();
  const life = new AbortController();
  const strays = new UnhookedTimers();
  /** For each long delay that has run, whether something came of it. */
  const fruitful = new Map<number, boolean>();
  /** The one that ran last since the scroll. */
  let onTrial: number | undefined;
  let scrolls = 0;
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
      // At the first scroll, a loop that was running already looks like an answer.
      youngUntil: running?.youngUntil ?? (listening && scrolls > 1 ? performance.now() + CHAIN_MS : 0),
      delay,
      due: performance.now() + delay,
      cancel: () => unbook(id),
      run() {
        jobs.delete(id);
        running = job;
        if (delay > SHORT_TIMER_MS && job.depth <= LONGEST_CHAIN) {
          fruitful.set(delay, fruitful.get(delay) ?? false);
          onTrial = delay;
        }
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
      strays.account('timer');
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
      strays.account('frame');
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
  let sentAt = -Infinity;
  installRequestHooks(() => {
    if (running ? running.depth <= LONGEST_CHAIN : listening) sentAt = performance.now();
  }, life.signal);

  const pending = (): Job[] => [...timers.values(), ...frames.values()];
  const isAnswer = ({ depth, delay, due, youngUntil }: Job): boolean =>
    (depth <= LONGEST_CHAIN || due < youngUntil) && fruitful.get(delay) !== false;
  let watchdog = 0;
  const keepAlive = (): void => {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => life.abort(), ABANDONED_MS);
  };
  const on = (name: string, listener: (event: Event) => void): void =>
    document.addEventListener(name, listener, { signal: life.signal });

  on(CLOCK.listen, () => {
    listening = true;
    scrolls++;
    onTrial = undefined;
    strays.listen();
  });
  on(CLOCK.changed, () => {
    if (onTrial) fruitful.set(onTrial, true);
  });
  on(CLOCK.poll, (event) => {
    listening = false;
    strays.stopListening();
    keepAlive();
    // Those run below count too: the page script has yet to see what they did.
    if (performance.now() < sentAt + REQUEST_EVENT_LAG_MS || strays.pending || pending().some(isAnswer))
      event.preventDefault();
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
    for (const job of pending()) Object.assign(job, { depth: Infinity, youngUntil: 0 });
    strays.forget();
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
