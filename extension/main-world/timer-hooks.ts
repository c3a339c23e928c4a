import {
  ANSWER_MS,
  ASK_TIMERS,
  type Sending,
  TIMER_LIST,
  type Timer,
  type TimerList,
  UNHOOK,
} from '../messages/timer-hook-events.ts';
import { hook, plainNumber } from './hook.ts';
import { hookScrolls } from './scroll-hooks.ts';

/** The hooks outlive no call, even when the content script could not tell them to go. */
const ABANDONED_MS = 60_000;
/** A longer chain of timers is a loop, however short their delays. */
const MAX_LINKS = 10;
const KEPT_SENDINGS = 20;
/** A loop sets its next timer within this after the last has run, also when it awaits something in between. */
const NEXT_ROUND_MS = 20;
const KIND_CHARS = 300;

/** Only its source can tell that a timer is going to send the visitor on. */
const LEAVES = /\blocation(\.href)?\s*=[^=]|\blocation\.(assign|replace)\(/;

const sourceOf = (callback: unknown): string =>
  typeof callback === 'function'
    ? Function.prototype.toString.call(callback)
    : typeof callback === 'string'
      ? callback
      : '';

/** Timers of which each was set by the one before. `ms` is the sum of their delays. */
interface Chain {
  began: number;
  links: number;
  ms: number;
}

/** The chain of the timer whose callback is running. */
let running: Chain | undefined;

function nextLink(delay: number): Chain {
  const { began, links, ms } = running ?? { began: performance.now(), links: 0, ms: 0 };
  return { began, links: links + 1, ms: ms + delay };
}

const startOf = ({ began, links, ms }: Chain): number | undefined =>
  links <= MAX_LINKS && ms < ANSWER_MS ? began : undefined;

/** Analytics sends so: the request outlives the page, which cannot read the answer. No getter of the page's is run. */
function beaconOf([address, options]: unknown[]): string | undefined {
  const { keepalive, mode } = Object.getOwnPropertyDescriptors(Object(options));
  if (!keepalive?.value || mode?.value !== 'no-cors') return undefined;
  return typeof address === 'string' || address instanceof URL ? URL.parse(address, document.baseURI)?.href : undefined;
}

/** Gives a function that lists what the page has sent last. */
function listSendings(signal: AbortSignal): () => Sending[] {
  let sendings: Sending[] = [];
  for (const [holder, name, isRequest] of [
    [window, 'fetch', true],
    [XMLHttpRequest.prototype, 'send', true],
    [WebSocket.prototype, 'send', false],
    [Worker.prototype, 'postMessage', false],
  ] as const) {
    hook(signal, holder, name, (call, args) => {
      const beacon = name === 'fetch' ? beaconOf(args) : undefined;
      const sending = { at: performance.now(), chainBegan: startOf(nextLink(0)), isRequest, beacon };
      sendings = [...sendings, sending].slice(-KEPT_SENDINGS);
      return call(args);
    });
  }
  return () => sendings;
}

/** Keeps a list of the page's timers and sendings, and answers each `question` event with it. It runs no timer. */
export function listTimers(signal: AbortSignal, question: string, beforeEach?: (delay: number) => void): void {
  const timers = new Map<unknown, Timer>();
  const sendings = listSendings(signal);
  const ranAt = new Map<string | undefined, number>();
  let seen = 0;

  for (const name of ['setTimeout', 'setInterval']) {
    hook(signal, window, name, (call, [callback, ...rest]) => {
      const delay = plainNumber(rest[0]);
      const source = sourceOf(callback);
      const kind = window.event ? undefined : `${delay} ${source.slice(0, KIND_CHARS)}`;
      const repeats = performance.now() - (ranAt.get(kind) ?? -Infinity) < NEXT_ROUND_MS;
      const facts = name === 'setInterval' ? { every: delay } : { leaves: LEAVES.test(source), kind, repeats };
      let chain = nextLink(delay);
      const note = (): void =>
        void timers.set(id, { ...facts, due: performance.now() + delay, chainBegan: startOf(chain) });
      function run(this: unknown, ...args: unknown[]): void {
        running = chain;
        chain = nextLink(delay);
        if (kind) ranAt.set(kind, performance.now());
        if (facts.every === undefined) timers.delete(id);
        else note();
        try {
          if (typeof callback === 'function') Reflect.apply(callback, this, args);
        } finally {
          running = undefined;
        }
      }
      beforeEach?.(delay);
      const id = call([typeof callback === 'function' ? run : callback, ...rest]);
      note();
      seen++;
      return id;
    });
  }
  for (const name of ['clearTimeout', 'clearInterval']) {
    hook(signal, window, name, (call, args) => {
      timers.delete(plainNumber(args[0]));
      return call(args);
    });
  }

  function answer(): void {
    const list: TimerList = { seen, timers: [...timers.values()], sendings: sendings() };
    document.dispatchEvent(new CustomEvent(TIMER_LIST, { detail: JSON.stringify(list) }));
  }
  document.addEventListener(question, answer, { signal });
}

/**
 * For the length of a wait, tells the content script of the page's timers, of what it sends for, and of its smooth
 * scrolls. Nothing else shows that a scroll has set off a debounced loader.
 */
export function installTimerHooks(): void {
  // Hooks on top of hooks could not both be taken out.
  document.dispatchEvent(new Event(UNHOOK));
  const life = new AbortController();
  // A timer would not do, as it would count as one of the page's.
  const signal = AbortSignal.any([life.signal, AbortSignal.timeout(ABANDONED_MS)]);

  listTimers(signal, ASK_TIMERS);
  hookScrolls(signal);
  document.addEventListener(UNHOOK, () => life.abort(), { signal });
}
