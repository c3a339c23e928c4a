import type { CaptureRequest, Patch, Stitched, Subject, Tile } from '../../../protocol/calls/capture.ts';
import {
  between,
  bottom,
  isEmpty,
  moved,
  overlaps,
  type Rect,
  right,
  type Size,
  scaled,
  snapped,
} from '../../../protocol/model/geometry.ts';
import { shrinkFor } from '../../../protocol/model/sizing.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { Report, View } from '../../messages/capture-calls.ts';
import type { ImageSpec } from '../driver/driver.ts';
import type { Settled } from '../settle/settle.ts';
import { Extent } from './extent.ts';
import { tileSpec } from './image-spec.ts';
import { type Placement, place, shellOf } from './layout.ts';
import { patchesWithin, shellPatches } from './panel-surroundings.ts';
import { type CaptureParts, TileGrabber } from './tile-grabber.ts';
import { retakeFrom, Sweep } from './tile-plan.ts';
import { WARNINGS } from './warnings.ts';

/** Tries at one tile while the page, or the user, keeps moving it. */
const ATTEMPTS = 4;

export interface Shoot extends CaptureParts {
  request: CaptureRequest & { subject: Subject };
  /** Whether an app's panel scrolls, and not the document. */
  inPanel: boolean;
  warnings: Set<string>;
  send: (tile: Tile) => void;
}

const samePlace = (a: Placement, b: Placement): boolean =>
  a.box.x === b.box.x &&
  a.box.y === b.box.y &&
  a.window.width === b.window.width &&
  a.window.height === b.window.height;

/** Scrolls through the subject and sends the host a tile for each stop. */
export class TileLoop {
  #shrink = 1;
  /** Device pixels of overlap, for a scroller that does not stop exactly where it is told. */
  #slack = 0;
  /** Rows above this have had their second look. */
  #retaken = -Infinity;
  #sent = 0;
  /** Kept to put its pins back, should a second look cover them. */
  #firstTile: { image: string; view: View; pins: Patch[]; covered: boolean } | undefined;
  readonly #grabber: TileGrabber;

  constructor(private readonly shoot: Shoot) {
    this.#grabber = new TileGrabber(shoot);
  }

  async run(prepared: View): Promise<Pick<Stitched, 'bounds' | 'shrink' | 'truncated' | 'parts'>> {
    const { request, dpr, inPanel, frames, settler } = this.shoot;
    const { subject } = request;
    // A page is measured from its top, where headers are in their place.
    let opening: Report | undefined;
    if (subject.kind !== 'element') {
      await frames.aim({ fit: 'center', fromRight: prepared.fromRight, first: true });
      opening = await settler.settle();
    }
    const view = opening?.view ?? prepared;
    const shell = inPanel ? shellOf(view, dpr) : undefined;
    const extent = new Extent(request, dpr, view, shell);
    const sweep = new Sweep(extent.area, view.fromRight);

    const around = shell && (await this.#grabber.grab(this.#spec(extent), view, false));
    if (opening && !sweep.continues(place(opening.view, dpr).shown)) opening = undefined;
    while (!isEmpty(sweep.wanted)) {
      await this.#nextTile(sweep, extent, opening);
      opening = undefined;
    }
    const first = this.#firstTile;
    if (first?.covered) this.#send(first.image, first.view, first.pins, extent, 1);
    // Only now is the panel's size known, on which the place of everything below and beside it depends.
    if (shell && around)
      this.#send(around.image, view, patchesWithin(shellPatches(shell, extent.content), extent.bounds), extent, 1);

    for (const warning of extent.cuts) this.shoot.warnings.add(warning);
    const shrink = Math.min(this.#shrink, shrinkFor(extent.bounds, dpr, request.sizing));
    const tellParts =
      subject.kind === 'page' &&
      (subject.part !== undefined || shrink * dpr < 0.5 || extent.cuts.includes(WARNINGS.limit));
    return {
      bounds: extent.bounds,
      shrink,
      truncated: extent.cuts.length > 0,
      parts: tellParts ? extent.parts : undefined,
    };
  }

  async #nextTile(sweep: Sweep, extent: Extent, opening: Report | undefined): Promise<void> {
    const { dpr, frames, warnings } = this.shoot;
    for (let attempt = 1; ; attempt++) {
      const report = attempt === 1 && opening ? opening : await this.#goTo(sweep, extent);
      const placed = place(report.view, dpr);
      if (isEmpty(sweep.wanted)) return;
      if (!sweep.continues(placed.shown)) {
        this.#slack = 2;
        if (attempt < ATTEMPTS) continue;
        if (!extent.cutTo(placed.shown, sweep.wanted, this.#sent === 0, sweep.midRow)) {
          throw new TabshotError(
            'PAGE_CHANGED',
            'The page does not stay where it is scrolled to. Capture the viewport instead.',
          );
        }
        sweep.restartIn(extent.area);
        return;
      }

      const isLast = !sweep.midRow && extent.endsIn(placed.shown);
      const footers = isLast ? await frames.showFooters() : undefined;
      const grabbed = await this.#grabber.grab(
        this.#spec(extent),
        report.view,
        !report.changedInView && !report.view.drawn && footers === undefined,
      );
      const after = place(grabbed.report.view, dpr);
      const held = samePlace(placed, after) && !(isLast && after.box.height !== placed.box.height);
      if (!held && attempt < ATTEMPTS) continue;
      if (!held) warnings.add(WARNINGS.moving);

      if (footers !== undefined) sweep.backUpTo(Math.max(placed.shown.y, Math.floor(footers * dpr) - placed.box.y));
      const got = sweep.take(placed.shown);
      const patch = { from: moved(got, placed.box.x, placed.box.y), to: moved(got, extent.offset.x, extent.offset.y) };
      const pins = report.pinned.flatMap((box) =>
        patchesWithin([patch], moved(snapped(box, dpr), patch.to.x - patch.from.x, patch.to.y - patch.from.y)),
      );
      this.#firstTile ??= { image: grabbed.image, view: report.view, pins, covered: false };
      this.#firstTile.covered ||= this.#sent > 0 && this.#firstTile.pins.some(({ to }) => overlaps(to, patch.to));
      this.#send(grabbed.image, report.view, [patch], extent, sweep.progress);
      return;
    }
  }

  /** Scrolls to what is wanted next and lets the page settle there. It may first go back for a second look. */
  async #goTo(sweep: Sweep, extent: Extent): Promise<Report> {
    const { dpr } = this.shoot;
    const report = await this.#show(sweep, extent);
    const { box, window } = place(report.view, dpr);
    const from = sweep.wanted.y;
    if (sweep.midRow || this.#sent === 0 || from <= this.#retaken) return report;
    const inSubject = (boxes: Rect[]): Rect[] => boxes.map((rect) => moved(snapped(rect, dpr), -box.x, -box.y));
    const hints = { changed: inSubject(report.changed), waiting: inSubject(report.waiting), waited: report.waited };
    const top = retakeFrom(from, window.height, hints);
    if (top === undefined) return report;
    this.#retaken = from;
    sweep.backUpTo(top);
    return this.#show(sweep, extent);
  }

  async #show(sweep: Sweep, extent: Extent): Promise<Settled<Report>> {
    const { dpr, frames, settler } = this.shoot;
    const { wanted } = sweep;
    const slack = this.#slack;
    const want = between(wanted.x - slack, wanted.y - slack, right(wanted) + slack, bottom(wanted));
    const first = this.#sent === 0 && (wanted.y === 0 || this.shoot.request.subject.kind === 'element');
    const aimed = await frames.aim({
      want: scaled(want, 1 / dpr),
      fit: extent.fit,
      fromRight: extent.fromRight,
      first,
    });
    this.#grabber.scrolled(this.#spec(extent), aimed);
    const report = await settler.settle();
    extent.follow(place(report.view, dpr), this.#sent === 0);
    sweep.area = extent.area;
    return report;
  }

  #spec({ bounds }: Extent): ImageSpec {
    const { request, dpr } = this.shoot;
    return tileSpec(request, shrinkFor(bounds, dpr, request.sizing));
  }

  #send(image: string, view: View, patches: Patch[], { bounds }: Extent, progress: number): void {
    const { request, dpr, send } = this.shoot;
    const viewport: Size = snapped({ x: 0, y: 0, ...view.viewport }, dpr);
    this.#shrink = Math.min(this.#shrink, shrinkFor(bounds, dpr, request.sizing));
    this.#sent++;
    send({ image, viewport, patches, bounds, shrink: this.#shrink, progress });
  }
}
