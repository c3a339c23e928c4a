import { overlaps } from '../../../protocol/model/geometry.ts';
import { walk } from '../dom/tree.ts';

/** A script that has changed an element this often, and this lately, is animating it. */
const STEPS = 3;
const STEP_MS = 120;

const inSight = (element: Element): boolean =>
  overlaps(element.getBoundingClientRect(), { x: 0, y: 0, width: innerWidth, height: innerHeight });

function hasEndingAnimation(root: Document | ShadowRoot): boolean {
  return root.getAnimations().some(({ effect, playState, timeline }) => {
    const ends = timeline === document.timeline && Number.isFinite(effect?.getComputedTiming().endTime);
    const target = effect instanceof KeyframeEffect ? effect.target : null;
    return ends && playState === 'running' && target !== null && inSight(target);
  });
}

/** Tells whether the page is still moving. What never ends, such as a spinner, does not count. */
export class Motion {
  readonly #changes = new Map<Element, { first: number; last: number; count: number }>();

  constructor(until: AbortSignal) {
    const observer = new MutationObserver((records) => {
      const now = Date.now();
      for (const { target } of records) {
        if (!(target instanceof Element)) continue;
        const { first = now, last = 0, count = 0 } = this.#changes.get(target) ?? {};
        this.#changes.set(target, { first, last: now, count: count + Number(last !== now) });
      }
    });
    observer.observe(document, { subtree: true, attributeFilter: ['style', 'transform'] });
    until.addEventListener('abort', () => observer.disconnect());
  }

  /** A script's animation that ran before `since` is not the action's doing. */
  isMoving(since: number): boolean {
    for (const [element, { first, last, count }] of this.#changes) {
      if (first >= since && count >= STEPS && Date.now() - last < STEP_MS && inSight(element)) return true;
    }
    let moving = hasEndingAnimation(document);
    walk(document.documentElement, ({ shadowRoot }) => {
      moving ||= shadowRoot !== null && hasEndingAnimation(shadowRoot);
      return !moving;
    });
    return moving;
  }
}
