import { SCROLL_ASKED } from '../messages/timer-hook-events.ts';
import { hook } from './hook.ts';

/** Tells of each smooth scroll that a script asks for. In a hidden page it would never move, so there it jumps. */
export function hookScrolls(signal: AbortSignal): void {
  for (const holder of [window, Element.prototype]) {
    for (const name of ['scroll', 'scrollTo', 'scrollBy', 'scrollIntoView']) {
      hook(signal, holder, name, (call, args, self) => {
        const options: ScrollOptions = Object(args[0]);
        const scroller = self instanceof Element && name !== 'scrollIntoView' ? self : document.documentElement;
        if (options.behavior === 'smooth' || (scroller && getComputedStyle(scroller).scrollBehavior === 'smooth'))
          document.dispatchEvent(new Event(SCROLL_ASKED));
        return call(document.hidden && options.behavior === 'smooth' ? [{ ...options, behavior: 'instant' }] : args);
      });
    }
  }
}
