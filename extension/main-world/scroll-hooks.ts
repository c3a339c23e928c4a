import { SCROLL_ASKED } from '../messages/timer-hook-events.ts';
import { hook } from './hook.ts';

/** Tells of each scroll that a script asks for. In a hidden page a smooth one would never move, so there it jumps. */
export function hookScrolls(signal: AbortSignal): void {
  for (const holder of [window, Element.prototype]) {
    for (const name of ['scroll', 'scrollTo', 'scrollBy', 'scrollIntoView']) {
      hook(signal, holder, name, (call, args) => {
        document.dispatchEvent(new Event(SCROLL_ASKED));
        const options: ScrollOptions = Object(args[0]);
        return call(document.hidden && options.behavior === 'smooth' ? [{ ...options, behavior: 'instant' }] : args);
      });
    }
  }
}
