import { hurryTimers } from '../both-worlds/hurry-timers.ts';
import { ASK_LOAD_TIMERS, LOAD_TIMERS, UNHOOK } from '../messages/timer-hook-events.ts';
import { hook, plainNumber } from './hook.ts';

/** Later than this after a load, a look does not wait for the load's timers anyway. */
const AFTER_LOAD_MS = 5000;

/** Only its source can tell that a timer is going to send the visitor on. */
const LEAVES = /\blocation(\.href)?\s*=[^=]|\blocation\.(assign|replace)\(/;

const sourceOf = (callback: unknown): string =>
  typeof callback === 'function'
    ? Function.prototype.toString.call(callback)
    : typeof callback === 'string'
      ? callback
      : '';

/**
 * Notes the timers that a page books from its first script on, until the call that loaded it looks or ends. A page
 * whose timers are all far off can then be pictured at once. Without this, a look gives them 350 ms.
 */
export function noteLoadTimers(): void {
  const life = new AbortController();
  const { signal } = life;
  const pending = new Map<unknown, { due: number; repeats: boolean; callback: unknown }>();
  let booked = 0;

  for (const name of ['setTimeout', 'setInterval']) {
    const repeats = name === 'setInterval';
    hook(signal, window, name, (call, [callback, ...rest]) => {
      const delay = plainNumber(rest[0]);
      const note = (): void => void pending.set(id, { due: performance.now() + delay, repeats, callback });
      function run(this: unknown, ...args: unknown[]): void {
        if (!signal.aborted) hurryTimers();
        if (repeats && !signal.aborted) note();
        else pending.delete(id);
        if (typeof callback === 'function') Reflect.apply(callback, this, args);
      }
      hurryTimers();
      const id = call([typeof callback === 'function' ? run : callback, ...rest]);
      booked++;
      note();
      return id;
    });
  }
  for (const name of ['clearTimeout', 'clearInterval']) {
    hook(signal, window, name, (call, args) => {
      pending.delete(plainNumber(args[0]));
      hurryTimers();
      return call(args);
    });
  }

  function answer(asked: Event): void {
    const limit = asked instanceof CustomEvent ? plainNumber(asked.detail) : 0;
    const now = performance.now();
    let wait = -1;
    let leavesIn = Infinity;
    for (const { due, repeats, callback } of pending.values()) {
      if (!repeats && LEAVES.test(sourceOf(callback))) leavesIn = Math.min(leavesIn, due - now);
      if (due - now <= limit) wait = Math.max(wait, repeats ? limit : due - now, 0);
    }
    document.dispatchEvent(new CustomEvent(LOAD_TIMERS, { detail: `${booked} ${wait} ${leavesIn}` }));
    life.abort();
  }
  const end = (): void => life.abort();
  document.addEventListener(ASK_LOAD_TIMERS, answer, { signal });
  document.addEventListener(UNHOOK, end, { signal });
  // A timer would not do, as it would count as one of the page's.
  addEventListener('load', () => AbortSignal.timeout(AFTER_LOAD_MS).addEventListener('abort', end), { signal });
}
