// Chrome gives a response's body only to a debugger that was attached when the request left. So each is copied as it ends.
// The debugger and `webRequest` number requests apart, so the two are paired by what was sent.
import browser from 'webextension-polyfill';
import { ignoring } from '../../../../protocol/rpc/debug-log.ts';
import { headerValues } from '../../tab/request-events.ts';
import { bodyOf, keptUrl, type PastRequest, whyNotKept } from '../../tab/request-history.ts';
import type { Tab } from '../../tab/tab.ts';
import type { ChromeDebugger } from './debugger.ts';
import type { EventOf } from './protocol.ts';

/** The two clocks differ by less than this. */
const CLOCK_SLACK_MS = 20;
const MAX_OPEN = 500;

const NOT_KEPT = 'Chrome has not kept it, as it is over 2 MB, broke off, or was never read by the page';

type Sent = EventOf<'Network.requestWillBeSent'>;
type Response = EventOf<'Network.responseReceived'>['response'];

interface OpenRequest {
  sent: Sent;
  /** Of the frame or the worker that made it. */
  session?: string;
  response?: Response;
  partner?: PastRequest;
  isAsked?: boolean;
}

const valuesOf = (headers: Record<string, string>): ReturnType<typeof headerValues> =>
  headerValues(Object.entries(headers).map(([name, value]) => ({ name, value })));

const decoded = (base64: string): string =>
  new TextDecoder().decode(Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)));

export class ResponseBodies {
  /** By the debugger's id. */
  readonly #open = new Map<string, OpenRequest>();
  readonly #paired = new WeakSet<PastRequest>();
  readonly #copying = new Set<Promise<unknown>>();

  constructor(
    private readonly tab: Tab,
    private readonly chrome: ChromeDebugger,
    until: AbortSignal,
  ) {
    chrome.on('Network.requestWillBeSent', (sent, session) => this.#hearSent(sent, session), until);
    chrome.on('Network.responseReceived', (heard) => this.#hearResponse(heard), until);
    chrome.on('Network.loadingFinished', ({ requestId }) => this.#hearEnd(requestId), until);
    chrome.on('Network.loadingFailed', ({ requestId }) => this.#hearEnd(requestId), until);
    // The debugger hears no end of a response that the page does not read.
    const copyEnded = (): void => this.#copyEnded();
    browser.webRequest.onCompleted.addListener(copyEnded, {
      urls: ['*://*/*'],
      tabId: tab.id,
      types: ['xmlhttprequest'],
    });
    until.addEventListener('abort', () => browser.webRequest.onCompleted.removeListener(copyEnded));
  }

  /** The debugger is worth keeping for the requests that are under way. */
  get awaitsAny(): boolean {
    return this.#open.size + this.#copying.size > 0;
  }

  copied(): Promise<unknown> {
    this.#copyEnded();
    return Promise.all(this.#copying);
  }

  forgetOpen(): void {
    this.#open.clear();
  }

  #hearSent(sent: Sent, session: string | undefined): void {
    const isWanted = /^(Document|Fetch|XHR)$/.test(sent.type ?? '') && sent.request.url.startsWith('http');
    if (isWanted && this.#open.size < MAX_OPEN) this.#open.set(sent.requestId, { sent, session });
  }

  #hearResponse({ requestId, response }: EventOf<'Network.responseReceived'>): void {
    const open = this.#open.get(requestId);
    if (!open) return;
    open.response = response;
    if (response.fromServiceWorker) open.partner = this.#addServed(open.sent, response);
    if (whyNotKept({ type: 'fetch', responseHeaders: valuesOf(response.headers) })) this.#open.delete(requestId);
    this.#copyEnded();
  }

  #hearEnd(requestId: string): void {
    const open = this.#open.get(requestId);
    this.#open.delete(requestId);
    if (!open) return;
    if (open.response?.fromServiceWorker && open.partner)
      this.tab.history.update(open.partner, { endedAt: Date.now() });
    if (open.response) this.#copy(open, { isLastTry: true });
  }

  #copyEnded(): void {
    for (const open of this.#open.values())
      if (open.sent.type !== 'Document' && !open.isAsked && this.#partnerOf(open)?.endedAt)
        this.#copy(open, { isLastTry: false });
  }

  #copy(open: OpenRequest, { isLastTry }: { isLastTry: boolean }): void {
    const { requestId } = open.sent;
    const keep = (copy: { body: string; base64Encoded: boolean } | undefined): void => {
      const request = this.#partnerOf(open);
      if (copy) this.#open.delete(requestId);
      if (!request || whyNotKept(request) || !(copy || (isLastTry && !request.responseBody))) return;
      const responseBody = copy ? bodyOf(copy.base64Encoded ? decoded(copy.body) : copy.body) : { missing: NOT_KEPT };
      this.tab.history.update(request, { responseBody });
    };
    open.isAsked = true;
    const copying = this.chrome
      .sender(this.tab.closed)('Network.getResponseBody', { requestId }, open.session)
      .catch(ignoring('the answer says that Chrome has not kept it'))
      .then(keep)
      .finally(() => this.#copying.delete(copying));
    this.#copying.add(copying);
  }

  #partnerOf(open: OpenRequest): PastRequest | undefined {
    const { sent, response, partner } = open;
    if (partner || !response) return partner;
    const alike = this.tab.history.all.filter(
      (one) =>
        !this.#paired.has(one) &&
        one.method === sent.request.method &&
        one.url.replace(/#.*/, '') === keptUrl(sent.request.url) &&
        // The page sees what the cache had, where the server only said that it still holds.
        (one.status === response.status || one.status === 304) &&
        one.beganAt >= sent.wallTime * 1000 - CLOCK_SLACK_MS,
    );
    const hasSameBody = ({ requestBody: body }: PastRequest): boolean =>
      body !== undefined && 'text' in body && body.text === sent.request.postData;
    // Of two that are alike, the one that was answered first is heard of first.
    open.partner = alike.find(hasSameBody) ?? alike.sort((a, b) => (a.answeredAt ?? 0) - (b.answeredAt ?? 0))[0];
    if (open.partner) this.#paired.add(open.partner);
    return open.partner;
  }

  /** `webRequest` hears nothing of what a page's service worker answers. */
  #addServed(sent: Sent, response: Response): PastRequest {
    const { history, driven } = this.tab;
    const { url, method, headers, postData } = sent.request;
    return history.add({
      key: sent.requestId,
      url,
      method,
      type: sent.type === 'Document' ? 'document' : 'fetch',
      status: response.status,
      frameId: 0,
      madeBy: [sent.documentURL, history.page],
      beganAt: sent.wallTime * 1000,
      requestHeaders: valuesOf(headers),
      requestBody: postData && driven ? bodyOf(postData) : undefined,
      responseHeaders: valuesOf(response.headers),
    });
  }
}
