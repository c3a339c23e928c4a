// Fills a tab's history of requests. These listeners ask for headers and bodies, so each is for that one tab.
import browser, { type WebRequest } from 'webextension-polyfill';
import { type Body, type HeaderValues, KEPT_BODY_CHARS, type RequestType } from '../../../protocol/model/request.ts';
import { WAIT_PATH } from '../../messages/page-events/hook-calls.ts';
import { isOfShownPage } from './frames.ts';
import { bodyOf, keptUrl, type PastRequest } from './request-history.ts';
import type { Tab } from './tab.ts';

const TYPES: Partial<Record<WebRequest.ResourceType, RequestType>> = {
  main_frame: 'document',
  sub_frame: 'document',
  xmlhttprequest: 'fetch',
  ping: 'fetch',
  beacon: 'fetch',
  script: 'script',
  stylesheet: 'stylesheet',
  image: 'image',
  imageset: 'image',
  font: 'font',
  media: 'media',
  websocket: 'websocket',
};

const UNSEEN_PAGE = 'it came from a page that the session had not seen, whose passwords tabshot could not take out';

type Details = Pick<
  WebRequest.OnBeforeRequestDetailsType,
  'requestId' | 'url' | 'method' | 'type' | 'frameId' | 'parentFrameId' | 'originUrl' | 'initiator'
>;

export function headerValues(headers: { name: string; value?: string }[] = []): HeaderValues {
  const named = Map.groupBy(headers, ({ name }) => name.toLowerCase());
  const kept = [...named].filter(([name]) => !/^((set-)?cookie2?|connection|keep-alive)$|^sec-|^:/.test(name));
  return Object.fromEntries(kept.map(([name, same]) => [name, same.map(({ value = '' }) => value).join(', ')]));
}

/** The browser takes a form apart, whichever way it was encoded. Of a file it gives the name. */
function sentBody({ formData, raw = [] }: WebRequest.OnBeforeRequestDetailsTypeRequestBodyType): Body {
  if (formData) {
    const pairs = Object.entries(formData).flatMap(([name, values]: [string, unknown]) =>
      [values].flat().map((value) => [name, typeof value === 'string' ? value.slice(0, KEPT_BODY_CHARS) : '(a file)']),
    );
    return bodyOf(`${new URLSearchParams(pairs)}`);
  }
  const bytes: unknown = raw[0]?.bytes;
  if (!bytes) return { missing: 'it is a file or a stream' };
  const whole = new Uint8Array(bytes as ArrayBuffer);
  const text = new TextDecoder().decode(whole.subarray(0, 4 * KEPT_BODY_CHARS));
  return text.includes('\0') ? { missing: 'it is not text' } : bodyOf(text, raw.length > 1);
}

/**
 * Undefined for a request that left before the history was kept. A new tab's page is the exception, as that is asked for
 * before the tab has an id. Its time is then unknown.
 */
export function requestOf({ history }: Tab, details: Details, { isLeaving = false } = {}): PastRequest | undefined {
  const { requestId: key, url, method, type, frameId, parentFrameId, originUrl, initiator = originUrl } = details;
  const known = history.withKey(key);
  const isRedirected = isLeaving && known?.endedAt !== undefined;
  if (known && !isRedirected && keptUrl(url) === known.url) return known;
  if (!isLeaving && type !== 'main_frame') return known;
  const isInPage = type !== 'main_frame' && (parentFrameId >= 0 || !initiator?.startsWith('http'));
  const led = type !== 'main_frame' && known ? [...known.madeBy, known.url] : [];
  return history.add({
    key,
    url,
    method,
    type: TYPES[type] ?? 'other',
    isPage: type === 'main_frame',
    frameId: type === 'sub_frame' ? parentFrameId : frameId,
    madeBy: [...new Set([initiator ?? '', isInPage ? history.page : '', ...led])],
    beganAt: Date.now(),
    isHeardLate: !isLeaving,
  });
}

export function responseOf(details: { statusCode: number; responseHeaders?: WebRequest.HttpHeaders }) {
  return { status: details.statusCode, responseHeaders: headerValues(details.responseHeaders), answeredAt: Date.now() };
}

export function hearRequestsOf(tab: Tab, until: AbortSignal): void {
  const events = browser.webRequest;
  const filter = { urls: ['http://*/*', 'https://*/*', 'ws://*/*', 'wss://*/*'], tabId: tab.id };
  function noting<Heard extends Details>(
    event: { removeListener: (listener: (details: Heard) => undefined) => void },
    changeOf: (details: Heard, request: PastRequest) => Partial<PastRequest>,
  ): (details: Heard) => undefined {
    const listener = (details: Heard): undefined => {
      // The browser asks for the icon by itself, and a page that waits for a dialog's answer sends nothing.
      if (!isOfShownPage(details) || details.url.endsWith('/favicon.ico') || details.url.includes(WAIT_PATH)) return;
      // Only the events from before a request is answered have neither of these.
      const request = requestOf(tab, details, { isLeaving: !('statusCode' in details || 'error' in details) });
      if (request) tab.history.update(request, changeOf(details, request));
    };
    until.addEventListener('abort', () => event.removeListener(listener));
    return listener;
  }

  const began = noting<WebRequest.OnBeforeRequestDetailsType>(events.onBeforeRequest, ({ requestBody, frameId }) => {
    const isSeen = tab.driven !== undefined || tab.documents.isConnected(frameId);
    return requestBody ? { requestBody: isSeen ? sentBody(requestBody) : { missing: UNSEEN_PAGE } } : {};
  });
  const sent = noting<WebRequest.OnSendHeadersDetailsType>(events.onSendHeaders, ({ requestHeaders }) => ({
    requestHeaders: headerValues(requestHeaders),
  }));
  const answered = noting<WebRequest.OnHeadersReceivedDetailsType>(events.onHeadersReceived, responseOf);
  // What comes from the cache has had no event for its headers.
  const ending = (details: Parameters<typeof responseOf>[0], { status }: PastRequest): Partial<PastRequest> => ({
    ...(status === undefined && details.statusCode > 0 && responseOf(details)),
    endedAt: Date.now(),
  });
  const redirected = noting<WebRequest.OnBeforeRedirectDetailsType>(events.onBeforeRedirect, ending);
  const completed = noting<WebRequest.OnCompletedDetailsType>(events.onCompleted, ending);
  const failed = noting<WebRequest.OnErrorOccurredDetailsType>(events.onErrorOccurred, ({ error }) => ({
    error,
    endedAt: Date.now(),
  }));

  events.onBeforeRequest.addListener(began, filter, ['requestBody']);
  events.onSendHeaders.addListener(sent, filter, ['requestHeaders']);
  events.onHeadersReceived.addListener(answered, filter, ['responseHeaders']);
  events.onBeforeRedirect.addListener(redirected, filter, ['responseHeaders']);
  events.onCompleted.addListener(completed, filter, ['responseHeaders']);
  events.onErrorOccurred.addListener(failed, filter);
}
