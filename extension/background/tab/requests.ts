import { ActionRequests } from './action-requests.ts';

/** A page hears of a finished request a little after the extension does, and then may make the next. */
const AFTERMATH_MS = 80;
/** A request that begins this soon after one to the same address has ended is its repeat. */
const REPEAT_MS = 2000;
const AT_ONCE_MS = 500;
/** A round of a poll that takes longer than this was held by the server. */
const SLOW_MS = 2000;
/** A server that answers after this long has been holding a long poll. */
const HELD_MS = 10_000;
/** The name alone proves nothing, so the first request to such an address is waited for like any other. */
const POLL_NAME = /\b((long-?)?poll(ing)?|cometd?|subscribe|socket\.io|sockjs|signalr)\b/i;

interface Request {
  /** The method and the URL, without its query and its numbers. */
  address: string;
  beganAt: number;
  endedAt?: number;
  /** The longest wait that it, or an earlier round of its poll, has outlasted. */
  outlasted: number;
  /** Whether it is a round of a long poll, which is meant to stay open. */
  isLongPoll: boolean;
  /** How long the last two requests took that it repeats, the latest first. */
  rounds: number[];
  wasNamed?: boolean;
}

/**
 * What a request takes over from the one that it repeats. An address alone shows no poll, as all of a GraphQL app's
 * requests have the same.
 */
function nextRound(
  earlier: Request,
  took: number,
  pause: number,
  { isGet, isNamed }: { isGet: boolean; isNamed: boolean },
): Partial<Request> {
  const rounds = [took, ...earlier.rounds.slice(0, 1)];
  const wasHeld = rounds.filter((ms) => ms > SLOW_MS).length >= (isGet ? 1 : 2) && took > SLOW_MS;
  const isLongPoll = earlier.isLongPoll || (pause < AT_ONCE_MS && wasHeld);
  const isSure = (isNamed && pause < AT_ONCE_MS) || (isLongPoll && took > HELD_MS);
  return { rounds, isLongPoll, outlasted: isSure ? Infinity : isLongPoll || took <= SLOW_MS ? earlier.outlasted : 0 };
}

/** Whether a request that is still open may be keeping content from the page. Of a quick poll, one round always is open. */
function isOverdue({ endedAt, beganAt, isLongPoll, rounds, wasNamed }: Request): boolean {
  const isQuickPoll = rounds.length > 1 && Math.max(...rounds, Date.now() - beganAt) <= SLOW_MS;
  return !endedAt && !isLongPoll && !isQuickPoll && !wasNamed;
}

/** One tab's open requests, and those that have just ended. Their addresses do not leave this class. */
export class RequestLog {
  readonly action = new ActionRequests();
  readonly #requests = new Map<string, Request>();

  began(id: string, method: string, url: string): void {
    // A redirect begins again under the same id.
    if (this.#requests.has(id)) return;
    const beganAt = Date.now();
    const path = url.replace(/^\w+:\/\/[^/]*|[?#].*/gs, '');
    const address = `${method} ${url.replace(/[?#].*|\d+/gs, '')}`;
    const [isGet, isNamed] = [method === 'GET', POLL_NAME.test(path)];
    const request: Request = { address, beganAt, outlasted: 0, isLongPoll: isNamed, rounds: [] };
    let isRoutine = isNamed && isGet;
    for (const [key, earlier] of this.#requests) {
      const { endedAt } = earlier;
      if (endedAt === undefined) continue;
      // What follows an action is that action's request, and no round of a poll.
      const followsAction = endedAt <= this.action.beganAt && this.action.beganAt <= beganAt;
      const mayRepeat = request.rounds.length === 0 && (isNamed || !followsAction);
      if (beganAt - endedAt > REPEAT_MS) this.#requests.delete(key);
      else if (mayRepeat && earlier.address === address) {
        Object.assign(request, nextRound(earlier, endedAt - earlier.beganAt, beganAt - endedAt, { isGet, isNamed }));
        this.#requests.delete(key);
        isRoutine ||= request.outlasted === Infinity || (isGet && endedAt > this.action.beganAt);
      }
    }
    this.#requests.set(id, request);
    if (!isRoutine) this.action.began(id);
  }

  ended(id: string): void {
    const request = this.#requests.get(id);
    if (request) request.endedAt ??= Date.now();
    this.action.ended(id);
  }

  /** For a response that is not meant to end, or that is part of a video. */
  forget(id: string): void {
    this.action.ended(id);
    this.#requests.delete(id);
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
    const activeSince = (time: number): boolean => awaited().some(({ endedAt = Infinity }) => endedAt > time);
    return {
      activeSince,
      latestAt: () => Math.max(0, ...all().map(({ beganAt }) => beganAt)),
      isLoading: () => activeSince(Date.now() - AFTERMATH_MS),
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
