// The background's half of content/adjust/extension-frames.ts, which keeps other extensions' frames blank for as long
// as a port from here is open.
import browser from 'webextension-polyfill';
import { ignoring } from '../../../../protocol/rpc/debug-log.ts';
import { within } from '../../../../protocol/rpc/waiting.ts';
import { FRAMES_ASIDE_PORT, HIDE_FRAMES_CSS } from '../../../messages/page-events/extension-frames.ts';
import { portError } from '../../../messages/port-peer.ts';
import { LOST_MS } from '../devtools-screenshots.ts';

export class ExtensionFrames {
  readonly #undos: (() => void)[] = [];
  #ownInputs = 0;
  #ownInputEndedAt = 0;

  constructor(private readonly tabId: number) {}

  /**
   * Hides the frames in all of the tab's documents, until `putBack` or the user's own click or key. Each call of the
   * result blanks those that are there by then.
   */
  async setAside(): Promise<() => void> {
    const target = { tabId: this.tabId, allFrames: true };
    const sheet = { target, css: HIDE_FRAMES_CSS, origin: 'USER' } as const;
    const script = { target, files: ['/extension-frames.js'], injectImmediately: true };
    browser.scripting.insertCSS(sheet).catch(ignoring('the script meets the same fault'));
    // A stuck advert must not hold up the page around it.
    await within(LOST_MS, browser.scripting.executeScript(script)).catch(
      ignoring('Chrome says why it refuses the debugger'),
    );
    const port = browser.tabs.connect(this.tabId, { name: FRAMES_ASIDE_PORT });
    let isOpen = true;
    port.onDisconnect.addListener(() => {
      portError(port);
      isOpen = false;
    });
    port.onMessage.addListener((inputAt) => {
      if (this.#ownInputs === 0 && Number(inputAt) > this.#ownInputEndedAt) this.putBack();
    });
    this.#undos.push(() => {
      isOpen = false;
      port.disconnect();
      browser.scripting.removeCSS(sheet).catch(ignoring('the page has gone'));
    });
    return () => void (isOpen && port.postMessage('blank'));
  }

  putBack(): void {
    for (const undo of this.#undos.splice(0)) undo();
  }

  /** To a page, tabshot's real input looks like the user's. Call the result when Chrome has delivered it. */
  expectOwnInput(): () => void {
    this.#ownInputs++;
    return () => {
      this.#ownInputs--;
      this.#ownInputEndedAt = Date.now();
    };
  }
}
