import { SCROLL_ASKED } from '../../messages/timer-hook-events.ts';
import { ancestorsOf } from '../dom/tree.ts';

/** A smooth scroll first moves in its second frame, and may miss a frame as it slows down. */
const QUIET_FRAMES = 3;

const scrollsSmoothly = (element: Element): boolean => getComputedStyle(element).scrollBehavior === 'smooth';

/** Watches for smooth scrolls, which leave no trace in the markup and are no animation that a script can list. */
export class SmoothScrolls {
  /** For each box that may be moving, how many more frames it must hold still. */
  readonly #framesLeft = new Map<Element, number>();

  watch(signal: AbortSignal): void {
    // A box that scrolls on after a `scrollend` is moved in steps by a script, as a ticker is.
    const ended = new Set<Element>();
    const listen = (name: string, hear: (scroller: Element) => void): void =>
      addEventListener(name, ({ target }) => hear(target instanceof Element ? target : document.documentElement), {
        capture: true,
        signal,
      });
    const expect = (scroller: Element): void => {
      ended.clear();
      this.#framesLeft.set(scroller, QUIET_FRAMES);
    };
    const expectAnchor = (): void => {
      const anchor = document.querySelector(':target');
      const scroller = anchor && [...ancestorsOf(anchor)].find(scrollsSmoothly);
      if (scroller) expect(scroller);
    };
    expectAnchor();
    listen('hashchange', expectAnchor);
    listen(SCROLL_ASKED, expect);
    listen('scroll', (scroller) => ended.has(scroller) || this.#framesLeft.set(scroller, QUIET_FRAMES));
    listen('scrollend', (scroller) => {
      ended.add(scroller);
      this.#framesLeft.delete(scroller);
    });
  }

  /** The boxes that may still be moving. Call it once in each frame. */
  moving(): Element[] {
    for (const [scroller, left] of this.#framesLeft) {
      if (left > 0) this.#framesLeft.set(scroller, left - 1);
      else this.#framesLeft.delete(scroller);
    }
    return [...this.#framesLeft.keys()];
  }
}
