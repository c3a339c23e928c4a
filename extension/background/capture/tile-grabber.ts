import { apart, type Point } from '../../../protocol/model/geometry.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import type { Report, View } from '../../messages/capture-calls.ts';
import { driver } from '../current-driver.ts';
import type { Settler } from '../settle/settle.ts';
import type { ImageSpec } from '../tab/driver.ts';
import type { AdjustedTab } from './adjusted-tab.ts';
import type { FrameChain } from './frame-chain.ts';
import { grab } from './grab.ts';

export interface CaptureParts {
  frames: FrameChain;
  tab: AdjustedTab;
  settler: Settler<Report>;
  dpr: number;
}

/**
 * Gets each tile's pixels. Where a page did nothing after the one scroll that led to a tile, pixels from right after
 * that scroll are as good as later ones, and come sooner.
 */
export class TileGrabber {
  /** The document's scroll position at the last grab. */
  #grabbedAt: Point | undefined;
  /** The scrolls since the last grab, each with the grab that was begun right after it, if any. */
  #stops: { view: Promise<View>; early?: Promise<string | undefined> }[] = [];
  #wasStill = true;
  /** An early grab is checked only once the page has settled. */
  #settled = Promise.withResolvers<void>();
  /** The reports that were asked for after shots, and that nobody has read yet. */
  readonly #reports: Promise<Report>[] = [];

  constructor(private readonly parts: CaptureParts) {}

  scrolled(spec: ImageSpec, view: Promise<View>): void {
    // Firefox needs no frame to draw a page, so it can do so while the frame is waited for.
    const worthIt = driver.drawsOnRequest && this.#wasStill && this.parts.frames.keepsOrder && this.#stops.length === 0;
    this.#stops.push({
      view,
      early: worthIt ? this.#grab(spec, this.#settled.promise).catch(ignoring('the tile is grabbed again')) : undefined,
    });
  }

  /**
   * Grabs the settled `view`, and grabs again if the page changed or loaded something meanwhile. `still` says that
   * nothing in view changed while it settled. The report is from afterwards.
   */
  async grab(spec: ImageSpec, view: View, still: boolean): Promise<{ image: string; report: Report }> {
    const { tab, settler } = this.parts;
    this.#settled.resolve();
    this.#settled = Promise.withResolvers();
    const [stop, another] = this.#stops.splice(0);
    const aimed = await stop?.view;
    const direct = still && aimed && !aimed.drawn && !another && apart(aimed.box, view.box) === 0 ? stop : undefined;
    const isNew = this.#grabbedAt !== undefined && apart(this.#grabbedAt, view.scroll) > 4;
    this.#grabbedAt = view.scroll;
    this.#wasStill = still;
    const width = view.viewport.width * this.parts.dpr;
    const grabTile = (stillAt?: Point): Promise<string> => this.#grab({ ...spec, tile: { width, stillAt } });

    const { via } = tab.job.driver;
    const image = (await direct?.early) ?? (await grabTile(direct && isNew ? view.scroll : undefined));
    const report = await this.#takeReport();
    // When the user leaves the tab, the driver switches to the debugger. Only then does the hidden page render.
    const rerouted = tab.job.driver.via !== via;
    if (!rerouted && !report.changedInView && !settler.hasLoadedSince) return { image, report };
    const settled = await settler.settle();
    if (!rerouted && !report.changedInView && !settled.changedInView) return { image, report: settled };
    // A page that never rests gets only this one more try.
    return { image: await grabTile(), report: await this.#takeReport() };
  }

  async #grab(spec: ImageSpec, after?: Promise<void>): Promise<string> {
    const { tab, frames } = this.parts;
    const onSent = (): void => {
      const report = frames.report({ afterFrame: false, mark: true });
      report.catch(ignoring('the grab fails for the same cause, or the report is taken'));
      this.#reports.push(report);
    };
    return (await grab(tab, () => spec, { checks: { after, onSent } })).image;
  }

  /** The report from after the latest shot. A change that came with a shot which was dropped counts too. */
  async #takeReport(): Promise<Report> {
    const reports = await Promise.all(this.#reports.splice(0));
    return reports.reduce((earlier, later) => ({
      ...later,
      changedInView: earlier.changedInView || later.changedInView,
    }));
  }
}
