import { overlaps } from '../../../protocol/model/geometry.ts';
import type { PageActivity } from '../../messages/settle-calls.ts';
import { boxOf, viewportRect } from '../dom/scrollers.ts';
import { ActivityWatcher } from './page-activity.ts';
import { Survey } from './survey.ts';
import { tellTimerHooks } from './timer-hooks.ts';

/** Kept from one look to the next, so that a ticker is waited for once. */
const restless = new WeakSet<object>();

/** Where the page stood when it last caught up. */
let caughtUpAt: string | undefined;

const standing = (): string => `${scrollX} ${scrollY} ${innerWidth} ${innerHeight} ${location.href}`;

export const isBehind = (): boolean => caughtUpAt !== standing();

/** For whatever may have brought new things into view. */
export function fallBehind(): void {
  caughtUpAt = undefined;
}

/**
 * Watches a hidden page as it is first rendered where it now stands. Only then do its observers fire, its lazy
 * content load and its entrances play.
 */
export class CatchUp {
  readonly #activity = new ActivityWatcher(new Survey(), restless);

  constructor() {
    tellTimerHooks('listen');
  }

  report(): PageActivity {
    const window = viewportRect();
    const changed = [...this.#activity.takeChanges().changed, ...this.#activity.finishAnimations(window)];
    const stirring = changed.filter((element) => overlaps(boxOf(element), window));
    return {
      changedInView: stirring.length > 0,
      // The capture that follows waits for fonts itself.
      pending: this.#activity.pending(window, stirring, false).filter((kind) => kind !== 'fonts'),
      hidden: document.hidden,
      unfilled: this.#activity.unfilled,
    };
  }

  giveUp(): void {
    this.#activity.giveUp();
  }

  stop(): void {
    this.#activity.stop();
  }

  finish(): void {
    this.stop();
    caughtUpAt = standing();
  }
}
