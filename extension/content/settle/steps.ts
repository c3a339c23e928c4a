import { QUEUES } from '../dom/callback-queues.ts';
import { setSteady } from './awaited.ts';
import { framesHaveRun } from './frames.ts';
import { SteadyChange } from './steady.ts';
import { STEP_MS, timersHaveRun } from './timers.ts';

/** An element that has changed in this many reports is being animated. */
const STEPS_OF_ANIMATION = 3;

interface Step {
  count: number;
  at: number;
  /** How many frames the page had asked for by then. */
  frames: number;
  change: SteadyChange;
}

/** Watches for elements that a script animates. One has stopped when its next step, by a timer or a frame, has not come. */
export class Steps {
  readonly #latest = new Map<Element, Step>();
  #needed = STEPS_OF_ANIMATION;

  clear(): void {
    this.#latest.clear();
  }

  /** For a watch that may have missed an animation's first steps. */
  expectAnimation(): void {
    this.#needed = 1;
  }

  note(changed: Element[]): void {
    const [at, frames] = [performance.now(), QUEUES.frame.count()];
    for (const element of changed) {
      const { count = 0, change = new SteadyChange(element) } = this.#latest.get(element) ?? {};
      this.#latest.set(element, { count: count + 1, at, frames, change });
      if (change.step()) setSteady(element, true);
    }
  }

  animated(): Element[] {
    const hasStopped = ({ at, frames }: Step): boolean => timersHaveRun(at + STEP_MS) && framesHaveRun(frames);
    return [...this.#latest]
      .filter(([, step]) => step.count >= this.#needed && !hasStopped(step))
      .map(([element]) => element);
  }
}
