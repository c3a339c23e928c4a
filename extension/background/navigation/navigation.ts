// The one place that listens to the browser's events of navigations, and of the downloads that they can turn into.
import browser, { type Runtime } from 'webextension-polyfill';
import { type DownloadNotice, shortUrl } from '../../messages/page-events/download-notice.ts';
import { attachmentName } from './download-names.ts';
import { ASKS_FOR_PASSWORD, errorName, isDropped, type LoadFailure } from './load-errors.ts';
import { stops } from './stops.ts';

export interface NavigationEvent {
  /**
   * `opened` is a new tab that this one asked for; `same-document` is a change of address by script or anchor;
   * `stopped` comes in place of `error` when the tab was kept from a blocked site.
   */
  kind: 'start' | 'commit' | 'same-document' | 'content-loaded' | 'loaded' | 'error' | 'stopped' | 'opened';
  tab: number;
  frameId: number;
  url: string;
  /** With `error`: the browser's name for it. */
  error?: string;
  /** With `opened`. */
  openedTab?: number;
}

type Listener = (event: NavigationEvent) => void;

/** The request for a tab's page or for one of its frames. */
export interface DocumentRequest {
  kind: 'request';
  tab: number;
  frameId: number;
  url: string;
  /** Stays the same through redirects. */
  id: string;
  isPost: boolean;
  /** Absent when the browser itself started it, as for an address that the user typed. */
  initiator?: string;
}

/** What else a tracker hears: of the requests for a tab's documents, and of downloads. */
export type LoadEvent =
  | DocumentRequest
  | { kind: 'request-dropped'; tab: number; id: string }
  | { kind: 'response'; tab: number; frameId: number; url: string; status: number; attachment?: string }
  | { kind: 'download-link'; tab: number; url: string; filename: string }
  | { kind: 'download'; id: number; urls: string[] };

const WEB_URLS = ['http://*/*', 'https://*/*'];
/** A browser that knows the password has sent it by then. */
const PROMPT_MS = 1000;

const listeners = new Set<Listener>();
const loadListeners = new Set<(event: LoadEvent) => void>();

interface Load {
  url: string;
  at: number;
  contentType?: string;
  status?: number;
  failure?: LoadFailure;
}
const latestLoads = new Map<number, Load>();

/** The latest response or failure of the tab's top document. Undefined when that was before this script started. */
export const latestLoadOf = (tab: number): Load | undefined => latestLoads.get(tab);

/**
 * Whether an event or a frame belongs to the page that the tab shows or is going to. Chrome reports pages that it
 * prerenders or keeps for going back under the same tab. It also reports a prefetch as a request for the tab's page,
 * but names the document that asked for it, which it does for no navigation.
 */
export function isOfShownPage(details: { frameId: number; type?: string; documentId?: string }): boolean {
  const isPrefetch = details.type === 'main_frame' && details.documentId !== undefined;
  return !isPrefetch && !('documentLifecycle' in details && details.documentLifecycle !== 'active');
}

/** A listener for the browser's events that hears only those of the shown page. */
export const ofShownPage =
  <Details extends { frameId: number }>(listener: (details: Details) => void) =>
  (details: Details): undefined =>
    void (isOfShownPage(details) && listener(details));

function tell(event: NavigationEvent): void {
  for (const listener of listeners) listener(event);
}

function tellLoad(event: LoadEvent): void {
  for (const listener of loadListeners) listener(event);
}

function listenToRequests(): void {
  const events = browser.webRequest;
  const documents = { urls: WEB_URLS, types: ['main_frame' as const, 'sub_frame' as const] };
  events.onBeforeRequest.addListener(
    ofShownPage(({ tabId: tab, frameId, url, requestId: id, method, initiator, originUrl }) =>
      tellLoad({ kind: 'request', tab, frameId, url, id, isPost: method !== 'GET', initiator: initiator ?? originUrl }),
    ),
    documents,
  );
  events.onResponseStarted.addListener(
    ofShownPage(({ tabId: tab, frameId, url, statusCode: status, responseHeaders = [] }) => {
      const header = (wanted: string): string | undefined =>
        responseHeaders.find(({ name }) => name.toLowerCase() === wanted)?.value;
      const attachment = status < 300 ? attachmentName(header('content-disposition') ?? '', url) : undefined;
      if (frameId === 0) latestLoads.set(tab, { url, at: Date.now(), contentType: header('content-type'), status });
      tellLoad({ kind: 'response', tab, frameId, url, status, attachment });
    }),
    documents,
    ['responseHeaders'],
  );
  events.onErrorOccurred.addListener(
    ({ tabId: tab, requestId: id, error }) => {
      if (isDropped(error) && !stops.has(tab)) tellLoad({ kind: 'request-dropped', tab, id });
    },
    { urls: WEB_URLS, types: ['main_frame'] },
  );
}

/** Firefox reports nothing of its prompt for a password. A request that stands still after a 401 waits behind one. */
function listenToPasswordPrompts(): void {
  const events = browser.webRequest;
  const pages = { urls: WEB_URLS, types: ['main_frame' as const] };
  const challenged = new Map<string, ReturnType<typeof setTimeout>>();
  events.onHeadersReceived.addListener(
    ofShownPage(({ tabId: tab, url, requestId, statusCode: status }) => {
      if (status !== 401) return;
      tellLoad({ kind: 'response', tab, frameId: 0, url, status });
      const prompt = (): void => tell({ kind: 'error', tab, frameId: 0, url, error: ASKS_FOR_PASSWORD });
      challenged.set(requestId, setTimeout(prompt, PROMPT_MS));
    }),
    pages,
  );
  events.onSendHeaders.addListener(({ tabId }): undefined => {
    if (latestLoads.get(tabId)?.failure?.error === ASKS_FOR_PASSWORD) latestLoads.delete(tabId);
  }, pages);
  const wentOn = ({ requestId }: { requestId: string }): void => {
    clearTimeout(challenged.get(requestId));
    challenged.delete(requestId);
  };
  for (const event of [events.onSendHeaders, events.onResponseStarted, events.onErrorOccurred])
    event.addListener(wentOn, pages);
}

const isDownloadNotice = (message: unknown): message is DownloadNotice => 'downloadOf' in Object(message);

/** A download's address, and in Chrome the one that it was redirected to. */
export const urlsOf = (item: { url: string; finalUrl?: string }): string[] =>
  [item.url, item.finalUrl ?? item.url].map(shortUrl);

function listenToDownloads(): void {
  browser.downloads.onCreated.addListener((item) => tellLoad({ kind: 'download', id: item.id, urls: urlsOf(item) }));
  browser.runtime.onMessage.addListener((message: unknown, { tab }: Runtime.MessageSender): undefined => {
    if (tab?.id === undefined || !isDownloadNotice(message)) return;
    tellLoad({ kind: 'download-link', tab: tab.id, url: message.downloadOf, filename: message.filename });
  });
}

/** Call it as the background script starts, so that these events wake it. */
export function startNavigationEvents(): void {
  const events = browser.webNavigation;
  const pass = (kind: NavigationEvent['kind']) =>
    ofShownPage(({ tabId, frameId, url, error }: { tabId: number; frameId: number; url: string; error?: string }) =>
      tell({ kind, tab: tabId, frameId, url, error: error && errorName(error) }),
    );
  events.onBeforeNavigate.addListener(pass('start'));
  events.onCommitted.addListener(pass('commit'));
  events.onHistoryStateUpdated.addListener(pass('same-document'));
  events.onReferenceFragmentUpdated.addListener(pass('same-document'));
  events.onDOMContentLoaded.addListener(pass('content-loaded'));
  events.onCompleted.addListener(pass('loaded'));
  events.onErrorOccurred.addListener((details) =>
    pass(details.frameId === 0 && stops.has(details.tabId) ? 'stopped' : 'error')(details),
  );
  listenToRequests();
  listenToPasswordPrompts();
  listenToDownloads();
  onNavigation(({ kind, tab, frameId, url, error = '' }) => {
    if (kind !== 'error' || frameId !== 0 || isDropped(error)) return;
    const response = latestLoads.get(tab);
    const status = response?.url === url ? response.status : undefined;
    latestLoads.set(tab, { url, at: Date.now(), failure: { error, status } });
  });
  browser.tabs.onRemoved.addListener((tab) => latestLoads.delete(tab));
  // A tab's `openerTabId` would not do: Chrome also sets it on a new tab that the user opens for something else.
  events.onCreatedNavigationTarget.addListener(({ sourceTabId, sourceFrameId, tabId, url }) =>
    tell({ kind: 'opened', tab: sourceTabId, frameId: sourceFrameId, url, openedTab: tabId }),
  );
}

/** Hears the navigations of every tab and frame, until the function that it gives is called. */
export function onNavigation(listener: Listener): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export function onLoadEvent(listener: (event: LoadEvent) => void): () => void {
  loadListeners.add(listener);
  return () => void loadListeners.delete(listener);
}
