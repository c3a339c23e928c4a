// Keeps a log of open requests for each tab. It listens all the time, since a load or an action makes its requests
// before the look that waits for them is asked for.
import browser, { type WebRequest } from 'webextension-polyfill';
import { ofShownPage, onNavigation } from '../navigation/navigation.ts';
import { RequestLog } from './requests.ts';

const URLS = ['http://*/*', 'https://*/*'];
const TYPES: WebRequest.ResourceType[] = ['image', 'font', 'script', 'stylesheet', 'sub_frame', 'xmlhttprequest'];
const STREAM = /^(text\/event-stream|video\/|audio\/|multipart\/x-mixed-replace)|mpegurl|dash\+xml/i;

const logs = new Map<number, RequestLog>();

export function requestsOf(tab: number): RequestLog {
  const log = logs.get(tab) ?? new RequestLog();
  logs.set(tab, log);
  return log;
}

export function startRequestEvents(): void {
  const events = browser.webRequest;
  const filter = { urls: URLS, types: TYPES };
  events.onBeforeRequest.addListener(
    ofShownPage(({ tabId, requestId, method, url }) => {
      // The browser asks for this icon by itself, after the load. An image of the page's is waited for as an image.
      if (tabId >= 0 && !url.endsWith('/favicon.ico')) requestsOf(tabId).began(requestId, method, url);
    }),
    filter,
  );
  const ended = ({ tabId, requestId }: { tabId: number; requestId: string }): void => logs.get(tabId)?.ended(requestId);
  events.onCompleted.addListener(ended, filter);
  events.onErrorOccurred.addListener(ended, filter);
  // A request that is sent on to a data: URL, as blockers do, is not heard of again.
  events.onBeforeRedirect.addListener((details) => /^https?:/.test(details.redirectUrl) || ended(details), filter);
  events.onResponseStarted.addListener(
    ofShownPage(({ tabId, requestId, type, url, responseHeaders }) => {
      const header = (wanted: string): string =>
        responseHeaders?.find(({ name }) => name.toLowerCase() === wanted)?.value ?? '';
      if (STREAM.test(header('content-type'))) logs.get(tabId)?.forget(requestId);
      if (type === 'main_frame' && tabId >= 0) requestsOf(tabId).refresh = { url, value: header('refresh') };
    }),
    { urls: URLS, types: ['xmlhttprequest', 'main_frame'] },
    ['responseHeaders'],
  );

  // A page in the back-forward cache keeps its requests open.
  const leftAt = new Map<number, number>();
  onNavigation(({ kind, tab, frameId }) => {
    if (frameId === 0 && kind === 'start') leftAt.set(tab, Date.now());
    if (frameId === 0 && kind === 'commit') logs.get(tab)?.action.arrived();
    if (frameId === 0 && ['start', 'error', 'stopped', 'same-document'].includes(kind))
      logs.get(tab)?.action.setLeaving(kind === 'start');
    if (frameId === 0 && kind === 'commit') logs.get(tab)?.forgetBefore(leftAt.get(tab) ?? 0);
  });
  browser.tabs.onRemoved.addListener((tab) => {
    logs.delete(tab);
    leftAt.delete(tab);
  });
}
