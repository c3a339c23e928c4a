import { ActionRequests } from './action-requests.ts';
import {
  afterSameAddress,
  afterSameResource,
  continuesPoll,
  firstRound,
  REPEAT_MS,
  type Round,
  SLOW_MS,
} from './polls.ts';

/** A page hears of a finished request a little after the extension does, and then may make the next. */
const AFTERMATH_MS = 80;

interface Request extends Round {
  wasNamed?: boolean;
}

/** Whether a request that is still open may be keeping content from the page. Of a quick poll, one round always is open. */
function isOverdue({ endedAt, beganAt, isLongPoll, rounds, repeats, wasNamed }: Request): boolean {
  const isQuickPoll = (rounds.length > 1 || repeats > 1) && Math.max(...rounds, Date.now() - beganAt) <= SLOW_MS;
  return !endedAt && !isLongPoll && !isQuickPoll && !wasNamed;
}

/** One tab's open requests, and those that have just ended. Their addresses do not leave this class. */
export class RequestLog {
  readonly action = new ActionRequests();
  readonly #requests = new Map<string, Request>();
  #scrolledAt = -Infinity;

  began(id: string, method: string, url: string): void {
    // A redirect begins again under the same id.
    if (this.#requests.has(id)) return;
    const request = firstRound(method, url);
    const { beganAt, address, resource, isGet, isNamed } = request;
    const actedAt = this.action.beganAt <= beganAt ? this.action.beganAt : -Infinity;
    let isRoutine = isNamed && isGet;
    let sameResource: Request | undefined;
    for (const [key, earlier] of this.#requests) {
      const { endedAt } = earlier;
      if (endedAt !== undefined && beganAt - endedAt > REPEAT_MS) {
        this.#requests.delete(key);
        continue;
      }
      if (earlier.address !== address) continue;
      if (isGet && earlier.resource === resource) sameResource = earlier;
      if (endedAt === undefined || request.rounds.length > 0) continue;
      // What follows an action is that action's request, unless it goes on with a poll that is known.
      if (endedAt <= actedAt && !isNamed && !(earlier.isLongPoll && continuesPoll(earlier, request))) continue;
      Object.assign(request, afterSameAddress(earlier, endedAt, request, this.#scrolledAt));
      this.#requests.delete(key);
      isRoutine ||= isGet && endedAt > this.action.beganAt;
    }
    if (sameResource)
      Object.assign(request, afterSameResource(sameResource, request, Math.max(actedAt, this.#scrolledAt)));
    this.#requests.set(id, request);
    if (!isRoutine && request.outlasted !== Infinity) this.action.began(id);
  }

  /** What the page asks for next may be its answer to this scroll, however much it looks like the last. */
  noteScroll(): void {
    this.#scrolledAt = Date.now();
  }

  ended(id: string, hasFailed = false): void {
    const request = this.#requests.get(id);
    if (request && request.endedAt === undefined) Object.assign(request, { endedAt: Date.now(), hasFailed });
    this.action.ended(id);
  }

  /** For a response that is not meant to end, or that is part of a video. */
  forget(id: string): void {
    this.action.ended(id);
    this.#requests.delete(id);
  }

  /** For when their ends will go unheard. */
  forgetAll(): void {
    for (const id of this.#requests.keys()) this.forget(id);
  }

  /** Forgets the requests of the page before, which stay open in the back-forward cache. */
  pageCame(askedAt: number): void {
    this.action.arrived();
    for (const [id, { beganAt }] of this.#requests) if (beganAt < askedAt) this.#requests.delete(id);
  }

  /** The requests that a wait which starts at `began` attends to. */
  during({ ms, requestAgeMs }: { ms: number; requestAgeMs: number }, began = Date.now()): Requests {
    const all = (): Request[] => [...this.#requests.values()];
    const recent = (): Request[] => all().filter(({ beganAt }) => beganAt >= began - requestAgeMs);
    const awaited = (): Request[] => recent().filter(({ outlasted }) => outlasted < ms);
    const active = (since = Date.now() - AFTERMATH_MS): Request[] =>
      awaited().filter(({ endedAt = Infinity }) => endedAt > since);
    return {
      activeSince: (time) => active(time).length > 0,
      latestAt: () => Math.max(0, ...all().map(({ beganAt }) => beganAt)),
      isLoading: () => active().length > 0,
      isLoadingNews: () => active().some(({ repeats }) => repeats === 0),
      excuse(urls) {
        for (const request of all())
          if (urls.includes(request.url)) Object.assign(request, { outlasted: Infinity, wasNamed: true });
      },
      giveUp() {
        for (const request of awaited()) if (request.endedAt === undefined) request.outlasted = ms;
      },
      isUnanswered: () => recent().some((request) => request.outlasted > 0 && isOverdue(request)),
      takeUnanswered() {
        const unanswered = all().filter((request) => request.outlasted >= ms && isOverdue(request));
        for (const request of unanswered) request.wasNamed = true;
        return unanswered.length > 0;
      },
    };
  }
}

export interface Requests {
  isLoading: () => boolean;
  /** The same without what the page has asked for before. The timer that follows such a request starts the next round. */
  isLoadingNews: () => boolean;
  /** Stops waiting for the requests to these addresses, whose answers the page does not read. */
  excuse: (urls: string[]) => void;
  /** When the latest began. */
  latestAt: () => number;
  /** Whether one is open, or has ended since `time`. */
  activeSince: (time: number) => boolean;
  /** Stops waiting for what is open now, and for its repeats. */
  giveUp: () => void;
  /** Whether one of this wait's own was given up on, is no long poll, and is still open. */
  isUnanswered: () => boolean;
  /** Whether any request that was given up on, and is no long poll, is still open. It says so once for each. */
  takeUnanswered: () => boolean;
}
