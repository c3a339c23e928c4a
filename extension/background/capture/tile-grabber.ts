import type { Point } from '../../../protocol/model/geometry.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import type { Report, View } from '../../messages/capture-calls.ts';
import { driver } from '../current-driver.ts';
import type { ImageSpec } from '../driver/driver.ts';
import type { Settler } from '../settle/settle.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';
import type { FrameChain } from './frame-chain.ts';
import { grab } from './grab.ts';

export interface CaptureParts {
  frames: FrameChain;
  connection: TabConnection;
  settler: Settler<Report>;
  dpr: number;
}

const apart = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

/**
 * Gets each tile's pixels. Where a page did nothing after the one scroll that led to a tile, pixels from right after
 * that scroll are as good as later ones, and come sooner.
 */
export class TileGrabber {
  /** The document's scroll position at the last grab. */
  #grabbedAt: Point | undefined;
  /** The scrolls since the last grab, each with the grab that was begun right after it, if any. */
  #stops: { view: View; early?: Promise<string | undefined> }[] = [];
  #wasStill = true;

  constructor(private readonly parts: CaptureParts) {}

  scrolled(spec: ImageSpec, view: View): void {
    const { connection } = this.parts;
    // Firefox needs no frame to draw a page, so it can do so while the frame is waited for.
    const worthIt = driver.drawsOnRequest && this.#wasStill && !view.drawn && this.#stops.length === 0;
    this.#stops.push({
      view,
      early: worthIt ? grab(connection, spec).catch(ignoring('the tile is grabbed again')) : undefined,
    });
  }

  /**
   * Grabs the settled `view`, and grabs again if the page changed or loaded something meanwhile. `still` says that
   * nothing in view changed while it settled. The report is from afterwards.
   */
  async grab(spec: ImageSpec, view: View, still: boolean): Promise<{ image: string; report: Report }> {
    const { frames, connection, settler } = this.parts;
    const [stop, another] = this.#stops.splice(0);
    const direct = still && stop && !another && apart(stop.view.box, view.box) === 0 ? stop : undefined;
    const isNew = this.#grabbedAt !== undefined && apart(this.#grabbedAt, view.scroll) > 4;
    this.#grabbedAt = view.scroll;
    this.#wasStill = still;
    const width = view.viewport.width * this.parts.dpr;
    const grabTile = (stillAt?: Point): Promise<string> => grab(connection, { ...spec, tile: { width, stillAt } });
    const reportNow = (): Promise<Report> => frames.report({ afterFrame: false, mark: true });

    const { via } = connection.driver;
    const image = (await direct?.early) ?? (await grabTile(direct && isNew ? view.scroll : undefined));
    const report = await reportNow();
    // When the user leaves the tab, the driver switches to the debugger. Only then does the hidden page render.
    const rerouted = connection.driver.via !== via;
    if (!rerouted && !report.changedInView && !settler.hasLoadedSince) return { image, report };
    const settled = await settler.settle();
    if (!rerouted && !report.changedInView && !settled.changedInView) return { image, report: settled };
    // A page that never rests gets only this one more try.
    return { image: await grabTile(), report: await reportNow() };
  }
}
