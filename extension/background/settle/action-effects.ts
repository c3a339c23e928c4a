import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { hasCode } from '../../../protocol/rpc/errors.ts';
import type { ActionOrder, ActivityAtStart } from '../../messages/action-calls.ts';
import type { GestureReport } from '../../messages/guard-calls.ts';
import { type PageDocument, SIDE_ANSWER_MS, WHOLE_PAGE_MS } from '../../messages/page-calls.ts';
import type { PageActivity, Pending, ReportOptions } from '../../messages/settle-calls.ts';
import type { Job } from '../job/job.ts';
import { getBrowserTab } from '../tab/browser-tab.ts';
import type { Navigation } from '../tab/navigation.ts';
import { hookTimers, together } from './documents.ts';
import { ACTION, PICTURE, UNWATCHED_ACTION } from './limits.ts';
import { Settler } from './settle.ts';

/** How long after the action a page that is on its way is waited for, so that the answer can name it. */
const ARRIVAL_MS = 5000;

/** What a tab does after an action. Make it before the action is sent. */
export class ActionEffects {
  /** Set by `settle`: a request that began with the action has outlasted the wait. */
  isUnanswered = false;
  /** Set by `settle`. */
  gestures: GestureReport = { popUps: [], refused: [], invalidFields: [] };
  readonly #began = Date.now();
  /** The document that gets the action, if that is known. */
  #acted: PageDocument | undefined;
  readonly #begun = new Set<PageDocument>();
  /** Of the top document. */
  #watched: ActivityAtStart | undefined;
  #renders = false;

  constructor(
    private readonly job: Job,
    acted?: PageDocument,
  ) {
    this.#acted = acted;
    const { action } = job.tab.requests;
    action.begin();
    job.ended.addEventListener('abort', () => action.answered());
  }

  get #navigation(): Navigation {
    return this.job.tab.navigation.since(this.#began);
  }

  /**
   * Call it just before events are sent to `acted`. It learns which timers they set, so that an action that sets none
   * answers at once. Without `waits`, as for typing with no look, it learns only what the page does with the gesture.
   */
  async watch(acted: PageDocument, { blackout, waits }: { blackout: boolean; waits: boolean }): Promise<void> {
    this.#acted = acted;
    const gestures = { blackout };
    if (!waits) return void (await this.#begin(acted, { gestures }));
    const beginning = (await this.#documents()).map(async (document) => {
      await hookTimers(this.job, document);
      return this.#begin(document, { limitMs: ACTION.ms, gestures: document === acted ? gestures : undefined });
    });
    [this.#watched] = await Promise.all(beginning);
    this.#renders = !this.#watched?.hidden || (await this.#makeRender());
  }

  async #begin(document: PageDocument, order: ActionOrder): Promise<ActivityAtStart | undefined> {
    const { activity, needsGestureHooks } = await document.call('beginAction', order, { ms: WHOLE_PAGE_MS });
    this.#begun.add(document);
    if (needsGestureHooks) {
      await this.job.tab.documents
        .inject(document.frameId, '/gesture-hooks.js', 'MAIN')
        .catch(ignoring('a sandboxed frame has no scripts'));
    }
    return activity;
  }

  /** Waits until the page rests. Rejects when the tab has closed or is stuck. */
  async settle(sentAt: number): Promise<void> {
    const { tab, signal } = this.job;
    const watched = this.#watched;
    const limits = watched ? ACTION : UNWATCHED_ACTION;
    const page = {
      report: (options: ReportOptions) => this.#report(options),
      giveUp: (kinds: Pending[]) => this.#giveUp(kinds),
    };
    const requests = tab.requests.during(limits, sentAt);
    const render = this.#renders ? () => this.job.driver.render() : undefined;
    const sources = { page, requests, render, hidden: watched?.hidden ?? false, warnings: new Set<string>(), signal };
    const { pending, inVain } = await new Settler(sources, limits).settle(sentAt);
    this.isUnanswered = requests.isUnanswered();
    // This wait has then been a look's, and the look that follows need not repeat it.
    const rested = this.#renders && !watched?.hasFrames && !inVain && pending.length === 0;
    await Promise.all([...this.#begun].map((document) => this.#end(document, rested && document.frameId === 0)));
  }

  async #end(document: PageDocument, rested: boolean): Promise<void> {
    const gestures = await document.call('endAction', rested).catch(ignoring('the action has replaced the page'));
    if (gestures && document === this.#acted) this.gestures = gestures;
  }

  /** Waits for a page that is on its way, and for that to rest, as it has no title when it comes. */
  async arrival(sentAt: number, looksNext: boolean): Promise<void> {
    const { tab, pageSignal } = this.job;
    const { arrivedAt } = this.#navigation;
    // A look's own wait comes before the answer, which must be of the page in its picture.
    const ms = sentAt + ARRIVAL_MS + (looksNext ? PICTURE.ms : 0) - Date.now();
    await tab.until(() => !this.#navigation.pending, ms, pageSignal);
    if (this.#navigation.arrivedAt !== arrivedAt) await this.settle(Date.now());
  }

  async #makeRender(): Promise<boolean> {
    if (!(await this.job.driver.canRender())) return false;
    const rendering = this.job.driver.render().then(() => true);
    return (await rendering.catch(ignoring('the page is watched as it is'))) ?? false;
  }

  async #documents(): Promise<PageDocument[]> {
    const top = await this.job.currentDocument();
    return [...new Set([top, this.#acted ?? top])].filter(({ closed }) => !closed.aborted);
  }

  async #giveUp(kinds: Pending[]): Promise<void> {
    await this.#documents()
      .then((documents) =>
        Promise.all(documents.map((document) => document.call('giveUpOn', kinds, { ms: SIDE_ANSWER_MS }))),
      )
      .catch(ignoring('a page that has gone has nothing to give up'));
  }

  async #reportOfDocuments({ afterFrame, heard }: ReportOptions): Promise<PageActivity> {
    const nothing: PageActivity = { changedInView: false, pending: [], unfinished: [], hidden: false };
    try {
      const asking = (await this.#documents()).map((document) => {
        // A frame of another site may get no animation frames.
        const asked = { afterFrame: afterFrame && document.frameId === 0, heard, limitMs: ACTION.ms };
        return document.call('reportActivity', asked, { ms: SIDE_ANSWER_MS });
      });
      const [first = { ...nothing, changedInView: true }, ...others] = await Promise.all(asking);
      return others.reduce(together, first);
    } catch (error) {
      if (!hasCode(error, 'PAGE_CHANGED') && !hasCode(error, 'CAPTURE_UNSUPPORTED')) throw error;
      await this.job.tab.nextEvent();
      return { ...nothing, changedInView: hasCode(error, 'PAGE_CHANGED') };
    }
  }

  async #report(options: ReportOptions): Promise<PageActivity> {
    const report = await this.#reportOfDocuments(options);
    // Asked after the page, so that the browser's events of what the page has done come first.
    const { status } = await getBrowserTab(this.job.tab.id);
    const { pending, arrivedAt, leavingFrames, opened } = this.#navigation;
    // A page that was loading all along, for a slow advert say, is not waited for.
    report.changedInView ||= pending || (status === 'loading' && arrivedAt !== undefined);
    if (report.leaving && !arrivedAt && leavingFrames.length + opened.length === 0) report.pending.push('timers');
    return report;
  }
}
