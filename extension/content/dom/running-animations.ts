import { OVERRIDE_ID } from './overrides.ts';

export interface RunningAnimation {
  animation: Animation;
  effect: KeyframeEffect;
  target: Element;
}

/** The page's own animations that are playing. */
export function animationsIn(roots: Iterable<Document | ShadowRoot>): RunningAnimation[] {
  return [...roots]
    .flatMap((root) => root.getAnimations())
    .flatMap((animation) => {
      const { effect, id, playState, playbackRate } = animation;
      const plays = id !== OVERRIDE_ID && playState === 'running' && playbackRate !== 0;
      return plays && effect instanceof KeyframeEffect && effect.target
        ? [{ animation, effect, target: effect.target }]
        : [];
    });
}
