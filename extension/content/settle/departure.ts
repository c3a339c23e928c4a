// A page that is about to send its visitor on: by a meta refresh, a Refresh header, or a timer from its load.
import type { PageActivity, RefreshHeader } from '../../messages/settle-calls.ts';
import { leavingTimerDue, loadedAt } from './last-rest.ts';

/** A page that stays no longer than this is not meant to be read, so a look waits for the next. */
const PASSING_MS = 1000;
/** A page that stays longer than this is meant to be used, and its refresh only ends an idle visit. */
const LASTING_MS = 30_000;

const withoutHash = (url: string): string => url.replace(/#.*/s, '');

/** When a refresh such as "5; url=/next" is due. One that only reloads this page never is. */
function dueTimeOf(refresh: string): number {
  const [, seconds, address = ''] = /^\s*(\d+)[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?['"]?([^'"]*)/i.exec(refresh) ?? [];
  const next = address.trim() ? URL.parse(address, document.baseURI) : null;
  return next && withoutHash(next.href) !== withoutHash(location.href) ? loadedAt() + 1000 * Number(seconds) : Infinity;
}

/** The time until the page means to leave. One that is still here after that time has started a download, say. */
function timeLeft(header: RefreshHeader | undefined): number {
  const refreshes = [...document.querySelectorAll('meta[http-equiv="refresh" i]')].map(
    (meta) => meta.getAttribute('content') ?? '',
  );
  if (header && withoutHash(header.url) === withoutHash(location.href)) refreshes.push(header.value);
  const times = [...refreshes.map(dueTimeOf), leavingTimerDue()].map((due) => due - performance.now());
  return Math.min(...times.filter((ms) => ms > -PASSING_MS));
}

/** Leaving is `pending` where a look should wait for it, and `unfinished` where it should warn. */
export function readDeparture(header?: RefreshHeader): Pick<PageActivity, 'pending' | 'unfinished'> {
  const ms = timeLeft(header);
  return {
    pending: ms <= PASSING_MS ? ['leaving'] : [],
    unfinished: ms <= LASTING_MS ? ['leaving'] : [],
  };
}
