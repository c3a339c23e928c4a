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
    const scrollerOf = ({ target }: Event): Element => (target instanceof Element ? target : document.documentElement);
    const expect = (event: Event): void => void this.#framesLeft.set(scrollerOf(event), QUIET_FRAMES);
    for (const name of ['scroll', SCROLL_ASKED]) addEventListener(name, expect, { capture: true, signal });
    addEventListener('scrollend', (event) => this.#framesLeft.delete(scrollerOf(event)), { capture: true, signal });
    const expectAnchor = (): void => {
      const anchor = document.querySelector(':target');
      const scroller = anchor && [...ancestorsOf(anchor)].find(scrollsSmoothly);
      if (scroller) this.#framesLeft.set(scroller, QUIET_FRAMES);
    };
    expectAnchor();
    addEventListener('hashchange', expectAnchor, { signal });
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
