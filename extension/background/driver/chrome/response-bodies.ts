// Chrome gives a response's body only to a debugger that was attached when the request left, and only until the tab goes
// on. So each is copied as it ends. The debugger and `webRequest` number requests apart, so the two are paired by content.
import { ignoring } from '../../../../protocol/rpc/debug-log.ts';
import { headerValues } from '../../tab/request-events.ts';
import { bodyOf, type PastRequest, whyNotKept } from '../../tab/request-history.ts';
import type { Tab } from '../../tab/tab.ts';
import type { ChromeDebugger } from './debugger.ts';
import type { EventOf } from './protocol.ts';

/** The two clocks differ by less than this. */
const CLOCK_SLACK_MS = 20;
const MAX_OPEN = 500;

interface OpenRequest {
  sent: EventOf<'Network.requestWillBeSent'>;
  response?: EventOf<'Network.responseReceived'>['response'];
  /** The session of the frame or the worker that made it. */
  session?: string;
}

const valuesOf = (headers: Record<string, string>): ReturnType<typeof headerValues> =>
  headerValues(Object.entries(headers).map(([name, value]) => ({ name, value })));

export class ResponseBodies {
  /** By the debugger's id. */
  readonly #open = new Map<string, OpenRequest>();
  readonly #paired = new WeakSet<PastRequest>();
  readonly #copying = new Set<Promise<void>>();

  constructor(
    private readonly tab: Tab,
    private readonly chrome: ChromeDebugger,
    until: AbortSignal,
  ) {
    chrome.on('Network.requestWillBeSent', (sent, session) => this.#hearSent(sent, session), until);
    chrome.on('Network.responseReceived', (heard) => this.#hearResponse(heard), until);
    chrome.on('Network.loadingFinished', ({ requestId }) => this.#hearEnd(requestId), until);
    chrome.on('Network.loadingFailed', ({ requestId }) => this.#hearEnd(requestId), until);
  }

  /** The debugger is worth keeping for the requests that are under way. */
  get awaitsAny(): boolean {
    return this.#open.size + this.#copying.size > 0;
  }

  copied(): Promise<unknown> {
    return Promise.all(this.#copying);
  }

  forgetOpen(): void {
    this.#open.clear();
  }

  #hearSent(sent: OpenRequest['sent'], session: string | undefined): void {
    const isWanted = /^(Document|Fetch|XHR)$/.test(sent.type ?? '') && sent.request.url.startsWith('http');
    if (isWanted && this.#open.size < MAX_OPEN) this.#open.set(sent.requestId, { sent, session });
  }

  #hearResponse({ requestId, response }: EventOf<'Network.responseReceived'>): void {
    const open = this.#open.get(requestId);
    if (!open) return;
    open.response = response;
    const facts = { type: 'fetch', status: response.status, responseHeaders: valuesOf(response.headers) } as const;
    if (whyNotKept(facts)) this.#open.delete(requestId);
  }

  #hearEnd(requestId: string): void {
    const open = this.#open.get(requestId);
    this.#open.delete(requestId);
    if (!open?.response) return;
    const copying = this.#copy(open, open.response).finally(() => this.#copying.delete(copying));
    this.#copying.add(copying);
  }

  async #copy({ sent, session }: OpenRequest, response: NonNullable<OpenRequest['response']>): Promise<void> {
    const send = this.chrome.sender(this.tab.closed);
    const copy = await send('Network.getResponseBody', { requestId: sent.requestId }, session).catch(
      ignoring('the answer says that Chrome has not kept it'),
    );
    const request = response.fromServiceWorker
      ? this.#addServed(sent, response)
      : this.#partnerOf(sent, response.status);
    if (!request || whyNotKept(request)) return;
    this.#paired.add(request);
    const bytes = (text: string): Uint8Array => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
    const text = copy?.base64Encoded ? new TextDecoder().decode(bytes(copy.body)) : copy?.body;
    const missing = 'Chrome has not kept it: it is over 2 MB, it broke off, or the page has not read it';
    this.tab.history.update(request, { responseBody: text === undefined ? { missing } : bodyOf(text) });
  }

  #partnerOf({ request, wallTime }: OpenRequest['sent'], status: number): PastRequest | undefined {
    const alike = this.tab.history.all.filter(
      (one) =>
        !this.#paired.has(one) &&
        one.method === request.method &&
        request.url === one.url.replace(/#.*/, '') &&
        // The page sees what the cache had, where the server only said that it still holds.
        (one.status === status || one.status === 304) &&
        one.beganAt >= wallTime * 1000 - CLOCK_SLACK_MS,
    );
    const hasSameBody = ({ requestBody: body }: PastRequest): boolean =>
      body !== undefined && 'text' in body && body.text === request.postData;
    return alike.find(hasSameBody) ?? alike[0];
  }

  /** `webRequest` hears nothing of what a page's service worker answers. */
  #addServed(sent: OpenRequest['sent'], response: NonNullable<OpenRequest['response']>): PastRequest {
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
      endedAt: Date.now(),
      requestHeaders: valuesOf(headers),
      requestBody: postData && driven ? bodyOf(postData) : undefined,
      responseHeaders: valuesOf(response.headers),
    });
  }
}
