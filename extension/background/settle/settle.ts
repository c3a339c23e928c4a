// The one wait for a page to come to rest. It watches:
//
//   the tab's requests          tab/requests.ts, from the browser, which hears them before any call is made
//   what is in view             content/settle/page-activity.ts: markup, animations, images, fonts, signs of being
//                               busy, and the pixels of canvases
//   what the page has booked    content/settle/scheduled-work.ts: the timers and animation frames with which it answers
//                               a load, an action or a scroll
//
// `settle()` lets the page render a frame, asks all three what is pending, and goes round until nothing is. At the limit
// it gives up on what is left, which becomes a warning. Each source remembers what has outlasted a wait, so an endless
// spinner costs one wait, and not one for each look or tile. What repeats steadily is the page at rest, and is not
// waited for: a poll (tab/polls.ts), a loop of timers, a clock, a ticker or a film in a canvas (content/settle/).
//
// Tiles (tiles.ts), looks (viewport.ts) and actions (action-effects.ts) differ in their limits alone (limits.ts).

import { debug } from '../../../protocol/rpc/debug-log.ts';
import { sleep, within } from '../../../protocol/rpc/waiting.ts';
import { FRAME_WAIT_MS } from '../../messages/page-calls.ts';
import type { HeardRequests, PageActivity, Pending, ReportOptions } from '../../messages/settle-calls.ts';
import type { Requests } from '../tab/requests.ts';
import type { Limits } from './limits.ts';
import { NO_FRAMES, warningsFor } from './warnings.ts';

/** The pause between two reports, where no frame paces them. */
const POLL_MS = 30;
/** A page in which nothing has changed for this long is waiting for something, and is asked only that often. */
const IDLE = { afterMs: 500, everyMs: 50 };
/** Each time that a kind of thing is waited for in vain, as on a page full of adverts, its limit halves, down to this. */
const SHORTEST_MS = 400;
/** Clients give up after 60 s. This leaves room for the look before a capture, its last tiles and the stitching. */
const CAPTURE_MS = 38_000;

/** The first quiet report. Its `changedInView` says whether anything happened before it. */
export type Settled<Report> = Report & {
  /** Whether anything but a single change was waited for. */
  waited: boolean;
  /** Whether the wait gave up on anything. */
  inVain: boolean;
};

export interface Sources<Report> {
  page: {
    report: (options: ReportOptions) => Promise<Report>;
    giveUp: (kinds: Pending[]) => Promise<void>;
    /** Stands in for a frame where the page gets none. */
    nudge?: () => Promise<void>;
  };
  requests: Requests;
  /** Makes a hidden page render. Without it, reports do not wait for frames. */
  render?: () => Promise<void>;
  hidden: boolean;
  warnings: Set<string>;
  signal: AbortSignal;
}

/** Waits for a page, once or tile by tile. A page that does nothing costs one frame. */
export class Settler<Report extends PageActivity> {
  readonly #began = Date.now();
  readonly #timesInVain = new Map<Pending, number>();
  #restedAt = 0;
  #renders: boolean;
  #hidden: boolean;

  constructor(
    private readonly sources: Sources<Report>,
    private readonly limits: Limits,
  ) {
    this.#hidden = sources.hidden;
    this.#renders = sources.render !== undefined;
  }

  /** Whether the capture has used up its time, and must end with the tiles that it has. */
  get outOfTime(): boolean {
    return Date.now() - this.#began > CAPTURE_MS;
  }

  /** Whether a request has begun or ended since the page was last at rest. */
  get hasLoadedSince(): boolean {
    return this.sources.requests.activeSince(this.#restedAt);
  }

  async settle(began = Date.now()): Promise<Settled<Report>> {
    const { page, requests, warnings, signal } = this.sources;
    const { earliestMs, ignores } = this.limits;
    const waitedFor = new Set<Pending>();
    let changedInView = false;
    let changedAt = Date.now();
    for (let first = true; ; first = false) {
      if (Date.now() - changedAt > IDLE.afterMs) await sleep(IDLE.everyMs, signal);
      const loading = requests.isLoading();
      const report = await this.#nextReport(first, {
        loading: requests.isLoadingNews(),
        latestAt: requests.latestAt(),
      });
      if (report.beacons?.length) requests.excuse(report.beacons);
      const stillLoading = requests.isLoading();
      if (report.changedInView || stillLoading !== loading) changedAt = Date.now();
      const pending = report.pending.filter((kind) => !ignores.includes(kind));
      // A page that was held up gives its report late, and may do so before it hears of a response that came meanwhile.
      if (loading || stillLoading) pending.push('requests');
      for (const kind of pending) waitedFor.add(kind);
      // One change may be the first of many, which only the next report can tell.
      if (report.changedInView) pending.push('changes');
      changedInView ||= pending.length > 0;

      const elapsed = Date.now() - began;
      if (elapsed < earliestMs || pending.some((kind) => elapsed < this.#limitFor(kind))) continue;
      const outlasted = [...new Set(pending)];
      if (outlasted.length > 0) await page.giveUp(outlasted);
      if (outlasted.includes('requests')) requests.giveUp();
      for (const kind of outlasted) this.#timesInVain.set(kind, (this.#timesInVain.get(kind) ?? 0) + 1);
      for (const warning of warningsFor(report, outlasted)) warnings.add(warning);
      if (changedInView || waitedFor.size > 0)
        debug(`settle: ${elapsed} ms for [${[...waitedFor]}], in vain for [${outlasted}]`);
      this.#restedAt = Date.now();
      return { ...report, changedInView, waited: waitedFor.size > 0, inVain: outlasted.length > 0 };
    }
  }

  #limitFor(kind: Pending): number {
    const ms = (kind === 'timers' && this.limits.timersMs) || this.limits.ms;
    return Math.max(Math.min(ms, SHORTEST_MS), ms / 2 ** (this.#timesInVain.get(kind) ?? 0));
  }

  async #nextReport(first: boolean, heard: HeardRequests): Promise<Report> {
    const { page, render, warnings, signal } = this.sources;
    if (this.#hidden) await render?.();
    let report = this.#renders ? await within(FRAME_WAIT_MS, page.report({ afterFrame: true, heard })) : undefined;
    if (!report) {
      if (!this.#renders) await Promise.all([page.nudge?.(), sleep(first && !render ? 0 : POLL_MS, signal)]);
      report = await page.report({ afterFrame: false, heard });
      // Only a page that was woken in vain counts. This one may just have been hidden, or be slow.
      report.changedInView ||= this.#renders;
      if (this.#renders && this.#hidden && report.hidden) {
        this.#renders = false;
        warnings.add(NO_FRAMES);
      }
    }
    this.#hidden = report.hidden;
    return report;
  }
}
