// What one job needs of a Chrome tab. It captures the tab in front directly, and changes to the debugger when the tab is
// out of sight or needs it.

import browser from 'webextension-polyfill';
import type { Via } from '../../../../protocol/calls/capture.ts';
import { SCRIPT_GRACE_MS, SCRIPT_MS } from '../../../../protocol/model/script.ts';
import { ignoring, timed } from '../../../../protocol/rpc/debug-log.ts';
import { hasCode, TabshotError } from '../../../../protocol/rpc/errors.ts';
import { within } from '../../../../protocol/rpc/waiting.ts';
import { type Display, PAGE_ANSWER_MS, SIDE_ANSWER_MS } from '../../../messages/page-calls.ts';
import type { ScriptOutcome } from '../../../messages/page-events/run-script.ts';
import { askPage, type BrowserTab, tabCrashed } from '../../tab/browser-tab.ts';
import type { ConsoleQuery, DrivenJob, ImageSpec, JobDriver, PageConsole } from '../../tab/driver.ts';
import { INTERMEDIATE_QUALITY } from '../../tab/driver.ts';
import type { Input } from '../../tab/input.ts';
import { scriptInput } from '../script-input.ts';
import { replayConsole } from './console/index.ts';
import type { ChromeDebugger } from './debugger.ts';
import { TALLEST_BAR } from './debugger-bar.ts';
import type { JobNeeds } from './debugger-state.ts';
import { devtoolsInput } from './input/index.ts';
import { storePress } from './input/stored-presses.ts';
import { forgetBlankPage, giveFullSize } from './new-tab.ts';
import { LOST_MS, SCREENSHOT_MS, type Send } from './protocol.ts';
import type { ChromeTabDriver } from './tab-driver.ts';
import { captureVisible } from './visible-capture.ts';

/** After this many tiles that the screencast never sent, the rest of the capture does not wait for any. */
const MAX_MISSED_TILES = 2;

/** The page's own, in the function below that runs there. */
declare const navigator: { userActivation: { hasBeenActive: boolean } };

/** A tab that was restored with its window and never shown is unloaded too, and has no size. */
export const hasCrashed = (tab: BrowserTab): boolean => tab.status === 'unloaded' && !tab.discarded && tab.width !== 0;

export class ChromeJobDriver implements JobDriver {
  readonly whyNoBody =
    'Chrome gives it only while tabshot works in the tab. Repeat the action, or use page_navigate {history: "reload"}';
  readonly #needs: JobNeeds = {};
  readonly #debugger: ChromeDebugger;
  #synced: Promise<void> | undefined;
  #missedTiles = 0;
  #zoom: number | undefined;
  #expectsDialog = false;
  #holds = false;

  constructor(
    private readonly driver: ChromeTabDriver,
    private readonly job: DrivenJob,
  ) {
    this.#debugger = driver.debugger;
    this.#debugger.needs.jobs.add(this.#needs);
  }

  get via(): Via {
    const { browserTab, policy } = this.job;
    const { hold, emulation } = this.#debugger.needs;
    // The tab in front only prefers the debugger.
    const prefers = (this.#needs.attached || policy.preferDebugger || hold || emulation) && !this.#needs.refusal;
    return browserTab.active && !prefers ? 'visible' : 'debugger';
  }

  /** Real once the job has held the tab. If the debugger is lost after that, the input fails and says why. */
  get input(): Input {
    const { driver, job } = this;
    if (!this.#holds) return scriptInput;
    // A button that is down must come up even after the job's signal has aborted.
    const sendNow = this.#debugger.sender(driver.tab.closed);
    const send: Send = (...command) => driver.beforeInput().then(() => sendNow(...command));
    const commands = { send, on: this.#debugger.on, notePress: storePress.bind(undefined, driver.tab.id) };
    return {
      ...devtoolsInput(commands, job.pageSignal),
      hasStoppedChooser: (since) => driver.stoppedChooserAt >= since,
    };
  }

  get #send(): Send {
    return this.#debugger.sender(this.job.pageSignal);
  }

  /** Adds to what this job needs of the debugger, and waits until that holds. */
  async #need(more: JobNeeds = {}): Promise<void> {
    const before = JSON.stringify(this.#needs);
    Object.assign(this.#needs, more, { attached: true });
    if (this.#needs.refusal) throw this.#needs.refusal;
    if (more.rendering) this.driver.muteBlur();
    if (!this.#synced || JSON.stringify(this.#needs) !== before)
      this.#synced = this.#debugger.syncWithPage(this.job.pageSignal);
    await this.#synced.catch((error) => {
      this.#synced = undefined;
      throw error;
    });
  }

  async makeUsable(): Promise<void> {
    const tab = this.job.browserTab;
    if (hasCrashed(tab)) throw tabCrashed();
    // A tab that was discarded has no size, and gives no pixels by any means, until it is shown again.
    if (tab.status === 'unloaded' || (tab.width === 0 && !tab.active)) {
      throw new TabshotError(
        'TAB_DISCARDED',
        'The browser unloaded this tab to save memory. Open its URL with tab_open, or ask the user to show it.',
      );
    }
    // A tab that Chrome froze to save power runs no script, ours included, until it counts as visible.
    if (tab.frozen) await this.render();
  }

  #takeHold(isBrief: boolean): void {
    if (this.#needs.refusal) throw this.#needs.refusal;
    const { needs } = this.#debugger;
    const { browserTab, policy } = this.job;
    const held = needs.hold;
    const { width = 0, height = 0 } = browserTab;
    const last = this.driver.picturedSize;
    const size = last?.width === width && Math.abs(last.height - height) <= TALLEST_BAR ? last : { width, height };
    needs.hold = {
      session: policy.session?.id,
      isBrief: isBrief && held?.isBrief !== false,
      // A tab behind keeps its size by itself.
      size: held ? held.size : browserTab.active && !needs.emulation ? size : undefined,
    };
    if (needs.hold.size) this.driver.picturedSize = needs.hold.size;
    this.driver.muteBlur();
  }

  async hold(): Promise<void> {
    this.#holds = false;
    this.#takeHold(false);
    await timed('held the debugger', this.#debugger.syncWithPage(this.job.pageSignal));
    this.#holds = true;
  }

  async beforeLeaving(how: 'navigates' | 'closes'): Promise<void> {
    const { browserTab, policy } = this.job;
    const { wasRead } = this.driver.tab.history;
    if (browserTab.status === 'unloaded') return;
    // The tab in front is captured without the debugger, and its user sees its dialogs.
    if (how === 'navigates' && (!browserTab.active || policy.preferDebugger || wasRead))
      this.#takeHold(!policy.isPrivate && !wasRead);
    // Chrome lets a page ask whether to leave only after a click or a key in it. Any other page needs no debugger.
    else if (!this.#debugger.isInTab && !(await askPage(browserTab.id, () => navigator.userActivation.hasBeenActive)))
      return;
    this.#debugger.needs.dialog ??= 'may come';
    await this.#syncBeforeLoad().catch(ignoring('only the user can then answer a dialog'));
  }

  /** A setting that the old page has not taken in reaches the next one only after its first requests. */
  async #syncBeforeLoad(): Promise<void> {
    const isLate = this.#debugger.needs.wantsBodies && !this.#debugger.state?.network;
    if (isLate && !this.driver.tab.dialog && !(await this.driver.tab.awaitsNextPage()))
      await within(SIDE_ANSWER_MS, this.#debugger.syncWithPage(this.driver.tab.closed));
    await this.#debugger.sync();
  }

  async loadFirstPage<T>(load: () => Promise<T>): Promise<T> {
    const send = this.#debugger.sender(this.driver.tab.closed);
    const { needs } = this.#debugger;
    this.#expectsDialog = true;
    needs.dialog = 'may come';
    await this.#syncBeforeLoad()
      .then(() => (needs.emulation ? undefined : giveFullSize(this.job.browserTab, send)))
      .catch(ignoring('the tab keeps the size that it has'));
    return load().finally(() => forgetBlankPage(send).catch(ignoring('going back then leads to a blank page')));
  }

  closeTab = (): Promise<void> => browser.tabs.remove(this.driver.tab.id);

  async prepare({ transparent }: { transparent: boolean }): Promise<void> {
    if (transparent) return this.#need({ transparent });
    if (this.via === 'visible') return;
    await this.#need().catch((error) => {
      if (this.via !== 'visible' || !hasCode(error, 'DEBUGGER_UNAVAILABLE')) throw error;
    });
  }

  /** While a tab waits for its next page, Chrome holds the debugger's commands back. */
  async canRender(): Promise<boolean> {
    return this.#debugger.state?.rendering || !(await this.driver.tab.awaitsNextPage());
  }

  render(): Promise<void> {
    return this.#need({ rendering: true });
  }

  async screenshot(wanted: ImageSpec, { hidden }: Display): Promise<string | undefined> {
    // Chrome gives every device pixel, so the host shrinks the image and encodes it again.
    const spec = wanted.density < 1 ? { ...wanted, quality: Math.max(wanted.quality, INTERMEDIATE_QUALITY) } : wanted;
    const { width, height } = this.job.browserTab;
    if (width && height && !this.#debugger.state?.metrics) this.driver.picturedSize = { width, height };
    await (hidden ? this.render() : this.prepare({ transparent: false }));
    if (this.via === 'debugger') return spec.tile ? this.#takeTile(spec, spec.tile) : this.#takeScreenshot(spec);
    const image = await captureVisible(this.job, spec);
    if (!image) await this.render();
    return image;
  }

  #takeScreenshot({ format, quality }: ImageSpec): Promise<string> {
    return this.driver.screencast.aroundShot(this.job.browserTab, async () => {
      const asked: Promise<{ data: string }>[] = [];
      // A hidden tab that sits on a request answers when it is asked again.
      for (let patience = SCREENSHOT_MS; ; patience *= 2) {
        // With emulated metrics a tab takes one request at a time, so a second is made only when the first counts as lost.
        if (asked.length === 0 || !this.#debugger.state?.metrics || patience >= LOST_MS / 2)
          asked.push(this.#send('Page.captureScreenshot', { format, quality, optimizeForSpeed: true }));
        const answer = await within(patience, Promise.race(asked));
        if (answer) return answer.data;
        await this.render();
      }
    });
  }

  async #takeTile(spec: ImageSpec, { width, stillAt }: NonNullable<ImageSpec['tile']>): Promise<string> {
    const { format, quality, density } = spec;
    const { screencast } = this.driver;
    // A screencast shows the tab's place in the window, whatever size and scale are emulated.
    // It cannot be told to compress a PNG lightly, so a full-size one is left to a screenshot too.
    if ((density === 1 && format === 'png') || this.#needs.transparent || this.#debugger.state?.metrics)
      return this.#takeScreenshot(spec);
    this.#zoom ??= await browser.tabs.getZoom(this.driver.tab.id);
    const mayBeCast = stillAt && this.#needs.tiles && this.#missedTiles < MAX_MISSED_TILES;
    const cast = mayBeCast && (await screencast.tileAt({ x: stillAt.x * this.#zoom, y: stillAt.y * this.#zoom }));
    if (mayBeCast && !cast) this.#missedTiles++;
    const image = cast || (await this.#takeScreenshot(spec));
    const maxWidth = Math.round(width * density);
    if (!this.#needs.tiles) await this.#need({ tiles: { format, quality, maxWidth, maxHeight: 100 * maxWidth } });
    screencast.forgetTile();
    return image;
  }

  async readConsole(query: ConsoleQuery): Promise<PageConsole> {
    await this.#need();
    // These commands have no signal of the job's, so that one which is cancelled still switches its domains off.
    const send = this.#debugger.sender(this.driver.tab.closed);
    return replayConsole({ send, on: this.#debugger.on, frames: () => this.#debugger.frames }, query);
  }

  async evaluate(expression: string): Promise<unknown> {
    await this.#need();
    const send = this.#debugger.sender(this.job.pageSignal, SCRIPT_MS + PAGE_ANSWER_MS);
    const began = performance.now();
    // This limit also ends the page's own code, but only until the script first waits for something.
    const order = {
      expression,
      awaitPromise: true,
      returnByValue: true,
      silent: true,
      timeout: SCRIPT_MS + SCRIPT_GRACE_MS / 2,
    };
    try {
      const { result, exceptionDetails: thrown } = await send('Runtime.evaluate', order);
      return thrown
        ? ({ fault: 'threw', message: thrown.exception?.description } satisfies ScriptOutcome)
        : result.value;
    } catch (error) {
      if (!hasCode(error, 'DEBUGGER_UNAVAILABLE') || performance.now() - began < SCRIPT_MS) throw error;
      return { fault: 'late' } satisfies ScriptOutcome;
    }
  }

  async awaitBodies(): Promise<void> {
    await this.driver.bodies?.copied();
  }

  async end(): Promise<void> {
    const { needs } = this.#debugger;
    needs.jobs.delete(this.#needs);
    if (needs.dialog === 'may come' && !this.#expectsDialog && needs.jobs.size === 0) needs.dialog = undefined;
    this.driver.beginIdling();
    await this.#debugger.sync().catch(ignoring('the next job finds out that Chrome refuses the debugger'));
  }
}
