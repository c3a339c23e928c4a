// A tab's failed requests as lines of its console. A page's own scripts are not told why an image or a script failed.
import type { LoggedEntry } from '../../../messages/page-events/console-log.ts';
import { isCancelled, type PastRequest } from '../../tab/request-history.ts';

function causeOf(request: PastRequest): string | undefined {
  const { status = 0, type, error, responseHeaders } = request;
  if (status >= 400) return `the server responded with a status of ${status}`;
  // A server that answers every path with its index page is a common cause of a blank page.
  if (
    status === 200 &&
    /^(script|stylesheet)$/.test(type) &&
    /^text\/html/i.test(responseHeaders?.['content-type'] ?? '')
  )
    return `the server sent a page (MIME type text/html) in place of a ${type}`;
  // A tab whose next page fails to load keeps the console of the page that it has.
  if (!error || isCancelled(error) || request.isPage) return undefined;
  return error === 'NS_ERROR_DOM_BAD_URI' ? 'blocked by the CORS policy' : error;
}

export function failuresAmong(requests: PastRequest[]): LoggedEntry[] {
  const failed = requests.filter(causeOf);
  // Firefox asks for a script again when its look ahead has failed.
  const distinct = failed.filter(
    ({ url, type }, at) => type === 'fetch' || failed.findIndex((one) => one.url === url) === at,
  );
  return distinct.map((request) => ({
    level: 'error',
    source: 'request',
    text: `Failed to load resource (${request.method}): ${causeOf(request)}`,
    url: request.url,
    at: request.answeredAt ?? request.endedAt ?? request.beganAt,
  }));
}
