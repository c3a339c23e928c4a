import { RUN_FRAMES } from '../messages/timer-hook-events.ts';
import { hook, plainNumber } from './hook.ts';

/**
 * Gives the page an animation frame at each `RUN_FRAMES` event, and cancels the event to say that it was heard. It must
 * come before the page's scripts: one that kept `cancelAnimationFrame` would have its cancelled callbacks run.
 */
export function hookFrames(signal: AbortSignal): void {
  const { cancelAnimationFrame } = window;
  const waiting = new Map<unknown, FrameRequestCallback>();

  hook(signal, window, 'requestAnimationFrame', (call, args) => {
    const [callback] = args;
    if (typeof callback !== 'function') return call(args);
    const run = (time: number): void => {
      waiting.delete(id);
      callback(time);
    };
    const id = call([run]);
    waiting.set(id, run);
    return id;
  });
  hook(signal, window, 'cancelAnimationFrame', (call, args) => {
    waiting.delete(plainNumber(args[0]));
    return call(args);
  });

  function runFrames(event: Event): void {
    event.preventDefault();
    const now = performance.now();
    for (const [id, run] of [...waiting]) {
      // An earlier callback may have cancelled this one.
      if (!waiting.has(id)) continue;
      cancelAnimationFrame(Number(id));
      try {
        run(now);
      } catch (error) {
        reportError(error);
      }
    }
  }
  document.addEventListener(RUN_FRAMES, runFrames, { signal });
}
