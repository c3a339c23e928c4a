import browser, { type WebRequest } from 'webextension-polyfill';

const TYPES: WebRequest.ResourceType[] = ['image', 'font', 'script', 'stylesheet', 'sub_frame', 'xmlhttprequest'];

const addressOf = (url: string): string => url.replace(/[?#].*/s, '');

/** The loads that a tab starts during a capture. Only their count leaves this class. */
export class Requests {
  readonly #open = new Map<string, string>();
  readonly #hopeless = new Set<string>();
  #ended = false;

  readonly #onStart = ({ requestId, url }: { requestId: string; url: string }): undefined => {
    if (!this.#hopeless.has(addressOf(url))) this.#open.set(requestId, addressOf(url));
  };

  readonly #onEnd = ({ requestId }: { requestId: string }): void => {
    if (this.#open.delete(requestId)) this.#ended = true;
  };

  constructor(tabId: number) {
    const filter = { tabId, urls: ['http://*/*', 'https://*/*'], types: TYPES };
    browser.webRequest.onBeforeRequest.addListener(this.#onStart, filter);
    browser.webRequest.onCompleted.addListener(this.#onEnd, filter);
    browser.webRequest.onErrorOccurred.addListener(this.#onEnd, filter);
  }

  get open(): boolean {
    return this.#open.size > 0;
  }

  /** Whether any load has ended since the last call. */
  takeEnded(): boolean {
    const ended = this.#ended;
    this.#ended = false;
    return ended;
  }

  /** Stops waiting for what is open now, such as a long poll, and for its repeats. */
  giveUp(): void {
    for (const address of this.#open.values()) this.#hopeless.add(address);
    this.#open.clear();
  }

  stop(): void {
    browser.webRequest.onBeforeRequest.removeListener(this.#onStart);
    browser.webRequest.onCompleted.removeListener(this.#onEnd);
    browser.webRequest.onErrorOccurred.removeListener(this.#onEnd);
  }
}
