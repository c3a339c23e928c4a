// Which requests only repeat an earlier one. A page that polls is at rest, and one whose requests lead on is not.

/** A request that begins this soon after one to the same address has ended is its repeat. */
export const REPEAT_MS = 2000;
const AT_ONCE_MS = 500;
/** A round of a poll that takes longer than this was held by the server. */
export const SLOW_MS = 2000;
/** A server that answers after this long has been holding a long poll. */
const HELD_MS = 10_000;
/** Two parts of a page that want the same data ask within this. It is also how far a poll may be off its beat. */
const TOGETHER_MS = 80;
/** The name alone proves nothing, so the first request to such an address is waited for like any other. */
const POLL_NAME = /\b((long-?)?poll(ing)?|cometd?|subscribe|socket\.io|sockjs|signalr)\b/i;
const CURSOR = /([?&](?:since|last|seq|ack|version|rev)\w*=)\d+/gi;

export interface Round {
  url: string;
  isGet: boolean;
  /** The method and the URL, without its query and its numbers. */
  address: string;
  /** The URL without what only defeats a cache. */
  resource: string;
  isNamed: boolean;
  beganAt: number;
  endedAt?: number;
  /** What follows it may be a second try. */
  hasFailed?: boolean;
  /** The longest wait that it, or an earlier round of its poll, has outlasted. */
  outlasted: number;
  /** Whether it is a round of a long poll, which is meant to stay open. */
  isLongPoll: boolean;
  /** How long the last two requests took that it repeats, the latest first. */
  rounds: number[];
  /** How many times in a row the page has asked for this resource before, with nothing done to it in between. */
  repeats: number;
  /** The time since the round before began, and since it ended. A poll keeps one of the two. */
  beat?: [period: number, pause: number];
}

const isNow = (number: string): boolean => [1, 1000].some((ms) => Math.abs(Number(number) * ms - Date.now()) < HELD_MS);

export function firstRound(method: string, url: string): Round {
  const isNamed = POLL_NAME.test(url.replace(/^\w+:\/\/[^/]*|[?#].*/gs, ''));
  return {
    url,
    isGet: method === 'GET',
    address: `${method} ${url.replace(/[?#].*|\d+/gs, '')}`,
    resource: url.replace(/\b_=\d+|\b0\.\d{9,}/g, '').replace(/\d{10,}/g, (number) => (isNow(number) ? '' : number)),
    isNamed,
    beganAt: Date.now(),
    outlasted: 0,
    isLongPoll: isNamed,
    rounds: [],
    repeats: 0,
  };
}

/** Whether a GET asks for the same again, or for what has happened since. Any other number may name another thing. */
export const continuesPoll = (earlier: Round, { resource, isGet }: Round): boolean =>
  isGet && !earlier.hasFailed && resource.replace(CURSOR, '$1') === earlier.resource.replace(CURSOR, '$1');

/**
 * What a request takes over from an ended one to the same address. An address alone shows no poll, as all of a GraphQL
 * app's requests have the same.
 */
export function afterSameAddress(earlier: Round, endedAt: number, next: Round, scrolledAt: number): Partial<Round> {
  const [took, isAtOnce] = [endedAt - earlier.beganAt, next.beganAt - endedAt < AT_ONCE_MS];
  const rounds = [took, ...earlier.rounds.slice(0, 1)];
  const wasHeld = rounds.filter((ms) => ms > SLOW_MS).length >= (next.isGet ? 1 : 2) && took > SLOW_MS;
  const goesOn = wasHeld && scrolledAt < earlier.beganAt && continuesPoll(earlier, next);
  const isLongPoll = earlier.isLongPoll || goesOn || (isAtOnce && wasHeld);
  const isSure = goesOn || (next.isNamed && isAtOnce) || (isLongPoll && took > HELD_MS);
  const keepsOutlasted = isLongPoll || (took <= SLOW_MS && earlier.repeats === 0);
  return { rounds, isLongPoll, outlasted: isSure ? Infinity : keepsOutlasted ? earlier.outlasted : 0 };
}

/**
 * What a GET takes over from the last one for the same resource. The third in a row is a poll's. After an action or a
 * scroll at `causedAt`, a page may fetch the resource anew to show the effect, which only the poll's beat tells apart.
 */
export function afterSameResource(earlier: Round, { beganAt }: Round, causedAt: number): Partial<Round> {
  const beat: Round['beat'] = [beganAt - earlier.beganAt, beganAt - (earlier.endedAt ?? NaN)];
  if (beat[0] < TOGETHER_MS) return {};
  const isOnBeat = beat.some((ms, index) => Math.abs(ms - (earlier.beat?.[index] ?? NaN)) < TOGETHER_MS);
  if (causedAt >= earlier.beganAt && earlier.repeats < 2 && !isOnBeat) return {};
  const repeats = earlier.repeats + 1;
  const isRoutine = repeats >= 2 && (isOnBeat || beganAt - causedAt > REPEAT_MS);
  return { beat, repeats, ...(isRoutine && { outlasted: Infinity }) };
}
