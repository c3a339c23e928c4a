import { sleep, within } from '../../protocol/waiting.ts';
import type { Camera } from '../grab/camera.ts';
import type { Report } from '../page/stage.ts';
import type { Requests } from './requests.ts';
import type { Scene } from './scene.ts';
import { WARNINGS } from './warnings.ts';

/** How long one tile waits for loads, and for a page that keeps changing. */
const LOADS_MS = 2500;
const CHANGES_MS = 1200;
/** After a capture has waited this long in vain, as on a page full of adverts, each tile gets only a short wait. */
const PATIENCE_MS = 8000;
const SHORT_MS = 400;
/** A hidden window that has not rendered in this time is taken not to render at all. */
export const FRAME_MS = 1500;

/** The first quiet report. Its `stirred` says whether anything happened before it. */
export interface Settled extends Report {
  /** Whether a load or a timer was waited for. */
  waited: boolean;
}

/** Waits, tile by tile, for the page to finish answering a scroll. A page that does nothing costs one frame. */
export class Settler {
  #wasted = 0;
  #renders = true;
  #hidden: boolean;

  constructor(
    private readonly parts: {
      scene: Scene;
      camera: Camera;
      requests: Requests;
      warnings: Set<string>;
      signal: AbortSignal;
    },
    hidden: boolean,
  ) {
    this.#hidden = hidden;
  }

  async settle(): Promise<Settled> {
    const { scene, requests, warnings } = this.parts;
    const began = performance.now();
    const [loadsMs, changesMs] = this.#wasted > PATIENCE_MS ? [SHORT_MS, SHORT_MS] : [LOADS_MS, CHANGES_MS];
    let lastLoad = began;
    let stirred = false;
    let waited = false;
    for (let grace = 0; ; grace--) {
      const report = await this.#afterFrame();
      // The page hears of a finished load a little after the extension does.
      if (requests.takeEnded()) grace = 2;
      stirred ||= report.stirred;
      waited ||= report.pending.length > 0 || grace > 0;
      const loading = requests.open || report.pending.some((kind) => kind !== 'timers');
      if (!loading && !report.stirred && !report.pending.length && grace <= 0)
        return { ...report, stirred: stirred || waited, waited };

      const now = performance.now();
      if (loading) lastLoad = now;
      if (loading ? now - began > loadsMs : now - lastLoad > changesMs) {
        for (const kind of report.pending) if (kind !== 'timers') warnings.add(WARNINGS[kind]);
        if (requests.open && !report.pending.length) warnings.add(WARNINGS.loading);
        this.#wasted += now - began;
        requests.giveUp();
        await scene.giveUp();
        return { ...report, stirred: stirred || waited, waited };
      }
    }
  }

  async #afterFrame(): Promise<Report> {
    const { scene, camera, warnings, signal } = this.parts;
    if (this.#hidden) await camera.wake();
    let report = this.#renders ? await within(FRAME_MS, scene.report({ afterFrame: true })) : undefined;
    if (!report) {
      if (!this.#renders) await Promise.all([scene.nudge(), sleep(20, signal)]);
      report = await scene.report({ afterFrame: false });
      // Only a page that was woken in vain counts. This one may just have been hidden, or be slow.
      report.stirred ||= this.#renders;
      if (this.#hidden && report.view.hidden) {
        this.#renders = false;
        warnings.add(WARNINGS.noFrames);
      }
    }
    this.#hidden = report.view.hidden;
    return report;
  }
}
