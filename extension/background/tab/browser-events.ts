// With part-requests.ts and request-events.ts, the only listeners to the browser's tabs, navigations, requests and downloads.
// Each event goes to its Tab. The drivers add what only one browser has: Chrome's debugger, and Firefox's listeners that
// hold a request back.

import browser, { type WebRequest } from 'webextension-polyfill';
import { attachmentName, urlsOf } from './download-names.ts';
import { isOfShownPage } from './frames.ts';
import { errorName, isDropped } from './load-errors.ts';
import type { Tab } from './tab.ts';
import { openTabs, tabOf } from './tabs.ts';

export const WEB_URLS = ['http://*/*', 'https://*/*'];

/** A listener that hears only of the pages that tabs show or are going to. */
export const inTab =
  <Details extends { tabId: number; frameId: number }>(listener: (tab: Tab, details: Details) => unknown) =>
  (details: Details): undefined =>
    void (details.tabId >= 0 && isOfShownPage(details) && listener(tabOf(details.tabId), details));

export const headerOf = (headers: WebRequest.HttpHeaders | undefined, wanted: string): string | undefined =>
  headers?.find(({ name }) => name.toLowerCase() === wanted)?.value;

function listenToTabs(): void {
  const { tabs } = browser;
  tabs.onCreated.addListener((browserTab) => tabOf(browserTab.id ?? -1).hear({ kind: 'created', browserTab }));
  tabs.onUpdated.addListener((id, change, browserTab) => tabOf(id).hear({ kind: 'updated', browserTab, change }));
  tabs.onActivated.addListener(({ tabId }) => tabOf(tabId).hear({ kind: 'shown' }));
  tabs.onRemoved.addListener((id) => tabOf(id).hear({ kind: 'closed' }));
  tabs.onReplaced.addListener((newId, id) => {
    tabOf(id).hear({ kind: 'replaced', newId });
    tabOf(id).hear({ kind: 'closed' });
  });
  void tabs.query({ active: true }).then((fronts) => {
    for (const { id = -1 } of fronts) tabOf(id).shownAt ||= Number.MIN_VALUE;
  });
}

function listenToNavigations(): void {
  const events = browser.webNavigation;
  const pass = (kind: 'start' | 'commit' | 'same-document' | 'content-loaded' | 'loaded') =>
    inTab((tab, { frameId, url }: { tabId: number; frameId: number; url: string }) => tab.hear({ kind, frameId, url }));
  events.onBeforeNavigate.addListener(pass('start'));
  events.onCommitted.addListener(pass('commit'));
  events.onHistoryStateUpdated.addListener(pass('same-document'));
  events.onReferenceFragmentUpdated.addListener(pass('same-document'));
  events.onDOMContentLoaded.addListener(pass('content-loaded'));
  events.onCompleted.addListener(pass('loaded'));
  events.onErrorOccurred.addListener(
    inTab((tab, { frameId, url, error }: { tabId: number; frameId: number; url: string; error?: string }) =>
      tab.hear({ kind: 'error', frameId, url, error: errorName(error ?? 'no cause given') }),
    ),
  );
  // A tab's `openerTabId` would not do: Chrome also sets it on a new tab that the user opens for something else.
  events.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId, url }) =>
    tabOf(sourceTabId).hear({ kind: 'opened', url, openedTab: tabId }),
  );
  browser.downloads.onCreated.addListener((item) => {
    for (const tab of openTabs()) tab.hear({ kind: 'download', id: item.id, urls: urlsOf(item) });
  });
}

function listenToDocumentRequests(): void {
  const events = browser.webRequest;
  const documents: WebRequest.RequestFilter = { urls: WEB_URLS, types: ['main_frame', 'sub_frame'] };
  const pages: WebRequest.RequestFilter = { urls: WEB_URLS, types: ['main_frame'] };
  events.onBeforeRequest.addListener(
    inTab((tab, { frameId, url, requestId: id, method, initiator, originUrl }) =>
      tab.hear({ kind: 'request', frameId, url, id, isPost: method !== 'GET', initiator: initiator ?? originUrl }),
    ),
    documents,
  );
  events.onResponseStarted.addListener(
    inTab((tab, { frameId, url, statusCode: status, responseHeaders: headers }) => {
      const [contentType, refresh] = [headerOf(headers, 'content-type'), headerOf(headers, 'refresh')];
      const attachment = status < 300 ? attachmentName(headerOf(headers, 'content-disposition') ?? '', url) : undefined;
      tab.hear({ kind: 'response', frameId, url, status, contentType, refresh, attachment });
    }),
    documents,
    ['responseHeaders'],
  );
  events.onHeadersReceived.addListener(
    inTab((tab, { url, requestId: id, statusCode: status }) => {
      if (status !== 401) return;
      tab.hear({ kind: 'response', url, status });
      tab.hear({ kind: 'challenged', id });
    }),
    pages,
  );
  events.onSendHeaders.addListener(
    inTab((tab, { requestId: id }) => tab.hear({ kind: 'request-continued', id })),
    pages,
  );
  events.onErrorOccurred.addListener(
    inTab((tab, { requestId: id, error }) =>
      tab.hear({ kind: isDropped(error) ? 'request-dropped' : 'request-continued', id }),
    ),
    pages,
  );
}

/** Call it as the background script starts, so that these events wake it. */
export function listenToBrowser(): void {
  listenToTabs();
  listenToNavigations();
  listenToDocumentRequests();
}
