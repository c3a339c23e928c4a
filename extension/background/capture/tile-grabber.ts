import type { Point } from '../../../protocol/model/geometry.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { Report, View } from '../../content/capture/prepared-document.ts';
import type { GrabSpec } from '../driver/driver.ts';
import type { Camera } from '../driver/index.ts';
import type { Requests } from '../settle/requests.ts';
import type { Settler } from '../settle/settle.ts';
import type { FrameChain } from './frame-chain.ts';

const ATTEMPTS = 5;

export interface CaptureParts {
  frames: FrameChain;
  camera: Camera;
  settler: Settler<Report>;
  requests: Requests;
}

const apart = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

/**
 * Gets each tile's pixels. Where a page did nothing after the one scroll that led to a tile, pixels from right after
 * that scroll are as good as later ones, and come sooner.
 */
export class TileGrabber {
  /** The document's scroll position at the last grab. */
  #grabbedAt: Point | undefined;
  /** The scrolls since. */
  #stops: { view: View; early?: Promise<string | undefined> }[] = [];
  #wasStill = true;

  constructor(private readonly parts: CaptureParts) {}

  scrolled(spec: GrabSpec, view: View): void {
    const { camera } = this.parts;
    // Firefox needs no frame to draw a page, so it can do so while the frame is waited for.
    const worthIt = camera.via === 'captureTab' && this.#wasStill && !view.drawn && this.#stops.length === 0;
    this.#stops.push({ view, early: worthIt ? camera.grab(spec).catch(() => undefined) : undefined });
  }

  /**
   * Grabs the settled `view`, and grabs again if the page changed or loaded something meanwhile. `still` says that
   * nothing in view changed while it settled. The report is from afterwards.
   */
  async grab(spec: GrabSpec, view: View, still: boolean): Promise<{ image: string; report: Report }> {
    const { frames, camera, settler, requests } = this.parts;
    const [stop, another] = this.#stops.splice(0);
    const direct = still && stop && !another && apart(stop.view.box, view.box) === 0 ? stop : undefined;
    const isNew = this.#grabbedAt !== undefined && apart(this.#grabbedAt, view.scroll) > 4;
    this.#grabbedAt = view.scroll;
    this.#wasStill = still;
    const grab = (stillAt?: Point): Promise<string | undefined> =>
      camera.grab({ ...spec, tile: { width: view.viewport.width * spec.dpr, stillAt } });

    for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
      const image =
        attempt === 1 && direct
          ? ((await direct.early) ?? (await grab(isNew ? view.scroll : undefined)))
          : await grab();
      const report = await frames.report({ afterFrame: false, mark: true });
      const lost = !image || (report.hidden && camera.via === 'visible');
      // A page that never rests gets one more try, not five.
      const busy = attempt === 1 && (report.changedInView || requests.open || requests.takeEnded());
      if (!lost && !busy) return { image, report };
      if (report.hidden) await camera.wake();
      const settled = await settler.settle();
      if (!lost && !report.changedInView && !settled.changedInView) return { image, report: settled };
    }
    throw new TabshotError('PAGE_CHANGED', 'The tab kept going in and out of sight. Try again.');
  }
}
