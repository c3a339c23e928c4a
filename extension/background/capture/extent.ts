import { between, bottom, intersect, isEmpty, type Rect, right, type Size } from '../../../protocol/model/geometry.ts';
import type { TileView } from './tile-view.ts';
import { WARNINGS } from './warnings.ts';

/** A page that adds to its end more often than this is taken to have none. */
const MAX_REFILLS = 5;
/** In CSS pixels. Browsers round the size of content, so its last pixel or two can be out of reach. */
const ROUNDING = 2;
const FAR = 1e9;

/** How much content a pane has, in device pixels. It follows the content as that grows and shrinks. */
export class Extent {
  /** Why the pane is not whole. */
  readonly cuts = new Set<string>();
  /** The content that can be scrolled to. */
  reach: Rect = between(-FAR, -FAR, FAR, FAR);
  readonly #rounding: number;
  #content: Size;
  #refills = 0;
  /** Where the latest stop ended, if it missed the content's end only by rounding. The content may yet grow past it. */
  #end = FAR;

  constructor({ width, height }: Size, dpr: number) {
    this.#content = { width, height };
    this.#rounding = ROUNDING * dpr;
  }

  get size(): Size {
    const { width, height } = this.#content;
    return { width: Math.min(width, right(this.reach)), height: Math.min(height, bottom(this.reach), this.#end) };
  }

  /** Whether a tile that shows this reaches `end`. */
  reaches(shown: Rect, end: number): boolean {
    return bottom(shown) >= end - this.#rounding;
  }

  /** Takes in the content's size at a new stop. Its width counts only until a tile has been taken. */
  follow({ box, window, shown }: TileView, untouched: boolean): void {
    const { width, height } = this.#content;
    const refilled = box.height - height > window.height / 2 && bottom(shown) > height - window.height;
    if (refilled && ++this.#refills > MAX_REFILLS) this.endAt(height, WARNINGS.endless);
    // Fractional sizes round differently from stop to stop.
    const settled = !untouched && box.height === height + 1;
    this.#content = { width: untouched ? box.width : width, height: settled ? height : box.height };
    this.#end = FAR;
    const short = this.size.height - bottom(shown);
    if (short > 0 && short <= this.#rounding && bottom(box) > bottom(window)) this.#end = bottom(shown);
  }

  /** Whether the content has become wider than the tiles so far have it. */
  hasWidened({ box }: TileView): boolean {
    return box.width > this.#content.width + this.#rounding;
  }

  /** Leaves out what is below `y`. With a `reason`, the picture counts as cut. */
  endAt(y: number, reason?: string): void {
    this.reach = intersect(this.reach, between(-FAR, -FAR, FAR, y));
    if (reason) this.cuts.add(reason);
  }

  /** Gives up on the content that `shown` could not reach. False if that would leave a hole or nothing at all. */
  cutTo(shown: Rect, wanted: Rect, state: { untouched: boolean; midRow: boolean; fromRight: boolean }): boolean {
    const { untouched, midRow, fromRight } = state;
    const got = intersect(shown, wanted);
    if (untouched === isEmpty(got)) return false;
    const fromStart = fromRight ? between(-FAR, got.y, right(got), FAR) : between(got.x, got.y, FAR, FAR);
    const beside = fromRight ? between(right(wanted), -FAR, FAR, FAR) : between(-FAR, -FAR, wanted.x, FAR);
    this.reach = intersect(this.reach, untouched ? fromStart : midRow ? beside : between(-FAR, -FAR, FAR, wanted.y));
    const kept = intersect(wanted, this.reach);
    const lost = Math.max(wanted.width - kept.width, wanted.height - kept.height);
    if (lost > this.#rounding) this.cuts.add(WARNINGS.unreachable);
    return lost > 0;
  }
}
