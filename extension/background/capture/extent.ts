import type { CaptureRequest, Subject } from '../../../protocol/calls/capture.ts';
import {
  between,
  bottom,
  intersect,
  isEmpty,
  moved,
  type Point,
  type Rect,
  right,
  type Size,
} from '../../../protocol/model/geometry.ts';
import type { Fit, View } from '../../messages/capture-calls.ts';
import { layOut, type Placement, place } from './layout.ts';
import type { Shell } from './panel-surroundings.ts';
import { withinLimits } from './tile-plan.ts';
import { WARNINGS } from './warnings.ts';

/** A page that adds to its end more often than this is taken to have none. */
const MAX_REFILLS = 5;
/** In CSS pixels. Browsers round the size of content, so its last pixel or two can be out of reach. */
const ROUNDING = 2;
/** In CSS pixels. A default margin below an app is not content. */
const MARGIN = 20;
const FAR = 1e9;

/** How much a picture covers, in device pixels. It follows the content as that grows and shrinks. */
export class Extent {
  readonly fromRight: boolean;
  readonly fit: Fit;
  /** The content that scrolls. */
  content: Size = { width: 0, height: 0 };
  /** The picture, in the page. */
  bounds: Rect = { x: 0, y: 0, width: 0, height: 0 };
  /** The content's corner in the page. */
  offset: Point = { x: 0, y: 0 };
  parts = 0;
  readonly #cuts = new Set<string>();
  readonly #tile: Size;
  /** The content that can be scrolled to. */
  #reach: Rect = between(-FAR, -FAR, FAR, FAR);
  #refills = 0;
  #firstWidth: number;

  constructor(
    private readonly request: CaptureRequest & { subject: Subject },
    private readonly dpr: number,
    view: View,
    private readonly shell: Shell | undefined,
  ) {
    const { subject } = request;
    const placed = place(view, dpr);
    this.fromRight = view.fromRight;
    // The last tile of a page ends where the picture does, so that its footers are at the bottom.
    this.fit = subject.kind === 'page' && !subject.part ? 'end' : 'center';
    this.#tile = { width: Math.round(view.client.width * dpr), height: Math.round(view.client.height * dpr) };
    if (shell && view.beyond > MARGIN) this.#cuts.add(WARNINGS.belowPanel);
    this.#firstWidth = placed.box.width;
    this.#resize(placed.box);
  }

  /** Why the picture is not whole. */
  get cuts(): string[] {
    return [...this.#cuts];
  }

  /** The part of the content that the picture needs. */
  get area(): Rect {
    return intersect(moved(this.bounds, -this.offset.x, -this.offset.y), { x: 0, y: 0, ...this.content });
  }

  /** Whether a tile that shows this is the one that has the footers. */
  endsIn(shown: Rect): boolean {
    const end = this.fit === 'end' ? bottom(this.area) : this.content.height;
    return bottom(shown) >= end - ROUNDING * this.dpr;
  }

  /** Takes in the content's size at a new stop. Its width counts only until a tile has been taken. */
  follow({ box, window, shown }: Placement, untouched: boolean): void {
    const { width, height } = this.content;
    const refilled = box.height - height > window.height / 2 && bottom(shown) > height - window.height;
    if (refilled && ++this.#refills > MAX_REFILLS) {
      this.#reach = intersect(this.#reach, between(-FAR, -FAR, FAR, height));
      this.#cuts.add(WARNINGS.endless);
    }
    if (!untouched && this.fit === 'end' && box.width > this.#firstWidth + ROUNDING * this.dpr)
      this.#cuts.add(WARNINGS.widened);
    if (untouched) this.#firstWidth = box.width;
    // Fractional sizes round differently from stop to stop.
    const settled = !untouched && Math.abs(box.height - height) <= 1 && box.height > height;
    this.#resize({ width: untouched ? box.width : width, height: settled ? height : box.height });
    const short = this.content.height - bottom(shown);
    if (short > 0 && short <= ROUNDING * this.dpr && bottom(box) > bottom(window))
      this.#limitTo(between(-FAR, -FAR, FAR, bottom(shown)));
  }

  /** Gives up on the content that `shown` could not reach. False if that would leave a hole or nothing at all. */
  cutTo(shown: Rect, wanted: Rect, untouched: boolean, midRow: boolean): boolean {
    const got = intersect(shown, wanted);
    const before = this.area;
    if (untouched && !isEmpty(got))
      this.#limitTo(this.fromRight ? between(-FAR, got.y, right(got), FAR) : between(got.x, got.y, FAR, FAR));
    else if (untouched || !isEmpty(got)) return false;
    else if (!midRow) this.#limitTo(between(-FAR, -FAR, FAR, wanted.y));
    else this.#limitTo(this.fromRight ? between(right(wanted), -FAR, FAR, FAR) : between(-FAR, -FAR, wanted.x, FAR));
    const lost = Math.max(before.width - this.area.width, before.height - this.area.height);
    if (lost > ROUNDING * this.dpr) this.#cuts.add(WARNINGS.unreachable);
    return lost > 0;
  }

  #limitTo(reach: Rect): void {
    this.#reach = intersect(this.#reach, reach);
    this.#resize(this.content);
  }

  #resize({ width, height }: Size): void {
    const { subject, sizing } = this.request;
    this.content = { width: Math.min(width, right(this.#reach)), height: Math.min(height, bottom(this.#reach)) };
    const { wanted, offset, parts } = layOut(subject, this.content, this.shell, this.dpr, this.fromRight);
    const reachable = this.shell ? wanted : intersect(wanted, this.#reach);
    this.bounds = withinLimits(reachable, this.#tile, sizing, this.fromRight);
    this.offset = offset;
    this.parts = parts;
    if (this.bounds.width < reachable.width || this.bounds.height < reachable.height) this.#cuts.add(WARNINGS.limit);
    else this.#cuts.delete(WARNINGS.limit);
  }
}
