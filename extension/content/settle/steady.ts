// Tells what goes on by design from what is on its way to an end, such as a bar that grows or a number that counts up.
import { apart } from '../../../protocol/model/geometry.ts';
import { boxOf } from '../dom/scrollers.ts';

/** What has been steady for this long, and over this many steps, stays so. */
const STEADY = { ms: 900, steps: 9 };
/** A slide that eases in or out changes its speed by more than this between the thirds of that time. */
const SPEED_RATIO = 1.3;
const TIME_OF_DAY = /^\D{0,30}[\d\s/.,-]{0,12}\d:\d\d[\d:.,]*\D{0,12}$/;

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

/** One element that a script keeps changing. It is steady if it is a clock, or a ticker that moves at one speed. */
export class SteadyChange {
  #places: { at: number; x: number; y: number; shape: string }[] = [];

  constructor(private readonly element: Element) {}

  /** Call it at each change. Says whether the element is steady. */
  step(): boolean {
    const { x, y, width, height } = boxOf(this.element);
    const shape = [Math.round(width), Math.round(height), getComputedStyle(this.element).opacity].join();
    const at = performance.now();
    const isClock = this.element.childElementCount === 0 && TIME_OF_DAY.test(this.element.textContent ?? '');
    if (!isClock && this.#places[0]?.shape !== shape) this.#places = [];
    this.#places.push({ at, x, y, shape });
    const [first] = this.#places;
    if (!first || at - first.at < STEADY.ms || this.#places.length <= STEADY.steps) return false;
    return isClock || (this.#keepsItsSpeed() && !this.element.closest('[role=progressbar]'));
  }

  #keepsItsSpeed(): boolean {
    // Steps come unevenly, so each speed is taken over several. A median leaves out the jump back to the start.
    const span = Math.ceil(this.#places.length / 12);
    const speeds = this.#places.slice(span).map((to, index) => {
      const from = this.#places[index] ?? to;
      return apart(from, to) / (to.at - from.at);
    });
    const third = speeds.length / 3;
    const thirds = [0, 1, 2].map((n) => median(speeds.slice(n * third, (n + 1) * third)));
    return Math.max(...thirds) < SPEED_RATIO * Math.min(...thirds);
  }
}

/** A pixel that has held still for this long is new ground when it changes. */
const FRESH_MS = 300;
/** Of the changes in a film, no more than this share are on new ground. */
const FRESH_SHARE = 0.005;

/** One canvas that keeps changing. A chart that grows keeps reaching new ground, and a film repaints the same pixels. */
export class CanvasFilm {
  #isSteady = false;
  #changedAt: Float32Array | undefined;
  #lastAt = -Infinity;
  #run = { began: 0, steps: 0, changes: 0, fresh: 0 };

  /** Call it at each change. Says whether the canvas is steady. What plays while the page `isLoading` may be a sign of that. */
  step(before: Int32Array, now: Int32Array, isLoading: boolean): boolean {
    const at = performance.now();
    this.#changedAt ??= new Float32Array(now.length);
    const [changedAt, run] = [this.#changedAt, this.#run];
    for (let index = 0; index < now.length; index++) {
      if (now[index] === before[index]) continue;
      run.changes++;
      if (at - (changedAt[index] ?? 0) > FRESH_MS) run.fresh++;
      changedAt[index] = at;
    }
    // Of the time between two waits nothing is known.
    const counts = at - this.#lastAt < FRESH_MS && !isLoading;
    this.#lastAt = at;
    const hasGrown = run.fresh > run.changes * FRESH_SHARE;
    const isLong = ++run.steps > STEADY.steps && at - run.began >= STEADY.ms;
    if (counts && (hasGrown || isLong)) this.#isSteady = !hasGrown;
    if (!counts || hasGrown || isLong) this.#run = { began: at, steps: 0, changes: 0, fresh: 0 };
    return this.#isSteady;
  }
}
