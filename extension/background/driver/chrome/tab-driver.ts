// What a Chrome tab needs of the debugger between its jobs, and for how long.
import browser from 'webextension-polyfill';
import type { OwnedEmulation } from '../../../../protocol/model/emulation.ts';
import type { Size } from '../../../../protocol/model/geometry.ts';
import { ignoring } from '../../../../protocol/rpc/debug-log.ts';
import { sleep } from '../../../../protocol/rpc/waiting.ts';
import { type PageDocument, SIDE_ANSWER_MS } from '../../../messages/page-calls.ts';
import { USER_GESTURE_MS } from '../../tab/agent-work.ts';
import type { BrowserTab } from '../../tab/browser-tab.ts';
import { type DialogReply, reportDialog } from '../../tab/dialogs.ts';
import type { DrivenJob, JobDriver, TabDriver } from '../../tab/driver.ts';
import type { Tab, TabEvent } from '../../tab/tab.ts';
import { openTabs } from '../../tab/tabs.ts';
import { blockClipboard, blockClipboardOn, unblockClipboardSoon } from './clipboard-block.ts';
import { ChromeDebugger } from './debugger.ts';
import { expectBar, noteDetached } from './debugger-bar.ts';
import { ChromeJobDriver } from './job-driver.ts';
import { forgetFullSize, undoFullSizeIfMisfit } from './new-tab.ts';
import { type EventOf, sendTo } from './protocol.ts';
import { ResponseBodies } from './response-bodies.ts';
import { Screencast } from './screencast.ts';

/** How long the debugger stays after the last job in a tab that a session has acted in. */
const HELD_MS = 30_000;
/** The same after a load or a dialog, which another dialog may follow. A session that only looks keeps no bar up. */
const BRIEF_MS = 3000;
/** It stays up to this much longer for the body of a response that is still to come. */
const SLOW_RESPONSE_MS = 7000;

/** An idle page that draws, or asks for, this many frames in each of these periods is animating. A clock stays below. */
const ANIMATING = { frames: 10, ms: 1000, periods: 3 };

export const chromeTabs = (): ChromeTabDriver[] =>
  openTabs().flatMap(({ driver }) => (driver instanceof ChromeTabDriver ? driver : []));

export const isDebuggerInAnyTab = (): boolean => chromeTabs().some((tab) => tab.debugger.isInTab);

export class ChromeTabDriver implements TabDriver {
  readonly debugger: ChromeDebugger;
  readonly screencast: Screencast;
  /** Present while the tab's history is kept. */
  bodies: ResponseBodies | undefined;
  /** Of its latest picture, while its size was its place in the window. */
  picturedSize: Size | undefined;
  /** When the debugger last kept a file chooser shut. */
  stoppedChooserAt = -Infinity;
  #closeDialog: (() => void) | undefined;
  /** Aborts with the next job. */
  #idle = new AbortController();
  #gesture: { begun: Promise<void>; end?: ReturnType<typeof setTimeout> } | undefined;
  /** The top document, for as long as it is to hear no blur. */
  #muted: Promise<PageDocument | undefined> | undefined;

  constructor(readonly tab: Tab) {
    this.debugger = new ChromeDebugger(tab, {
      onArriving: () => {
        expectBar(chromeTabs().some((other) => other !== this && other.debugger.isInTab));
        return blockClipboard(tab.id);
      },
      beforeRenderingStops: async () => void (await this.#muted),
      onDetached: (forGood) => this.#noteDetached(forGood),
    });
    this.screencast = new Screencast(this.debugger, tab.closed);
    this.debugger.on('Page.javascriptDialogOpening', (dialog) => this.#followDialog(dialog), tab.closed);
    this.debugger.on('Page.javascriptDialogClosed', () => this.#closeDialog?.(), tab.closed);
    this.debugger.on('Page.fileChooserOpened', () => (this.stoppedChooserAt = Date.now()), tab.closed);
  }

  isAsLastShot(now: BrowserTab): boolean | undefined {
    return this.screencast.isAsLastShot(now);
  }

  get emulatedBy(): string | undefined {
    return this.debugger.needs.emulation?.owner;
  }

  startJob(job: DrivenJob): JobDriver {
    this.#idle.abort();
    return new ChromeJobDriver(this, job);
  }

  keepResponseBodies(until: AbortSignal): void {
    this.bodies = new ResponseBodies(this.tab, this.debugger, until);
    this.debugger.needs.wantsBodies = true;
    until.addEventListener('abort', () => {
      this.bodies = undefined;
      this.debugger.needs.wantsBodies = false;
    });
  }

  hear(event: TabEvent): void {
    if (this.debugger.isInTab) blockClipboardOn(event);
    if (event.kind === 'commit' && !event.frameId && this.#muted) {
      this.#unmuteBlur();
      this.muteBlur();
    } else if (event.kind === 'updated' && event.change?.status && event.browserTab.active) {
      undoFullSizeIfMisfit(this.debugger, event.browserTab).catch(ignoring('the tab has closed, or left the web'));
    } else if (event.kind === 'closed') {
      forgetFullSize(this.tab.id);
      this.debugger.giveUp(this.tab.closed.reason);
    }
  }

  async release(isWorking: (session: number | undefined) => boolean): Promise<void> {
    const { needs } = this.debugger;
    if (needs.hold && !isWorking(needs.hold.session)) needs.hold = undefined;
    if (!this.tab.isInUse) needs.dialog = undefined;
    await this.debugger.sync();
    if (!this.debugger.state?.rendering && needs.jobs.size === 0) this.#unmuteBlur();
  }

  async emulate(wanted: OwnedEmulation | undefined): Promise<void> {
    const { tab } = this;
    this.debugger.needs.emulation = wanted && { ...wanted, zoom: await browser.tabs.getZoom(tab.id) };
    // A page that is stuck still gets its own size back.
    if (!wanted) return this.debugger.sync();
    await this.debugger.syncWithPage(tab.closed);
    // Chrome raises this to the scale at which the page's whole width shows. Only there does the page scroll as one piece.
    if (wanted.settings.mobile)
      await this.debugger.sender(tab.closed)('Emulation.setPageScaleFactor', { pageScaleFactor: 0.01 });
  }

  /** Lets go of a tab that gets no further job. */
  beginIdling(): void {
    const { needs } = this.debugger;
    this.#idle.abort();
    if (needs.jobs.size > 0 || !(needs.hold || needs.dialog)) return;
    const letGo = (): void => {
      needs.hold = undefined;
      if (needs.dialog === 'may come') needs.dialog = undefined;
      void this.tab.release();
    };
    this.#idle = new AbortController();
    const { signal } = this.#idle;
    const isBrief = needs.hold?.isBrief !== false;
    sleep(isBrief ? BRIEF_MS : HELD_MS, signal)
      .then(() => isBrief && this.tab.until(() => !this.bodies?.awaitsAny, SLOW_RESPONSE_MS, signal))
      .then(letGo, () => {});
    this.#sleepIfAnimating(signal).catch(() => {});
  }

  /** A tab behind renders only because it is held. It ends with an error when the tab gets a job. */
  async #sleepIfAnimating(idle: AbortSignal): Promise<void> {
    const { needs } = this.debugger;
    const framesAsked = async (): Promise<number> => {
      const top = await this.tab.documents.open(0, idle);
      return top.call('framesAsked', null).finally(top.close);
    };
    for (let busyPeriods = 0, askedBefore = NaN; needs.hold && !needs.hold.isAsleep; ) {
      const drawn = await this.screencast.framesDuring(sleep(ANIMATING.ms, idle));
      if (!needs.hold) return;
      const asked = (await framesAsked().catch(ignoring('the screencast alone tells'))) ?? NaN;
      idle.throwIfAborted();
      busyPeriods = drawn >= ANIMATING.frames || asked - askedBefore >= ANIMATING.frames ? busyPeriods + 1 : 0;
      askedBefore = asked;
      if (needs.hold && busyPeriods === ANIMATING.periods) needs.hold.isAsleep = true;
    }
    this.debugger.syncSoon();
  }

  /**
   * Call it before each real input. The acted document keeps the file chooser shut by itself, and the debugger stops
   * what that cannot see. This ends with the gesture, so that the user's own click works in a tab that is still held.
   */
  beforeInput(): Promise<void> {
    const { needs } = this.debugger;
    needs.hasGesture = true;
    this.#gesture ??= { begun: this.debugger.sync() };
    clearTimeout(this.#gesture.end);
    this.#gesture.end = setTimeout(() => {
      this.#gesture = undefined;
      needs.hasGesture = false;
      this.debugger.syncSoon();
    }, USER_GESTURE_MS + SIDE_ANSWER_MS);
    return this.#gesture.begun;
  }

  /** Rendering gives a page the focus and its end takes that back, upon which menus would close. */
  muteBlur(): void {
    const mute = async (): Promise<PageDocument> => {
      const top = await this.tab.documents.open(0, AbortSignal.timeout(SIDE_ANSWER_MS));
      await top.call('muteBlur', null).catch(ignoring('the page has gone'));
      return top;
    };
    // A page that was busy is asked again.
    this.#muted = Promise.resolve(this.#muted)
      .then((top) => (top && !top.closed.aborted ? top : mute()))
      .catch(ignoring('a page that cannot be reached has no menu to keep open'));
  }

  #unmuteBlur(): void {
    void this.#muted?.then((top) => top?.close());
    this.#muted = undefined;
  }

  #noteDetached(forGood: boolean): void {
    this.#closeDialog?.();
    this.bodies?.forgetOpen();
    if (!forGood) return;
    this.#unmuteBlur();
    noteDetached();
    unblockClipboardSoon(isDebuggerInAnyTab);
  }

  #followDialog({ url, type, message, defaultPrompt = '' }: EventOf<'Page.javascriptDialogOpening'>): void {
    const { needs } = this.debugger;
    this.#closeDialog?.();
    // Set before anyone hears of the dialog, as the job that it ends takes its own needs away.
    needs.dialog = 'open';
    const close = (): void => {
      if (this.#closeDialog !== close) return;
      this.#closeDialog = undefined;
      closed();
      needs.dialog &&= 'may come';
      this.beginIdling();
    };
    async function answer({ accept, text = defaultPrompt }: DialogReply): Promise<void> {
      await send('Page.handleJavaScriptDialog', { accept, promptText: text }).finally(close);
    }
    const send = sendTo(this.tab.id);
    this.#closeDialog = close;
    const closed = reportDialog(this.tab, { url, type, message, answer });
  }
}
