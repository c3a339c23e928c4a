import { hurryTimers } from '../messages/page-events/hurry-timers.ts';
import { ASK_LOAD_TIMERS, PROMPT_MS, RECENT_MS, UNHOOK } from '../messages/timer-hook-events.ts';
import { listTimers } from './timer-hooks.ts';

/**
 * Lists the timers that a page sets from its first script on, until the call that loaded it looks or ends. A page whose
 * timers are all far off can then be pictured at once, and one that has just made a request, or is about to send its
 * visitor on, is known.
 */
export function noteLoadTimers(): void {
  const life = new AbortController();
  const { signal } = life;
  const end = (): void => life.abort();
  // Once Firefox has put a hidden page's timer off for a second, nothing brings it forward.
  listTimers(signal, ASK_LOAD_TIMERS, (delay) => delay <= PROMPT_MS && hurryTimers(delay));
  for (const name of [ASK_LOAD_TIMERS, UNHOOK]) document.addEventListener(name, end, { signal });
  // A timer would not do, as it would count as one of the page's.
  addEventListener('load', () => AbortSignal.timeout(RECENT_MS).addEventListener('abort', end), { signal });
}
