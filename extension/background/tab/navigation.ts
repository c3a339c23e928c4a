// The one record of where a tab is going. It is a short log of the browser's events, and a pure reducer says what they
// add up to: since a call began, or since the tab last asked for a page.
import { shortUrl } from '../../messages/page-events/short-url.ts';
import { nameInUrl } from './download-names.ts';
import { ASKS_FOR_PASSWORD, hasNoContent, isDropped, type LoadFailure } from './load-errors.ts';

/** A busy browser can tell of a navigation, a new tab or a download this much later than of what it has caused. */
export const EVENT_LAG_MS = 500;
/** A browser that knows the password has sent it by then. */
const PASSWORD_PROMPT_MS = 1000;
/** Of the top document's loads, and as many again of all the rest, so that busy frames push no load out. */
const KEPT_EVENTS = 100;

export interface PageResponse {
  url: string;
  status: number;
  contentType?: string;
  /** The Refresh header. */
  refresh?: string;
  /** The file's name, if the response is a download. */
  attachment?: string;
}

/** The request for a tab's page or for one of its frames. */
export interface DocumentRequest {
  url: string;
  /** Stays the same through redirects. */
  id: string;
  isPost: boolean;
  /** Absent when the browser itself started it, as for an address that the user typed. */
  initiator?: string;
}

/** An event without a `frameId` is about the top document, or about the whole tab. */
export type NavigationEvent = { frameId?: number } & (
  | { kind: 'start' | 'commit' | 'same-document' | 'content-loaded' | 'loaded'; url: string }
  | { kind: 'error'; url: string; error: string }
  | ({ kind: 'request' } & DocumentRequest)
  | ({ kind: 'response' } & PageResponse)
  /** The server has asked for a password, and the browser has or has not gone on with the request. */
  | { kind: 'challenged' | 'request-continued' | 'request-dropped'; id: string }
  /** The browser says that the tab is not loading, whatever events have told. */
  | { kind: 'idle' }
  /** The site rules have stopped the latest request, or it has turned out to be the user's after all. */
  | { kind: 'blocked'; url: string; isPost: boolean }
  | { kind: 'unblocked' }
  | { kind: 'download-link'; url: string; filename: string }
  /** The browser has begun a download. It does not say for which tab, so every tab hears of it. */
  | { kind: 'download'; id: number; urls: string[] }
  | { kind: 'opened'; url: string; openedTab: number }
);

type Logged = NavigationEvent & { at: number };

/** What has happened to a tab's top document over a stretch of time. */
export interface Navigation {
  /** A page has been asked for and has not come. */
  pending: boolean;
  startedAt?: number;
  /** The request for the page, until its page comes or it is clear that none will. */
  request?: { id: string; at: number; challengedAt?: number };
  /** To the latest request. */
  response?: PageResponse & { at: number };
  /** When the document was last replaced or took another address. */
  arrivedAt?: number;
  loadedAt?: number;
  /** The address that was asked for last before the first page came. */
  askedFor?: string;
  /** Whether it was a page that made the last request before then, and not tabshot or the user. */
  askedByPage?: boolean;
  /** The address of the other document that has come, if it was not only the address that changed. */
  committed?: string;
  /** The address that the document last gave itself, without a load. */
  renamedTo?: string;
  /** Of the latest load. `dropped` says that it was stopped, or had no content, and did not fail. */
  failure?: LoadFailure & { at: number; dropped: boolean };
  /** The latest request brought no page. A busy Firefox can report the start of that load only afterwards. */
  cameToNothing?: boolean;
  /** The latest request, if it was to a blocked site and the site rules stop it. */
  blocked?: { url: string; isPost: boolean; at: number };
  /** The browser has given up such a request. */
  stopped?: boolean;
  /** A download that the tab or one of its frames has asked for. It has an `id` once the browser has begun it. */
  download?: { filename: string; url: string; id?: number; replacesLoad?: boolean };
  /** For each address that was asked for, the frame that asked, or null for a link with the `download` attribute. */
  askers: Record<string, number | null>;
  /** The id of each download that has begun in any tab, by address. A link's notice can come after its download. */
  downloads: Record<string, number>;
  /** Frames, the top one included, that have set off for another page. */
  leavingFrames: number[];
  /** Tabs that the page opened by itself. */
  opened: number[];
}

const NOTHING: Navigation = { pending: false, askers: {}, downloads: {}, leavingFrames: [], opened: [] };

/** Whether the tab has gone anywhere from `url`. Apps also write the address that they have, to keep state with it. */
export const hasLeft = ({ committed, renamedTo }: Navigation, url: string | undefined): boolean =>
  committed !== undefined || (renamedTo !== undefined && renamedTo !== url);

/** Without an `error`, the load has become a download. */
function withLoadEnded(state: Navigation, at: number, error?: string): Navigation {
  const isDownload = error === undefined || (isDropped(error) && state.download?.replacesLoad);
  const failure = isDownload ? undefined : { error, status: state.response?.status, at, dropped: isDropped(error) };
  return { ...state, pending: false, request: undefined, cameToNothing: true, failure };
}

function withDownload(state: Navigation, at: number, asked: NonNullable<Navigation['download']>): Navigation {
  const next = { ...state, download: { ...asked, ...state.download, id: state.download?.id ?? asked.id } };
  return asked.replacesLoad ? withLoadEnded(next, at) : next;
}

function withBegunDownload(state: Navigation, at: number, id: number, url: string): Navigation {
  const next = { ...state, downloads: { ...state.downloads, [url]: id } };
  if (!(url in state.askers)) return next;
  return withDownload(next, at, { id, url, filename: nameInUrl(url), replacesLoad: state.askers[url] === 0 });
}

/** What counts in any frame: who has asked for which address, downloads, and new tabs. */
function reduceAnyFrame(state: Navigation, event: Logged): Navigation {
  const { at, frameId = 0 } = event;
  const asking = (url: string, frame: number | null): Navigation => ({
    ...state,
    askers: { ...state.askers, [shortUrl(url)]: frame },
  });
  switch (event.kind) {
    case 'start':
      return { ...asking(event.url, frameId), leavingFrames: [...state.leavingFrames, frameId] };
    case 'request':
      return asking(event.url, frameId);
    case 'response': {
      const { url, attachment: filename } = event;
      return filename ? withDownload(state, at, { url, filename, replacesLoad: frameId === 0 }) : state;
    }
    case 'download-link': {
      const { url, filename } = event;
      const download = { id: state.downloads[url], url, filename: filename || nameInUrl(url) };
      return withDownload(asking(url, null), at, download);
    }
    case 'download':
      return event.urls.reduce((next, url) => withBegunDownload(next, at, event.id, url), state);
    case 'opened':
      return { ...state, opened: [...state.opened, event.openedTab] };
    default:
      return state;
  }
}

function reduceTopDocument(state: Navigation, event: Logged): Navigation {
  const { at } = event;
  const { request, failure } = state;
  if (event.kind === 'response') {
    const next = { ...state, response: event, failure: failure && { ...failure, status: event.status } };
    if (hasNoContent(event.status)) return withLoadEnded(next, at, 'ERR_ABORTED');
    return { ...next, request: request && { ...request, challengedAt: undefined } };
  }
  // A load that failed stays failed, though the browser goes on to show its error page.
  if (failure?.dropped === false || ('url' in event && event.url === 'about:blank')) return state;
  const arrived = { ...state, pending: false, arrivedAt: at, failure: undefined };
  switch (event.kind) {
    case 'start':
      if (state.cameToNothing && shortUrl(event.url) in state.askers) return state;
      return {
        ...state,
        pending: true,
        startedAt: at,
        failure: undefined,
        askedFor: state.committed ? state.askedFor : event.url,
      };
    case 'request':
      return {
        ...state,
        ...(state.cameToNothing && { pending: true, failure: undefined, cameToNothing: false }),
        request: { id: event.id, at },
        response: undefined,
        blocked: undefined,
        askedByPage: state.committed ? state.askedByPage : /^https?:/.test(event.initiator ?? ''),
      };
    case 'challenged':
    case 'request-continued':
      if (event.id !== request?.id) return state;
      return { ...state, request: { ...request, challengedAt: event.kind === 'challenged' ? at : undefined } };
    case 'request-dropped':
      return event.id === request?.id && !state.blocked ? withLoadEnded(state, at, 'ERR_ABORTED') : state;
    case 'idle':
      return { ...state, request: undefined };
    case 'blocked':
      return { ...state, blocked: event };
    case 'unblocked':
      return { ...state, blocked: undefined };
    case 'commit':
      return { ...arrived, request: undefined, cameToNothing: false, committed: event.url };
    case 'same-document':
      // The old page can change its own address while the next is on its way.
      return state.pending && request ? state : { ...arrived, renamedTo: event.url };
    case 'error':
      if (state.blocked) return { ...state, pending: false, request: undefined, stopped: true };
      // When Firefox moves a load to another process, the first one reports it as stopped, even after the page has come.
      // Only the request itself tells whether it was.
      return !isDropped(event.error) || (state.pending && !request) ? withLoadEnded(state, at, event.error) : state;
    case 'loaded':
      return { ...state, loadedAt: at };
    default:
      return state;
  }
}

const reduce = (state: Navigation, event: Logged): Navigation =>
  reduceAnyFrame(event.frameId ? state : reduceTopDocument(state, event), event);

function outcomeOf(events: Logged[]): Navigation {
  const state = events.reduce(reduce, NOTHING);
  // Firefox reports nothing of its prompt for a password. A request that stands still after a 401 waits behind one.
  const promptAt = (state.request?.challengedAt ?? Infinity) + PASSWORD_PROMPT_MS;
  return promptAt < Date.now() ? withLoadEnded(state, promptAt, ASKS_FOR_PASSWORD) : state;
}

const isOfLoad = ({ kind, frameId }: NavigationEvent): boolean =>
  !frameId && kind !== 'same-document' && kind !== 'download';

export class NavigationLog {
  readonly #events: Logged[] = [];

  add(event: NavigationEvent): void {
    const alike = this.#events.filter((other) => isOfLoad(other) === isOfLoad(event));
    if (alike[0] && alike.length >= KEPT_EVENTS) this.#events.splice(this.#events.indexOf(alike[0]), 1);
    this.#events.push({ ...event, at: Date.now() });
  }

  since(time: number): Navigation {
    return outcomeOf(this.#events.filter(({ at }) => at >= time));
  }

  /** What has come of the latest request for the tab's page, or of a page that came back from memory without one. */
  get latest(): Navigation {
    const asked = this.#events.findLast((event) => event.kind === 'request' && !event.frameId);
    const askedFor = asked?.kind === 'request' ? shortUrl(asked.url) : undefined;
    const isUnasked = (event: Logged): boolean =>
      event.kind === 'commit' && !event.frameId && /^https?:/.test(event.url) && shortUrl(event.url) !== askedFor;
    const from = this.#events.findLastIndex((event) => event === asked || (asked && isUnasked(event)));
    return outcomeOf(this.#events.slice(Math.max(0, from)));
  }
}
