import type { HeardRequests } from '../../messages/settle-calls.ts';
import {
  ANSWER_MS,
  ASK_TIMERS,
  PROMPT_MS,
  type Sending,
  type Timer,
  UNHOOK,
} from '../../messages/timer-hook-events.ts';
import { QUEUES } from '../dom/callback-queues.ts';
import { framesHaveRun, mayBePausing, runFrames } from './frames.ts';
import { sentDuringLoad } from './last-rest.ts';
import { askForTimers, timersHaveRun } from './timers.ts';

/** On a busy machine the background hears of a request some frames after the page has made it, and within this. */
const REQUEST_EVENT_LAG_MS = 200;

/** Whether the background may be yet to hear of it. Of a socket's or a worker's reply it never does. */
function mayBeUnheard({ at, isRequest }: Sending, { latestAt }: HeardRequests): boolean {
  const age = performance.now() - at;
  return age < REQUEST_EVENT_LAG_MS && !(isRequest && latestAt >= Date.now() - age);
}

/** The kinds of timer that were still setting one another when a wait ended. */
const loops = new Set<string | undefined>();
/** When that was last looked at, and how many timers the page had booked by then. */
let loopsSeen = { at: 0, booked: 0 };

/** A loop that goes on books timers at a steady rate. Without them it was only a chain, and has ended. */
function forgetEndedLoops(booked: number): void {
  const at = performance.now();
  if (at - loopsSeen.at < ANSWER_MS) return;
  if (booked - loopsSeen.booked < Math.floor((at - loopsSeen.at) / ANSWER_MS)) loops.clear();
  loopsSeen = { at, booked };
}

export function unhookTimers(): void {
  document.dispatchEvent(new Event(UNHOOK));
}

/**
 * What a page books in answer to a scroll, an action, a first rendering or a response. An answer is whatever it books
 * while this listens, with the timers that those set in turn. The hooks in main-world/ list the timers. A library that
 * kept the browser's `setTimeout` books past the hooks, which shows in the ids.
 */
export class ScheduledWork {
  readonly #life = new AbortController();
  /** When it listened last. `to` is Infinity while it does. */
  #span: { from: number; to: number } | undefined;
  #mayBeHooked = false;
  /** How many timers the page had booked past the hooks at the last report. */
  #unseen = 0;
  #unseenDue = -Infinity;
  #earlierDue = -Infinity;
  #awaitedFrame = 0;
  /** How many idle callbacks the page had booked at the last report, and whether those of an answer have yet to run. */
  #idle = { booked: 0, isAwaited: false };
  #sentAt = -Infinity;
  /** As of the last report. */
  beacons: string[] = [];

  constructor() {
    addEventListener('beforeunload', () => this.noteRequest(), { signal: this.#life.signal });
  }

  stop(): void {
    this.#life.abort();
    if (!this.#mayBeHooked) return;
    for (const { kind, repeats } of askForTimers(ASK_TIMERS)?.timers ?? []) if (kind && repeats) loops.add(kind);
    unhookTimers();
  }

  /** Listens until the next report, and for as long as requests or earlier timers are then waited for. */
  listen(): void {
    this.#mayBeHooked = true;
    this.#span = { from: performance.now(), to: Infinity };
    const booked = QUEUES.timer.count();
    forgetEndedLoops(booked);
    this.#unseen = booked - (askForTimers(ASK_TIMERS)?.seen ?? 0);
    this.#idle.booked = QUEUES.idle.count();
  }

  /** Waits for the timers that were booked before it listened and are due by this time, and for what they book. */
  awaitEarlierTimers(due: number): void {
    this.#earlierDue = Math.max(this.#earlierDue, due);
    if (this.#span) this.#span.from = 0;
  }

  /** Waits until the background can have heard of a request that the page has just made. */
  noteRequest(): void {
    this.#sentAt = performance.now();
  }

  giveUp(): void {
    this.#span = undefined;
    this.#unseenDue = this.#earlierDue = -Infinity;
    this.#awaitedFrame = 0;
    this.#idle.isAwaited = false;
  }

  /** `changed` says that something in view has changed, and the next frame may bring its next step. */
  isPending(heard: HeardRequests, changed: boolean): boolean {
    const awaitsEarlier = !timersHaveRun(this.#earlierDue);
    const isPausing = mayBePausing();
    const listens = this.#span?.to === Infinity;
    const awaitsAnswer =
      this.#span !== undefined &&
      [this.#awaitsTimers(listens, heard), this.#awaitsFrame(listens || changed), this.#awaitsIdle(listens)].includes(
        true,
      );
    if (this.#span)
      this.#span.to = heard.loading || awaitsEarlier ? Infinity : Math.min(this.#span.to, performance.now());
    // A frame that is run here still counts as pending, as the next report has yet to see what it did.
    runFrames();
    return awaitsEarlier || isPausing || awaitsAnswer || performance.now() < this.#sentAt + REQUEST_EVENT_LAG_MS;
  }

  #awaitsTimers(listens: boolean, heard: HeardRequests): boolean {
    const { seen = 0, timers = [], sendings = [] } = askForTimers(ASK_TIMERS) ?? {};
    const unseen = QUEUES.timer.count() - seen;
    if (listens && unseen > this.#unseen) this.#unseenDue = performance.now() + PROMPT_MS;
    this.#unseen = unseen;
    const dues = timers.filter((timer) => this.#isAnswer(timer) && !loops.has(timer.kind)).map(({ due }) => due);
    const sent = [...sentDuringLoad(), ...sendings.filter((one) => this.#isAnswer({ ...one, due: one.at }))];
    this.beacons = sent.flatMap(({ beacon }) => beacon ?? []);
    return !timersHaveRun(Math.max(this.#unseenDue, ...dues)) || sent.some((one) => mayBeUnheard(one, heard));
  }

  #awaitsFrame(listens: boolean): boolean {
    if (listens) this.#awaitedFrame = QUEUES.frame.count();
    return !framesHaveRun(this.#awaitedFrame);
  }

  #awaitsIdle(listens: boolean): boolean {
    const booked = QUEUES.idle.count();
    if (listens && booked > this.#idle.booked) {
      const idle = { booked, isAwaited: true };
      QUEUES.idle.book(() => (idle.isAwaited = false), PROMPT_MS);
      this.#idle = idle;
    }
    this.#idle.booked = booked;
    return this.#idle.isAwaited;
  }

  #isAnswer({ chainBegan = -1, due }: Timer): boolean {
    if (!this.#span) return false;
    const { from, to } = this.#span;
    return from <= chainBegan && chainBegan <= to && due < performance.now() + ANSWER_MS;
  }
}
