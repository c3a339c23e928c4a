// The requests that have failed in tabs with hooks. A page's own scripts are not told why an image or a script failed.
import browser, { type WebRequest } from 'webextension-polyfill';
import type { LoggedEntry } from '../../../messages/page-events/console-log.ts';
import { WAIT_PATH } from '../../../messages/page-events/hook-calls.ts';

const MAX_REQUESTS = 250;
/** The page, or the user, no longer wanted it. */
const CANCELLED = /ABORT|PARSED_DATA_CACHED/;

type Request = Pick<
  WebRequest.OnCompletedDetailsType,
  'tabId' | 'frameId' | 'parentFrameId' | 'type' | 'method' | 'url' | 'documentUrl'
>;

export interface FailedRequest extends LoggedEntry {
  /** The document that made it. */
  frameId: number;
  /** The address of the document that it tells of: the one that made it, or the one that it was to load. */
  about: string;
  /** Whether a script made it, which may well repeat it. */
  byScript: boolean;
}

const failures = new Map<number, FailedRequest[]>();
let isWanted: ((tab: number) => boolean) | undefined;

export const failedRequests = (tab: number): FailedRequest[] => failures.get(tab) ?? [];

export const forgetFailedRequests = (tab: number): void => void failures.delete(tab);

function keep({ tabId, frameId, parentFrameId, type, method, url, documentUrl }: Request, cause: string): void {
  if (!isWanted?.(tabId) || url.includes(WAIT_PATH)) return;
  const text = `Failed to load resource (${method}): ${cause}`;
  const made = { frameId: type === 'sub_frame' ? parentFrameId : frameId, at: Date.now() };
  const failure: FailedRequest = {
    level: 'error',
    source: 'request',
    text,
    url,
    about: type.endsWith('_frame') ? url : (documentUrl ?? url),
    byScript: type === 'xmlhttprequest',
    ...made,
  };
  failures.set(tabId, [...failedRequests(tabId), failure].slice(-MAX_REQUESTS));
}

function onResponse(details: WebRequest.OnHeadersReceivedDetailsType): undefined {
  const { statusCode, type, responseHeaders = [] } = details;
  const contentType = responseHeaders.find(({ name }) => /^content-type$/i.test(name))?.value ?? '';
  // A server that answers every path with its index page is a common cause of a blank page.
  const isPageInstead = statusCode === 200 && /^(script|stylesheet)$/.test(type) && /^text\/html/i.test(contentType);
  if (statusCode >= 400) keep(details, `the server responded with a status of ${statusCode}`);
  else if (isPageInstead) keep(details, `the server sent a page (MIME type text/html) in place of a ${type}`);
}

function onError(details: WebRequest.OnErrorOccurredDetailsType): void {
  // A tab whose next page fails to load keeps the console of the page that it has.
  if (CANCELLED.test(details.error) || details.type === 'main_frame') return;
  keep(details, details.error === 'NS_ERROR_DOM_BAD_URI' ? 'blocked by the CORS policy' : details.error);
}

/** Listens for the tabs that `wanted` names, or without it stops. */
export function listenForFailedRequests(wanted: typeof isWanted): void {
  const { onHeadersReceived, onErrorOccurred } = browser.webRequest;
  isWanted = wanted;
  if (wanted) {
    onHeadersReceived.addListener(onResponse, { urls: ['*://*/*'] }, ['responseHeaders']);
    onErrorOccurred.addListener(onError, { urls: ['*://*/*'] });
  } else {
    onHeadersReceived.removeListener(onResponse);
    onErrorOccurred.removeListener(onError);
  }
}
