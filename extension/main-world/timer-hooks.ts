import { hurryTimers } from '../both-worlds/hurry-timers.ts';
import { HOOK_NEWS, type HookNews, RUN_FRAMES, UNHOOK } from '../messages/timer-hook-events.ts';
import { hookFrames } from './frame-hooks.ts';
import { hook, plainNumber } from './hook.ts';
import { hookScrolls } from './scroll-hooks.ts';

/** The hooks outlive no call, even when the content script could not tell them to go. */
const ABANDONED_MS = 60_000;

/**
 * Tells the content script of the timers and animation frames that the page books, and of what it sends for. Nothing
 * else shows that a scroll has set off a debounced loader. Every call goes on to the browser, which alone runs timers.
 */
export function installTimerHooks(): void {
  // Hooks on top of hooks could not both be taken out.
  document.dispatchEvent(new Event(UNHOOK));
  const life = new AbortController();
  // A timer would not do, as it would count as one of the page's.
  const signal = AbortSignal.any([life.signal, AbortSignal.timeout(ABANDONED_MS)]);

  function tell(news: HookNews, ...job: unknown[]): void {
    if (!signal.aborted) document.dispatchEvent(new CustomEvent(HOOK_NEWS, { detail: [news, ...job].join(' ') }));
  }

  function hookQueue(queue: 'timer' | 'frame', book: string, cancel: string): void {
    const hurry = (): void => void (queue === 'timer' && !signal.aborted && hurryTimers());
    hook(signal, window, book, (call, [callback, ...rest]) => {
      if (typeof callback !== 'function') return call([callback, ...rest]);
      function run(this: unknown, ...args: unknown[]): void {
        hurry();
        tell('running', queue, id);
        try {
          if (typeof callback === 'function') Reflect.apply(callback, this, args);
        } finally {
          tell('done');
        }
      }
      hurry();
      const id = call([run, ...rest]);
      tell('booked', queue, id, queue === 'timer' ? plainNumber(rest[0]) : 0);
      return id;
    });
    hook(signal, window, cancel, (call, args) => {
      tell('cancelled', queue, plainNumber(args[0]));
      hurry();
      return call(args);
    });
  }

  // These lie under the hooks below, so they must go last. A dependent signal aborts after its source.
  hookFrames(AbortSignal.any([signal]), RUN_FRAMES);
  hookScrolls(signal);
  hookQueue('timer', 'setTimeout', 'clearTimeout');
  hookQueue('frame', 'requestAnimationFrame', 'cancelAnimationFrame');
  for (const [holder, name] of [
    [window, 'fetch'],
    [XMLHttpRequest.prototype, 'send'],
    [WebSocket.prototype, 'send'],
    [Worker.prototype, 'postMessage'],
  ] as const) {
    hook(signal, holder, name, (call, args) => {
      tell('sent');
      return call(args);
    });
  }
  document.addEventListener(UNHOOK, () => life.abort(), { signal });
}
