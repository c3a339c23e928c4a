// Tells what goes on by design from what is on its way to an end, such as a bar that grows or a number that counts up.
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
    return isClock || this.#keepsItsSpeed();
  }

  #keepsItsSpeed(): boolean {
    // Steps come unevenly, so each speed is taken over several. A median leaves out the jump back to the start.
    const span = Math.ceil(this.#places.length / 12);
    const speeds = this.#places.slice(span).map((to, index) => {
      const from = this.#places[index] ?? to;
      return Math.hypot(to.x - from.x, to.y - from.y) / (to.at - from.at);
    });
    const third = speeds.length / 3;
    const thirds = [0, 1, 2].map((n) => median(speeds.slice(n * third, (n + 1) * third)));
    return Math.max(...thirds) < SPEED_RATIO * Math.min(...thirds);
  }
}

/** One canvas that keeps changing. A chart that grows reaches new pixels, and a film only repaints those that it had. */
export class CanvasFilm {
  readonly #painted = new Set<number>();
  #since = { at: 0, steps: 0 };
  #lastAt = 0;

  /** Call it at each change. Says whether the canvas is steady. */
  step(before: Int32Array, now: Int32Array): boolean {
    const at = performance.now();
    // A chart that is drawn anew grows over the ground of the last one.
    if (at - this.#lastAt > STEADY.ms) this.#painted.clear();
    this.#lastAt = at;
    const known = this.#painted.size;
    for (let index = 0; index < now.length; index++) if (now[index] !== before[index]) this.#painted.add(index);
    if (this.#painted.size > known) this.#since = { at, steps: 0 };
    return ++this.#since.steps > STEADY.steps && at - this.#since.at >= STEADY.ms;
  }
}
