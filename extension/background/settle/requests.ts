import type { RefreshHeader } from '../../messages/settle-calls.ts';
import { ActionRequests } from './action-requests.ts';
import type { Limits } from './limits.ts';

/** A page hears of a finished request a little after the extension does, and then may make the next. */
const AFTERMATH_MS = 80;
/** A request that begins this soon after one to the same address has ended is its repeat. */
const REPEAT_MS = 2000;
const AT_ONCE_MS = 500;
/** A server that answers after this long has been holding a long poll. */
const HELD_MS = 10_000;
/** The name alone proves nothing, so the first request to such an address is waited for like any other. */
const POLL_NAME = /\b((long-?)?poll(ing)?|cometd?|subscribe|socket\.io|sockjs|signalr)\b/i;

interface Request {
  /** The method and the URL, without its query and its numbers. */
  address: string;
  beganAt: number;
  endedAt?: number;
  /** The longest wait that it, or the request that it repeats, has outlasted. */
  outlasted: number;
  /** Whether a picture should warn of it once it has outlasted a wait. */
  newsworthy: boolean;
}

/** One tab's open requests, and those that have just ended. Their addresses do not leave this class. */
export class RequestLog {
  readonly action = new ActionRequests();
  /** From the response for the tab's page. Its value is empty if there was none. */
  refresh: RefreshHeader | undefined;
  readonly #requests = new Map<string, Request>();

  began(id: string, method: string, url: string): void {
    // A redirect begins again under the same id.
    if (this.#requests.has(id)) return;
    const beganAt = Date.now();
    const path = url.replace(/^\w+:\/\/[^/]*|[?#].*/gs, '');
    const address = `${method} ${url.replace(/[?#].*|\d+/gs, '')}`;
    const request = { address, beganAt, outlasted: 0, newsworthy: !POLL_NAME.test(path) };
    let repeats = false;
    let isRoutine = POLL_NAME.test(path) && method === 'GET';
    for (const [key, earlier] of this.#requests) {
      if (earlier.endedAt === undefined) continue;
      if (beganAt - earlier.endedAt > REPEAT_MS) this.#requests.delete(key);
      else if (!repeats && earlier.address === address) {
        const isPoll =
          (POLL_NAME.test(path) && beganAt - earlier.endedAt < AT_ONCE_MS) ||
          earlier.endedAt - earlier.beganAt > HELD_MS;
        Object.assign(request, { outlasted: isPoll ? Infinity : earlier.outlasted, newsworthy: false });
        repeats = this.#requests.delete(key);
        isRoutine ||= isPoll || (method === 'GET' && earlier.endedAt > this.action.beganAt);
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

  /** For when the page that made them has gone. */
  forgetBefore(time: number): void {
    for (const [id, { beganAt }] of this.#requests) if (beganAt < time) this.#requests.delete(id);
  }

  /** The requests that a wait which starts at `began` attends to. */
  during({ ms, requestAgeMs }: Limits, began = Date.now()): Requests {
    const all = (): Request[] => [...this.#requests.values()];
    const recent = (): Request[] => all().filter(({ beganAt }) => beganAt >= began - requestAgeMs);
    const awaited = (): Request[] => recent().filter(({ outlasted }) => outlasted < ms);
    const activeSince = (time: number): boolean => awaited().some(({ endedAt = Infinity }) => endedAt > time);
    return {
      activeSince,
      isLoading: () => activeSince(Date.now() - AFTERMATH_MS),
      giveUp() {
        for (const request of awaited()) if (request.endedAt === undefined) request.outlasted = ms;
      },
      isUnanswered: () =>
        recent().some(({ endedAt, outlasted, newsworthy }) => !endedAt && outlasted > 0 && newsworthy),
      takeUnanswered() {
        const unanswered = all().filter(
          ({ endedAt, outlasted, newsworthy }) => !endedAt && outlasted >= ms && newsworthy,
        );
        for (const request of unanswered) request.newsworthy = false;
        return unanswered.length > 0;
      },
    };
  }
}

export interface Requests {
  isLoading: () => boolean;
  /** Whether one is open, or has ended since `time`. */
  activeSince: (time: number) => boolean;
  /** Stops waiting for what is open now, and for its repeats. */
  giveUp: () => void;
  /** Whether one of this wait's own was given up on, is no long poll, and is still open. */
  isUnanswered: () => boolean;
  /** Whether any request that was given up on, and is no long poll, is still open. It says so once for each. */
  takeUnanswered: () => boolean;
}
