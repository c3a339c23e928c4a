// Hears the requests for the parts of pages, which a wait for a page needs from before it begins. A browser makes
// thousands, so nothing listens while nobody uses tabshot.
import browser, { type WebRequest } from 'webextension-polyfill';
import { headerOf, inTab, WEB_URLS } from './browser-events.ts';
import { STREAM_TYPE } from './request-history.ts';
import { knownTab, onWorkChange, openTabs } from './tabs.ts';

const PARTS: WebRequest.ResourceType[] = ['image', 'font', 'script', 'stylesheet', 'sub_frame', 'xmlhttprequest'];
/** Each command of a terminal is a session of its own, and the next may want to wait for what this one has begun. */
const NEXT_COMMAND_MS = 15_000;

// The browser asks for this icon by itself, after the load. An image of the page's is waited for as an image.
const began = inTab<WebRequest.OnBeforeRequestDetailsType>(
  (tab, { requestId, method, url }) => url.endsWith('/favicon.ico') || tab.requests.began(requestId, method, url),
);

/** A request that has broken off has no status. */
const ended = ({ tabId, requestId, statusCode }: { tabId: number; requestId: string; statusCode?: number }): void =>
  knownTab(tabId)?.requests.ended(requestId, !statusCode || statusCode >= 400);

/** A request that is sent on to a data: URL, as blockers do, is not heard of again. */
function redirected(details: WebRequest.OnBeforeRedirectDetailsType): void {
  if (!/^https?:/.test(details.redirectUrl)) ended(details);
}

const answered = inTab<WebRequest.OnResponseStartedDetailsType>((tab, { requestId, responseHeaders }) => {
  if (STREAM_TYPE.test(headerOf(responseHeaders, 'content-type') ?? '')) tab.requests.forget(requestId);
});

function listen(): void {
  const events = browser.webRequest;
  if (events.onBeforeRequest.hasListener(began)) return;
  const parts = { urls: WEB_URLS, types: PARTS };
  events.onBeforeRequest.addListener(began, parts);
  events.onCompleted.addListener(ended, parts);
  events.onErrorOccurred.addListener(ended, parts);
  events.onBeforeRedirect.addListener(redirected, parts);
  events.onResponseStarted.addListener(answered, { ...parts, types: ['xmlhttprequest'] }, ['responseHeaders']);
}

function stopListening(): void {
  const events = browser.webRequest;
  events.onBeforeRequest.removeListener(began);
  events.onCompleted.removeListener(ended);
  events.onErrorOccurred.removeListener(ended);
  events.onBeforeRedirect.removeListener(redirected);
  events.onResponseStarted.removeListener(answered);
  for (const tab of openTabs()) tab.requests.forgetAll();
}

/** Call it as the background script starts. */
export function hearPartRequestsDuringWork(): void {
  let stopping: ReturnType<typeof setTimeout> | undefined;
  onWorkChange((isAtWork) => {
    clearTimeout(stopping);
    if (isAtWork) listen();
    else stopping = setTimeout(stopListening, NEXT_COMMAND_MS);
  });
}
