import { HOOK_NEWS, RUN_ALL_FRAMES, RUN_FRAMES, UNHOOK } from '../../messages/timer-hook-events.ts';
import { QUEUES } from '../dom/callback-queues.ts';

/** A chain of callbacks is followed until its links add up to this. A longer one is a loop, and no answer. */
const CHAIN_MS = 1800;
const TIMER_LINK_MS = 200;
const FRAME_LINK_MS = 60;
/** At the first stop, a loop that was running already looks like an answer, so it is followed only three frames. */
const FIRST_FRAME_LINK_MS = 600;
/** Debounced loaders wait less than this. */
const SHORT_TIMER_MS = 600;
/** The delay of a timer that was booked past the hooks is unknown. Debounced loaders mostly stay under this. */
const UNHOOKED_MS = 300;
/** On a busy machine the background hears of a request some frames after the page has made it, and within this. */
export const REQUEST_EVENT_LAG_MS = 200;

const NAMES = ['timer', 'frame', 'idle'] as const;

interface Job {
  queue: (typeof NAMES)[number];
  delay: number;
  due: number;
  /** The length of the chain from the scroll to this job. Infinite for a job that is no answer to anything. */
  chain: number;
  /** Whether a callback of ours has been booked right behind it. */
  marked?: boolean;
}

const kindOf = ({ queue, delay }: Job): string => `${queue} ${delay}`;

/**
 * A page that kept `cancelAnimationFrame` in a variable cancels frames unseen by hooks that came later. So those give
 * it frames only after the browser has run one that they saw, and never once one has failed to run.
 */
const frames = { oneRan: false, oneVanished: false };

/** Gives a hidden Firefox page the animation frame that it would get only once a second. False if it cannot. */
export function runFrames(): boolean {
  const isHeard = (name: string): boolean => !document.dispatchEvent(new Event(name, { cancelable: true }));
  return document.hidden && (isHeard(RUN_ALL_FRAMES) || (frames.oneRan && !frames.oneVanished && isHeard(RUN_FRAMES)));
}

export function unhookTimers(): void {
  document.dispatchEvent(new Event(UNHOOK));
}

/**
 * The timers and animation frames that a page books in answer to a scroll, a first rendering or a response. Most are
 * told by the hooks in main-world/. Libraries that kept the browser's functions book past those, which shows in the ids.
 */
export class ScheduledWork {
  readonly #life = new AbortController();
  readonly #jobs = new Map<string, Job>();
  /** For each queue, how many of the page's bookings are known. */
  readonly #known = { timer: 0, frame: 0, idle: 0 };
  /** For each kind of job that has been waited for, what came of it. */
  readonly #outcomes = new Map<string, 'cancelled' | 'nothing' | 'content'>();
  /** The kinds of job that have ended at this stop, and whether any ran. */
  readonly #ended = new Map<string, boolean>();
  #running: Job | undefined;
  #listening = false;
  #longestMs = 0;
  #stops = 0;
  #sentAt = -Infinity;
  #earlierTimersRan = (): boolean => true;

  constructor() {
    const hear = (event: Event): void => {
      if (event instanceof CustomEvent && typeof event.detail === 'string') this.#hear(event.detail.split(' '));
    };
    document.addEventListener(HOOK_NEWS, hear, { signal: this.#life.signal });
  }

  stop(): void {
    this.#life.abort();
    if (this.#stops > 0) unhookTimers();
  }

  /** What the page books from now until the next report is its answer, apart from timers longer than `longestMs`. */
  listen(longestMs: number): void {
    for (const [kind, ran] of this.#ended) {
      if (ran ? this.#outcomes.get(kind) !== 'content' : !this.#outcomes.has(kind))
        this.#outcomes.set(kind, ran ? 'nothing' : 'cancelled');
    }
    this.#ended.clear();
    this.#listening = true;
    this.#longestMs = longestMs;
    this.#stops++;
    for (const name of NAMES) this.#known[name] = QUEUES[name].count();
  }

  /** Waits for the timers that were booked before the hooks came and are due within `ms`, and for what they book. */
  awaitEarlierTimers(ms: number): void {
    this.#earlierTimersRan = QUEUES.timer.pause(ms);
  }

  /** Content has come into view, so the timers that have just run are worth waiting for. */
  noteContent(): void {
    for (const [kind, ran] of this.#ended) if (ran) this.#outcomes.set(kind, 'content');
  }

  giveUp(): void {
    this.#jobs.clear();
    this.#earlierTimersRan = () => true;
  }

  /** `loading` keeps it listening. `changed` says that something in view has changed, and its next step counts. */
  isPending({ loading, changed, hasRoom }: { loading: boolean; changed: boolean; hasRoom: () => boolean }): boolean {
    if (this.#stops === 0) return false;
    for (const queue of NAMES) {
      const count = QUEUES[queue].count();
      if (count > this.#known[queue] && (this.#listening || (changed && queue === 'frame'))) {
        const delay = queue === 'frame' ? 0 : UNHOOKED_MS;
        this.#jobs.set(`unhooked ${queue}`, { queue, delay, due: performance.now() + delay, chain: 0 });
      }
      this.#known[queue] = count;
    }
    const earlier = !this.#earlierTimersRan();
    this.#listening = loading || earlier;
    const awaited = [...this.#jobs].filter(([, job]) => job.chain <= CHAIN_MS && this.#isPromising(job, hasRoom));
    for (const [key, job] of awaited) this.#mark(key, job);
    // Frames that are run here still count as pending, as the next report has yet to see what they did.
    runFrames();
    return earlier || awaited.length > 0 || performance.now() < this.#sentAt + REQUEST_EVENT_LAG_MS;
  }

  /** A kind of timer that brought nothing at an earlier stop is waited for again only if it can be a lazy loader's. */
  #isPromising(job: Job, hasRoom: () => boolean): boolean {
    const outcome = this.#outcomes.get(kindOf(job));
    if (outcome !== 'nothing') return outcome !== 'cancelled';
    return job.queue === 'frame' || (job.delay <= SHORT_TIMER_MS && hasRoom());
  }

  /** When a callback right behind a job has run, so has the job, unless it was cancelled past the hooks. */
  #mark(key: string, job: Job): void {
    if (job.marked) return;
    job.marked = true;
    const hooked = !key.startsWith('unhooked');
    const end = (): void => {
      if (this.#jobs.get(key) !== job || this.#life.signal.aborted) return;
      if (hooked && job.queue === 'frame') frames.oneVanished = true;
      this.#end(key, job, !hooked);
    };
    QUEUES[job.queue].book(end, Math.max(0, job.due - performance.now()) + 2);
  }

  #end(key: string, job: Job, ran: boolean): void {
    this.#jobs.delete(key);
    if (job.chain <= CHAIN_MS) this.#ended.set(kindOf(job), ran || this.#ended.get(kindOf(job)) === true);
  }

  #hear([news, queue, id, ms]: string[]): void {
    const key = `${queue} ${id}`;
    const chain = this.#running?.chain ?? (this.#listening ? 0 : Infinity);
    if (news === 'sent' && chain <= CHAIN_MS) this.#sentAt = performance.now();
    else if (news === 'cancelled') this.#jobs.delete(key);
    else if (news === 'done') this.#running = undefined;
    else if (news === 'running') {
      const job = this.#jobs.get(key);
      if (job) this.#end(key, job, true);
      if (job?.marked && job.queue === 'frame') frames.oneRan = true;
      this.#running = job;
    } else if (news === 'booked' && (queue === 'timer' || queue === 'frame')) {
      const delay = Number(ms);
      const frameLink = this.#stops > 1 ? FRAME_LINK_MS : FIRST_FRAME_LINK_MS;
      const link = queue === 'frame' ? frameLink : delay > this.#longestMs ? Infinity : Math.max(delay, TIMER_LINK_MS);
      this.#known[queue]++;
      this.#jobs.set(key, { queue, delay, due: performance.now() + delay, chain: chain + link });
    }
  }
}
