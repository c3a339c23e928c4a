// The requests that have failed in tabs with hooks. A page's own scripts are not told why an image or a script failed.
import type { WebRequest } from 'webextension-polyfill';
import type { LoggedEntry } from '../../../messages/page-events/console-log.ts';
import { WAIT_PATH } from '../../../messages/page-events/hook-calls.ts';

const MAX_REQUESTS = 250;
/** The page, or the user, no longer wanted it. */
const CANCELLED = /ABORT|PARSED_DATA_CACHED/;

type Request = Pick<
  WebRequest.OnCompletedDetailsType,
  'frameId' | 'parentFrameId' | 'type' | 'method' | 'url' | 'documentUrl'
>;

export interface FailedRequest extends LoggedEntry {
  /** The document that made it. */
  frameId: number;
  /** The address of the document that it tells of: the one that made it, or the one that it was to load. */
  about: string;
  /** Whether a script made it, which may well repeat it. */
  byScript: boolean;
}

export class FailedRequests {
  all: FailedRequest[] = [];

  clear(): void {
    this.all = [];
  }

  noteResponse(details: WebRequest.OnHeadersReceivedDetailsType): void {
    const { statusCode, type, responseHeaders = [] } = details;
    const contentType = responseHeaders.find(({ name }) => /^content-type$/i.test(name))?.value ?? '';
    // A server that answers every path with its index page is a common cause of a blank page.
    const isPageInstead = statusCode === 200 && /^(script|stylesheet)$/.test(type) && /^text\/html/i.test(contentType);
    if (statusCode >= 400) this.#keep(details, `the server responded with a status of ${statusCode}`);
    else if (isPageInstead) this.#keep(details, `the server sent a page (MIME type text/html) in place of a ${type}`);
  }

  noteError(details: WebRequest.OnErrorOccurredDetailsType): void {
    // A tab whose next page fails to load keeps the console of the page that it has.
    if (CANCELLED.test(details.error) || details.type === 'main_frame') return;
    this.#keep(details, details.error === 'NS_ERROR_DOM_BAD_URI' ? 'blocked by the CORS policy' : details.error);
  }

  #keep({ frameId, parentFrameId, type, method, url, documentUrl }: Request, cause: string): void {
    if (url.includes(WAIT_PATH)) return;
    const failure: FailedRequest = {
      level: 'error',
      source: 'request',
      text: `Failed to load resource (${method}): ${cause}`,
      url,
      about: type.endsWith('_frame') ? url : (documentUrl ?? url),
      byScript: type === 'xmlhttprequest',
      frameId: type === 'sub_frame' ? parentFrameId : frameId,
      at: Date.now(),
    };
    this.all = [...this.all, failure].slice(-MAX_REQUESTS);
  }
}
