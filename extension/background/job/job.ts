// One call's work in one tab. A job waits for its turn there, puts the tab under its session's rules if it changes
// things, does its work, and tidies up: each document undoes the job's changes, and the driver lets go of the tab.

import browser from 'webextension-polyfill';
import { dialogOpenError } from '../../../protocol/calls/dialog-words.ts';
import type { OwnedEmulation } from '../../../protocol/model/emulation.ts';
import type { Policy, Scope } from '../../../protocol/model/policy.ts';
import { limitsSites, refusePage } from '../../../protocol/model/sites.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { hasCode, TabshotError } from '../../../protocol/rpc/errors.ts';
import { unlessAborted } from '../../../protocol/rpc/waiting.ts';
import { type PageDocument, SIDE_ANSWER_MS } from '../../messages/page-calls.ts';
import { drive } from '../access/request-guard.ts';
import { type BrowserTab, getBrowserTab } from '../tab/browser-tab.ts';
import type { JobDriver } from '../tab/driver.ts';
import { type FrameInfo, listFrames, withheldWarnings } from '../tab/frames.ts';
import type { Tab } from '../tab/tab.ts';
import { knownTab, tabOf } from '../tab/tabs.ts';
import { refuseOtherThanWebPage } from '../tab/unreachable-page.ts';
import { explained } from './failures.ts';

export class Job {
  readonly began = Date.now();
  readonly tab: Tab;
  readonly policy: Policy;
  readonly driver: JobDriver;
  /** Aborts with `signal`, when the tab closes, and when it opens a dialog. Whatever waits for the page takes this. */
  readonly pageSignal: AbortSignal;
  readonly #life = new AbortController();
  /** Aborts when the job has tidied up. */
  readonly ended = this.#life.signal;
  #emulation: OwnedEmulation | undefined;
  readonly #documents = new Map<number, Promise<PageDocument>>();

  constructor(
    { policy, emulation }: Scope,
    /** The tab as it was when the job last turned to its page. */
    public browserTab: BrowserTab,
    readonly signal: AbortSignal,
  ) {
    this.tab = tabOf(browserTab.id);
    this.policy = policy;
    this.#emulation = emulation;
    const dialog = new AbortController();
    this.tab.listen(
      (event) => event.kind === 'dialog' && dialog.abort(dialogOpenError(event.dialog, policy)),
      this.ended,
    );
    this.pageSignal = AbortSignal.any([signal, this.tab.closed, dialog.signal]);
    this.tab.use(this.ended, policy.session?.id);
    if (policy.session?.keepsRequests) this.tab.history.keepFor(policy.session.id, browserTab.url ?? '');
    this.driver = this.tab.driver.startJob(this);
  }

  refuseDialog(): void {
    if (this.tab.dialog) throw dialogOpenError(this.tab.dialog, this.policy);
  }

  /** Puts back what the session has asked for this tab, if something has ended it. Only once, as a later call may change it. */
  async restoreEmulation(): Promise<void> {
    if (this.#emulation) await this.tab.driver.emulate?.(this.#emulation);
    this.#emulation = undefined;
  }

  /** Runs `work` on the page that the tab shows by now, if the caller may use it and it can be used. */
  async inPage<T>(work: () => Promise<T>): Promise<T> {
    this.browserTab = await getBrowserTab(this.tab.id);
    refusePage(this.browserTab.url ?? '', this.policy);
    this.refuseDialog();
    await this.restoreEmulation();
    try {
      await this.driver.makeUsable();
      refuseOtherThanWebPage(this.browserTab, this.tab.navigation.latest);
      await this.currentDocument();
      // Checked once the document has answered, as the job's calls then reach that document or none.
      await this.enforcePolicy();
      return await work();
    } catch (error) {
      throw await explained(this, error);
    }
  }

  /** Refuses a tab whose page the caller may not use. */
  async enforcePolicy(): Promise<void> {
    if (!limitsSites(this.policy)) return;
    const top = await browser.webNavigation.getFrame({ tabId: this.tab.id, frameId: 0 });
    refusePage(top?.url ?? '', this.policy);
  }

  /** For an answer: tells of the frames that it leaves out. */
  async withheldFramesWarnings(): Promise<string[]> {
    return limitsSites(this.policy) ? withheldWarnings(await this.frames(), this.policy) : [];
  }

  async frames(): Promise<FrameInfo[]> {
    const frames = await listFrames(this.tab.id, this.policy);
    for (const { frameId } of frames) this.tab.documents.frameIds.add(frameId);
    return frames;
  }

  hasOpened(frameId: number): boolean {
    return this.#documents.has(frameId);
  }

  /** The document that the job first found in a frame. Frame 0 is the top document. */
  document(frameId = 0): Promise<PageDocument> {
    const document = this.#documents.get(frameId) ?? this.#open(frameId);
    this.#documents.set(frameId, document);
    return document;
  }

  /** The document that a frame has by now. One that did not answer in time is not waited for again. */
  async currentDocument(frameId = 0): Promise<PageDocument> {
    const opening = this.#documents.get(frameId);
    const known = await opening?.catch((error) => {
      if (hasCode(error, 'PAGE_UNRESPONSIVE')) throw error;
    });
    if (known && !known.closed.aborted) return known;
    if (this.#documents.get(frameId) === opening) this.#documents.delete(frameId);
    return this.document(frameId);
  }

  /** A frame of a site that is blocked or not allowed counts as out of reach: it is not read, touched or shown. */
  async #open(frameId: number): Promise<PageDocument> {
    this.ended.throwIfAborted();
    if (frameId === 0) return this.tab.documents.open(0, this.pageSignal);
    const document = await this.tab.documents.open(frameId, this.pageSignal, SIDE_ANSWER_MS);
    // Checked once the document has answered, so that the check is of that document.
    const frames = limitsSites(this.policy) ? await this.frames() : [];
    if (!frames.some((frame) => frame.frameId === frameId && frame.withheld)) return document;
    document.close();
    throw new TabshotError('CAPTURE_UNSUPPORTED', 'The frame is of a site that the user has not allowed.');
  }

  /** Has each document undo the job's changes. The job may open them again. */
  closeDocuments(): void {
    for (const document of this.#documents.values())
      document.then(({ close }) => close(), ignoring('the document never answered'));
    this.#documents.clear();
  }

  /** The page is asked each time, as the user may have left its tab since the job began. */
  async renderIfHidden(): Promise<void> {
    const { hidden } = await (await this.document()).call('display', null, { ms: SIDE_ANSWER_MS });
    if (hidden) await this.driver.render();
  }

  /** `work` gets the job once it is admitted. */
  async run<T>(work: (job: Job) => Promise<T>): Promise<T> {
    try {
      await drive(this.tab, this.policy, this.ended);
      return await work(this);
    } finally {
      this.closeDocuments();
      await this.driver.end();
      this.#life.abort();
    }
  }
}

export const findTab = async (id: number): Promise<Tab> => knownTab(id) ?? tabOf((await getBrowserTab(id)).id);

/** For work that may overlap the tab's other jobs, as it only watches or closes the tab. */
export async function runJobAtOnce<T>(scope: Scope, signal: AbortSignal, work: (job: Job) => Promise<T>): Promise<T> {
  return new Job(scope, await getBrowserTab(scope.tab), signal).run(work);
}

/** The tab's next job waits until this one has tidied up, even if its caller has left. */
export async function runJob<T>(scope: Scope, signal: AbortSignal, work: (job: Job) => Promise<T>): Promise<T> {
  const turn = (await findTab(scope.tab)).queue.runExclusive(() => {
    signal.throwIfAborted();
    return runJobAtOnce(scope, signal, work);
  });
  return unlessAborted(turn, signal);
}
