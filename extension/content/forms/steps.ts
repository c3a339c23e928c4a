// A fill is a generator, as only the background can send real input or wait precisely in a hidden tab. It yields what
// it needs, and background/act/plan-fill.ts resumes it when that is done.
import type { FillNeed } from '../../messages/form-calls.ts';
import { nextTask } from '../dom/next-frame.ts';
import { targetChanged } from '../input/aim.ts';

export type Steps<Result = void> = AsyncGenerator<FillNeed, Result, undefined>;

/** How long a page may take to show what it was given. A switch or a list often asks its server first. */
export const SHOW_MS = { field: 300, editor: 150, suggestions: 600, paste: 2000, widget: 2000 };

/** Gives the first thing that `look` finds, or what it says after `ms`. */
export async function* until<Found>(ms: number, look: () => Found): Steps<Found> {
  await nextTask();
  const began = performance.now();
  for (;;) {
    const found = look();
    const waited = performance.now() - began;
    if (found || waited >= ms) return found;
    yield { need: 'time', ms: Math.min(ms - waited, 10 + waited / 2) };
  }
}

/** Keeps a fill between two calls of the background. */
export class RunningFill<Result> {
  #steps: Steps<Result> | undefined;

  begin(steps: Steps<Result>): Promise<FillNeed | Result> {
    this.#steps = steps;
    return this.resume();
  }

  async resume(): Promise<FillNeed | Result> {
    if (!this.#steps) throw targetChanged();
    return (await this.#steps.next()).value;
  }
}
