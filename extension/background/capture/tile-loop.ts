// How a picture is taken in tiles.
//
// 1. stitched.ts prepares the page and finds its panes (pane-tree.ts): the page or element itself, and whatever scrolls
//    inside it. picture-plan.ts says which part of each pane the picture needs.
// 2. For each pane in turn (sweep-panes.ts) a TileLoop repeats, until its Sweep (tile-plan.ts) wants nothing more:
//      aim     scroll to the first part that is still wanted, and hide the pins (content/capture/prepared-document.ts)
//      settle  wait until the page has answered the scroll
//      follow  take in the pane's size, which may have changed (extent.ts)
//      hold    keep what a script has moved or faded as the tile above has it (content/capture/script-effects.ts)
//      grab    get the pixels, and check that the page has not moved meanwhile (tile-grabber.ts)
//      send    tell the host which rectangle of the grab is which rectangle of the pane
//    The loop goes by where the page really is, never by where it was sent. It backs up when the last tile caught
//    something that was still appearing, when a seam would cut a block that has changed, and when the footers of the
//    last tile reach above it.
// 3. The answer's placements say how the panes make up the picture, and the host's Stitcher carries them out.
import type { CaptureRequest, Patch, Subject, Tile } from '../../../protocol/calls/capture.ts';
import {
  apart,
  between,
  bottom,
  intersect,
  isEmpty,
  moved,
  overlaps,
  type Rect,
  right,
  scaled,
  snapped,
} from '../../../protocol/model/geometry.ts';
import { shrinkFor } from '../../../protocol/model/sizing.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { Fit, Report, View } from '../../messages/capture-calls.ts';
import type { Settled } from '../settle/settle.ts';
import type { ImageSpec } from '../tab/driver.ts';
import { tileSpec } from './image-spec.ts';
import type { Pane } from './pane-tree.ts';
import { type PicturePlan, shareOf } from './picture-plan.ts';
import type { CaptureParts, TileGrabber } from './tile-grabber.ts';
import { movedSeam, retakeFrom, Sweep } from './tile-plan.ts';
import { type TileView, tileViewOf } from './tile-view.ts';
import { WARNINGS } from './warnings.ts';

/** Tries at one tile while the page, or the user, keeps moving it. */
const ATTEMPTS = 4;
/** In CSS pixels. A tile that keeps slipping by less than this loses no line, and is taken with a warning. */
const SLIP = 8;

/** What the loops of one picture share. */
export interface Capture extends CaptureParts {
  request: CaptureRequest & { subject: Subject };
  grabber: TileGrabber;
  /** The plan as it is with the panes' present sizes. */
  plan: () => PicturePlan;
  warnings: Set<string>;
  send: (tile: Tile) => void;
}

const staysNowhere = (): TabshotError =>
  new TabshotError('PAGE_CHANGED', 'The page does not stay where it is scrolled to. Capture the viewport instead.');

const sameWindow = ({ window: a }: TileView, { window: b }: TileView): boolean =>
  a.width === b.width && a.height === b.height;

/** Scrolls through one pane and sends the host a tile for each stop. */
export class TileLoop {
  readonly #sweep: Sweep;
  readonly #fit: Fit;
  /** Device pixels of overlap, for a scroller that does not stop exactly where it is told. */
  #slack = 0;
  /** Rows above this one have been retaken once, and are not retaken again. */
  #retaken = -Infinity;
  /** Where the last retake began. A seam among rows that were retaken moves only to below that, so the loop ends. */
  #retakenFrom = -Infinity;
  /** Whether the last scroll arrived, before the page had time to answer it. */
  #arrived = false;
  /** Kept to put its pins back, should a later tile cover them. */
  #firstTile: { image: string; view: View; pins: Patch[]; covered: boolean } | undefined;
  /** Tiles go to the host while the next stop waits for its frame, as sending first would make the scroll miss one. */
  readonly #unsent: Tile[] = [];

  constructor(
    private readonly capture: Capture,
    private readonly pane: Pane,
  ) {
    const { subject } = capture.request;
    // The last tile of a page ends where the picture does, so that its footers are at the bottom.
    this.#fit = subject.kind === 'page' && !subject.part ? 'end' : 'center';
    this.#sweep = new Sweep(this.#area(), pane.fromRight);
  }

  /** `atStart` is the report of a pane that is at rest at its start already. */
  async run(atStart?: Report): Promise<void> {
    const { frames, settler, dpr, request } = this.capture;
    const sweep = this.#sweep;
    let opening = atStart && sweep.continues(tileViewOf(atStart.view, dpr).shown) ? atStart : undefined;
    if (sweep.area.y > 0 && request.subject.kind !== 'element') {
      // Positions count as they are at the start, also when a header shrinks on the way down to this part.
      if (!atStart) await frames.home().then(() => settler.settle());
      await frames.report({ afterFrame: false, mark: true });
    }
    while (!isEmpty(sweep.wanted)) {
      if (settler.outOfTime && this.#firstTile && !sweep.midRow) {
        this.pane.extent.endAt(sweep.wanted.y, WARNINGS.slow);
        break;
      }
      await this.#nextTile(opening);
      opening = undefined;
    }
    const first = this.#firstTile;
    if (first?.covered) this.#queue(first.image, first.view, first.pins);
    this.#sendQueued();
  }

  #area(): Rect {
    const { id, inner, extent } = this.pane;
    const { area } = shareOf(this.capture.plan(), id);
    // Which of an app's header and footer the picture needs depends on panes whose size is not certain yet.
    const isApp = this.capture.request.subject.kind !== 'element' && inner.some(({ layer }) => layer === 'flow');
    return intersect(isApp ? { x: 0, y: 0, ...extent.size } : area, extent.reach);
  }

  async #nextTile(opening: Report | undefined): Promise<void> {
    const { dpr, frames, grabber, settler, warnings, request } = this.capture;
    const { extent } = this.pane;
    const sweep = this.#sweep;
    for (let attempt = 1; ; attempt++) {
      let report = attempt === 1 && opening ? opening : await this.#goToWanted();
      if (await this.#hold(report)) report = { ...(await settler.settle()), changedInView: true };
      const before = tileViewOf(report.view, dpr);
      if (isEmpty(sweep.wanted)) return;
      if (!sweep.continues(before.shown)) {
        this.#slack = 2;
        if (attempt < ATTEMPTS) continue;
        return this.#giveUpOnRest(before.shown);
      }

      const end = this.#fit === 'end' ? bottom(sweep.area) : extent.size.height;
      const isLast = !sweep.midRow && extent.reaches(before.shown, end);
      const footers = isLast ? await frames.showFooters() : undefined;
      const still = !report.changedInView && !report.view.drawn && footers === undefined;
      const grabbed = await grabber.grab(this.#spec(), report.view, still);
      const after = tileViewOf(grabbed.report.view, dpr);
      const slip = apart(before.box, after.box);
      const stood = slip === 0 && sameWindow(before, after) && !(isLast && after.box.height !== before.box.height);
      // A script can answer a scroll so late that it moves something during the shot.
      const fits = stood && !(await this.#hold(grabbed.report));
      if (!fits && attempt < ATTEMPTS) continue;
      // A target that moves by itself has its warning, and in one tile there is no seam at which it could lose a line.
      const isWholeTarget = request.subject.kind === 'element' && isLast && !this.#firstTile;
      const movesByItself = isWholeTarget && apart(report.view.scroll, grabbed.report.view.scroll) === 0;
      if (slip > SLIP * dpr && !movesByItself) throw staysNowhere();
      if (!fits) warnings.add(WARNINGS.moving);

      if (footers !== undefined) sweep.backUpTo(Math.max(before.shown.y, Math.floor(footers * dpr) - before.box.y));
      return this.#take(grabbed.image, report, before);
    }
  }

  /** For a scroller that never gets to what is wanted next. */
  #giveUpOnRest(shown: Rect): void {
    const sweep = this.#sweep;
    const { extent, fromRight } = this.pane;
    const state = { untouched: !this.#firstTile, midRow: sweep.midRow, fromRight };
    // A page that got there and left again scrolls by itself, and any tile of it may be of another place.
    if ((this.#arrived && state.untouched) || !extent.cutTo(shown, sweep.wanted, state)) throw staysNowhere();
    sweep.restartIn(this.#area());
  }

  #take(image: string, { view, pinned }: Report, { box, shown }: TileView): void {
    const patchOf = (to: Rect): Patch => ({ from: moved(to, box.x, box.y), to });
    const patch = patchOf(this.#sweep.take(shown));
    const first = this.#firstTile;
    if (first) first.covered ||= first.pins.some(({ to }) => overlaps(to, patch.to));
    else {
      const inPane = pinned.map((pin) =>
        intersect(moved(snapped(pin, this.capture.dpr), -box.x, -box.y), this.#sweep.area),
      );
      this.#firstTile = { image, view, pins: inPane.filter((pin) => !isEmpty(pin)).map(patchOf), covered: false };
    }
    this.#queue(image, view, [patch]);
  }

  /** Scrolls to what is wanted next and lets the page settle there. It may first go back to retake rows that changed. */
  async #goToWanted(): Promise<Report> {
    const { dpr } = this.capture;
    const sweep = this.#sweep;
    const report = await this.#scrollAndSettle();
    const { box, window } = tileViewOf(report.view, dpr);
    const from = sweep.wanted.y;
    if (sweep.midRow || !this.#firstTile) return report;
    const inPane = (boxes: Rect[]): Rect[] => boxes.map((rect) => moved(snapped(rect, dpr), -box.x, -box.y));
    const hints = { changed: inPane(report.changed), waiting: inPane(report.waiting), waited: report.waited };
    const isFresh = from > this.#retaken;
    const top = (isFresh ? retakeFrom : movedSeam)(from, window.height, hints);
    if (top === undefined || (!isFresh && top <= this.#retakenFrom)) return report;
    this.#retaken = Math.max(from, this.#retaken);
    this.#retakenFrom = top;
    sweep.backUpTo(top);
    return this.#scrollAndSettle();
  }

  /** Makes the page fit the tile above, and warns of what cannot. Says whether that changed the page. */
  async #hold({ reacted }: Report): Promise<boolean> {
    const { frames, warnings } = this.capture;
    const documents = reacted ? await frames.hold() : [];
    if (this.#firstTile && documents.some(({ mismatched }) => mismatched)) warnings.add(WARNINGS.mismatched);
    if (documents.some(({ pinnedSection }) => pinnedSection)) warnings.add(WARNINGS.pinnedSection);
    return documents.some(({ held }) => held);
  }

  async #scrollAndSettle(): Promise<Settled<Report>> {
    const { dpr, frames, grabber, settler, request } = this.capture;
    const { extent, fromRight } = this.pane;
    const sweep = this.#sweep;
    const { wanted } = sweep;
    const slack = this.#slack;
    const want = between(wanted.x - slack, wanted.y - slack, right(wanted) + slack, bottom(wanted));
    const untouched = !this.#firstTile;
    const first = untouched && (wanted.y <= Math.max(0, extent.reach.y) || request.subject.kind === 'element');
    // Within a row the page is not scrolled up or down, as a second aim at the row's end can round to a pixel above it.
    const fit = sweep.midRow ? 'center' : this.#fit;
    const aiming = frames.aim({ want: scaled(want, 1 / dpr), fit, fromRight, first });
    if (!frames.keepsOrder) await aiming;
    grabber.scrolled(this.#spec(), aiming);
    const [aimed, report] = await Promise.all([aiming.finally(() => this.#sendQueued()), settler.settle()]);
    this.#arrived = sweep.continues(tileViewOf(aimed, dpr).shown);
    const view = tileViewOf(report.view, dpr);
    extent.follow(view, untouched);
    if (this.#fit === 'end' && extent.hasWidened(view)) extent.cuts.add(WARNINGS.widened);
    sweep.area = this.#area();
    return report;
  }

  #spec(): ImageSpec {
    const { request, dpr, plan } = this.capture;
    return tileSpec(request, shrinkFor(plan().bounds, dpr, request.sizing));
  }

  #sendQueued(): void {
    for (const tile of this.#unsent.splice(0)) this.capture.send(tile);
  }

  #queue(image: string, view: View, patches: Patch[]): void {
    const { request, dpr } = this.capture;
    const plan = this.capture.plan();
    this.#unsent.push({
      image,
      viewport: snapped({ x: 0, y: 0, ...view.viewport }, dpr),
      pane: this.pane.id,
      patches,
      origin: shareOf(plan, this.pane.id).origin,
      shrink: shrinkFor(plan.bounds, dpr, request.sizing),
      expected: { bounds: plan.bounds, placements: plan.placements },
      progress: this.#sweep.progress,
    });
  }
}
