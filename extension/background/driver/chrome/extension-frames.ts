// The background's half of content/adjust/extension-frames.ts, which keeps other extensions' frames blank for as long
// as a port from here is open.

import browser, { type Runtime } from 'webextension-polyfill';
import { ignoring } from '../../../../protocol/rpc/debug-log.ts';
import { within } from '../../../../protocol/rpc/waiting.ts';
import {
  type BlankOrder,
  FRAMES_ASIDE_PORT,
  type FramePath,
  HIDE_FRAMES_CSS,
} from '../../../messages/page-events/extension-frames.ts';
import { portError } from '../../../messages/port-peer.ts';
import type { Tab } from '../../tab/tab.ts';
import { LOST_MS } from './protocol.ts';

export class ExtensionFrames {
  readonly #undos: (() => void)[] = [];
  /** The latest, which alone reaches every document. */
  #port: Runtime.Port | undefined;

  /** `onUserInput` hears of the user's own clicks and keys while frames are aside. */
  constructor(
    private readonly tab: Tab,
    private readonly onUserInput: () => void,
  ) {}

  /** Hides the frames in all of the tab's documents, until `putBack`. */
  async setAside(): Promise<void> {
    const sheet = { target: { tabId: this.tab.id, allFrames: true }, css: HIDE_FRAMES_CSS, origin: 'USER' } as const;
    browser.scripting.insertCSS(sheet).catch(ignoring('the script meets the same fault'));
    await this.#inject();
    const port = browser.tabs.connect(this.tab.id, { name: FRAMES_ASIDE_PORT });
    this.#port = port;
    port.onDisconnect.addListener(() => {
      portError(port);
      if (this.#port === port) this.#port = undefined;
    });
    port.onMessage.addListener((inputAt) => {
      if (!this.tab.work.covers('input', Number(inputAt))) this.onUserInput();
    });
    this.#undos.push(() => {
      port.disconnect();
      browser.scripting.removeCSS(sheet).catch(ignoring('the page has gone'));
    });
  }

  /** Unloads the frames that are there by now. With `nameless`, also those that do not say whose they are. */
  async blank({ nameless }: { nameless: boolean }): Promise<void> {
    const order: BlankOrder = { webFrames: nameless ? await this.#inject() : undefined };
    this.#port?.postMessage(order);
  }

  /** Gives the frames that the script ran in, if all have answered. A stuck advert must not hold up the page. */
  async #inject(): Promise<FramePath[] | undefined> {
    const target = { tabId: this.tab.id, allFrames: true };
    const injecting = browser.scripting.executeScript({
      target,
      files: ['/extension-frames.js'],
      injectImmediately: true,
    });
    const results = await within(LOST_MS, injecting).catch(ignoring('Chrome says why it refuses the debugger'));
    const paths = results?.map(({ result }) => result);
    return paths?.every((path) => typeof path === 'string') ? paths : undefined;
  }

  putBack(): void {
    this.#port = undefined;
    for (const undo of this.#undos.splice(0)) undo();
  }
}
