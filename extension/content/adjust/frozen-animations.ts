import { OVERRIDE_ID } from '../dom/overrides.ts';
import type { Root } from '../dom/tree.ts';

/** What `freeze` does: finite animations go to their end, and endless ones wait at their start until `until` aborts. */
export class FrozenAnimations {
  /** Whether any animation was running. */
  hasFrozen = false;
  readonly #heard = new WeakSet<Root>();
  readonly #held = new Map<Animation, { rate: number; time: CSSNumberish | null }>();

  constructor(
    private readonly onChange: () => void,
    private readonly until: AbortSignal,
  ) {
    until.addEventListener('abort', () => this.#resume());
  }

  freezeIn(roots: Iterable<Root>): void {
    for (const root of roots) {
      for (const type of this.#heard.has(root) ? [] : ['animationstart', 'transitionrun'])
        root.addEventListener(type, () => this.freezeIn([root]), { capture: true, signal: this.until });
      this.#heard.add(root);
      for (const animation of root.getAnimations()) this.#freeze(animation);
    }
  }

  #freeze(animation: Animation): void {
    const { id, effect, timeline, playState, playbackRate, currentTime } = animation;
    // One that follows the scroll position stands still already.
    if (id === OVERRIDE_ID || timeline !== document.timeline || playState === 'finished' || !playbackRate) return;
    const end = Number(effect?.getComputedTiming().endTime);
    this.hasFrozen = true;
    this.onChange();
    if (Number.isFinite(end) && playState === 'running') {
      animation.finish();
      return;
    }
    // `pause()` would for good take the animation out of the hands of the page's `animation-play-state`.
    this.#held.set(animation, { rate: playbackRate, time: currentTime });
    animation.playbackRate = 0;
    animation.currentTime = Number.isFinite(end) ? end : 0;
  }

  #resume(): void {
    for (const [animation, { rate, time }] of this.#held) {
      // Setting the time would bring back one that the page has cancelled.
      if (animation.playState !== 'idle' && time !== null) animation.currentTime = time;
      animation.playbackRate = rate;
    }
  }
}
