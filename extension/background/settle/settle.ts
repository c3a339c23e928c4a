import { sleep, within } from '../../../protocol/rpc/waiting.ts';
import type { PageActivity } from '../../messages/settle-calls.ts';
import type { TabDriver } from '../driver/driver.ts';
import type { Requests } from './requests.ts';
import { UNFINISHED } from './warnings.ts';

/** How long one tile waits for timers, then for loads, then for a page that keeps changing. */
const TIMERS_MS = 5000;
const LOADS_MS = 2500;
const CHANGES_MS = 1200;
/** After a capture has waited this long in vain, as on a page full of adverts, each tile gets only a short wait. */
const PATIENCE_MS = 8000;
const SHORT_MS = 400;
/** Clients give up after 60 s. This leaves room for the first look, the last tile and the stitching. */
const CAPTURE_MS = 38_000;
/** A hidden window that has not rendered in this time is taken not to render at all. */
export const FRAME_MS = 1500;

/** The first quiet report. Its `changedInView` says whether anything happened before it. */
export type Settled<Report> = Report & {
  /** Whether a load or a timer was waited for. */
  waited: boolean;
};

interface Watched<Report> {
  report: (options: { afterFrame: boolean }) => Promise<Report>;
  nudge: () => Promise<void>;
  giveUp: () => Promise<void>;
}

/** Waits, tile by tile, for the page to finish answering a scroll. A page that does nothing costs one frame. */
export class Settler<Report extends PageActivity> {
  readonly #began = performance.now();
  #wasted = 0;
  #renders = true;
  #hidden: boolean;

  constructor(
    private readonly parts: {
      frames: Watched<Report>;
      driver: TabDriver;
      requests: Requests;
      warnings: Set<string>;
      signal: AbortSignal;
    },
    hidden: boolean,
  ) {
    this.#hidden = hidden;
  }

  /** Whether the capture has used up its time, and must end with the tiles that it has. */
  get outOfTime(): boolean {
    return performance.now() - this.#began > CAPTURE_MS;
  }

  async settle(): Promise<Settled<Report>> {
    const { frames, requests, warnings } = this.parts;
    const began = performance.now();
    const limit = (ms: number): number => (this.#wasted > PATIENCE_MS ? SHORT_MS : ms);
    let [lastTimer, lastLoad] = [began, began];
    let changedInView = false;
    let waited = false;
    for (let grace = 0; ; grace--) {
      const report = await this.#afterFrame();
      // The page hears of a finished load a little after the extension does.
      if (requests.takeEnded()) grace = 2;
      changedInView ||= report.changedInView;
      waited ||= report.pending.length > 0 || grace > 0;
      if (report.unfilled && report.hidden) warnings.add(UNFINISHED.slowScripts);
      const loading = requests.open || report.pending.length > 0;
      if (!loading && !report.changedInView && grace <= 0)
        return { ...report, changedInView: changedInView || waited, waited };

      const now = performance.now();
      const timing = report.pending.includes('timers');
      if (timing) lastTimer = now;
      if (loading) lastLoad = now;
      const deadline = timing
        ? began + limit(TIMERS_MS)
        : loading
          ? lastTimer + limit(LOADS_MS)
          : lastLoad + limit(CHANGES_MS);
      if (now > deadline) {
        for (const kind of report.pending) if (kind !== 'timers') warnings.add(UNFINISHED[kind]);
        if (requests.open && !report.pending.length) warnings.add(UNFINISHED.loading);
        this.#wasted += now - began;
        requests.giveUp();
        await frames.giveUp();
        return { ...report, changedInView: changedInView || waited, waited };
      }
    }
  }

  async #afterFrame(): Promise<Report> {
    const { frames, driver, warnings, signal } = this.parts;
    if (this.#hidden) await driver.render();
    let report = this.#renders ? await within(FRAME_MS, frames.report({ afterFrame: true })) : undefined;
    if (!report) {
      if (!this.#renders) await Promise.all([frames.nudge(), sleep(20, signal)]);
      report = await frames.report({ afterFrame: false });
      // Only a page that was woken in vain counts. This one may just have been hidden, or be slow.
      report.changedInView ||= this.#renders;
      if (this.#hidden && report.hidden) {
        this.#renders = false;
        warnings.add(UNFINISHED.noFrames);
      }
    }
    this.#hidden = report.hidden;
    return report;
  }
}
