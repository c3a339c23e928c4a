// What has happened to tabs since a call began, from the events of navigation.ts.
import { shortUrl } from '../../messages/page-events/download-notice.ts';
import { nameInUrl } from './download-names.ts';
import { hasNoContent, isDropped, type LoadFailure } from './load-errors.ts';
import { type LoadEvent, type NavigationEvent, onLoadEvent, onNavigation } from './navigation.ts';

/** What has happened to one tab's top document since the tracking began. */
export interface NavigationState {
  /** A page has been asked for and has not come. */
  pending: boolean;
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
  /** Of the response to the latest request. */
  status?: number;
  /** Of the latest load. `dropped` says that it was stopped, or had no content, and did not fail. */
  failure?: LoadFailure & { at: number; dropped: boolean };
  /** A download that the tab or one of its frames has asked for. It has an `id` once the browser has begun it. */
  download?: { filename: string; url: string; id?: number; replacesLoad?: boolean };
  /** A navigation to a blocked site was stopped. */
  stopped?: boolean;
  /** Frames, the top one included, that have set off for another page. */
  leavingFrames: Set<number>;
  /** Tabs that the page opened by itself. */
  opened: number[];
}

/** Whether the tab has gone anywhere from `url`. Apps also write the address that they have, to keep state with it. */
export const hasLeft = ({ committed, renamedTo }: NavigationState, url: string | undefined): boolean =>
  committed !== undefined || (renamedTo !== undefined && renamedTo !== url);

/** What a tracker needs to make sense of a tab's later events. */
interface Requests {
  /** The frame that has asked for each address, or null for a link with the `download` attribute. */
  askers: Map<string, number | null>;
  /** The id of the top document's request, until its page comes or it is clear that none will. */
  open?: string;
  /** Its latest request brought no page. A busy Firefox can report the start of that load only afterwards. */
  cameToNothing?: boolean;
}

/** Follows every tab, since events can come before the browser has told a new tab's id. Call `stop` in the end. */
export class NavigationTracker {
  readonly #states = new Map<number, NavigationState>();
  readonly #requests = new Map<number, Requests>();
  /** The downloads that have begun, by address. A link's notice can come after its download. */
  readonly #downloads = new Map<string, number>();
  readonly #stops = [onNavigation((event) => this.#note(event)), onLoadEvent((event) => this.#noteLoad(event))];

  readonly stop = (): void => {
    for (const stop of this.#stops) stop();
  };

  of(tab: number): NavigationState {
    const state = this.#states.get(tab) ?? { pending: false, leavingFrames: new Set(), opened: [] };
    this.#states.set(tab, state);
    return state;
  }

  #requestsOf(tab: number): Requests {
    const requests = this.#requests.get(tab) ?? { askers: new Map() };
    this.#requests.set(tab, requests);
    return requests;
  }

  #endLoad(tab: number, error?: string): void {
    const state = this.of(tab);
    Object.assign(this.#requestsOf(tab), { open: undefined, cameToNothing: true });
    const isDownload = error === undefined || (isDropped(error) && state.download?.replacesLoad);
    state.pending = false;
    state.failure = isDownload ? undefined : { error, status: state.status, at: Date.now(), dropped: isDropped(error) };
  }

  #noteDownload(tab: number, download: NonNullable<NavigationState['download']>): void {
    const state = this.of(tab);
    state.download = { ...download, ...state.download, id: state.download?.id ?? download.id };
    if (download.replacesLoad) this.#endLoad(tab);
  }

  #noteBegunDownload(id: number, url: string): void {
    this.#downloads.set(url, id);
    for (const [tab, { askers }] of this.#requests) {
      if (askers.has(url))
        this.#noteDownload(tab, { id, url, filename: nameInUrl(url), replacesLoad: askers.get(url) === 0 });
    }
  }

  #noteRequest({ tab, id, initiator = '' }: Extract<LoadEvent, { kind: 'request' }>): void {
    const [state, requests] = [this.of(tab), this.#requestsOf(tab)];
    if (state.failure?.dropped === false) return;
    if (requests.cameToNothing) Object.assign(state, { pending: true, failure: undefined });
    Object.assign(requests, { open: id, cameToNothing: false });
    state.status = undefined;
    if (!state.committed) state.askedByPage = /^https?:/.test(initiator);
  }

  #noteResponse({ tab, frameId, url, status, attachment }: Extract<LoadEvent, { kind: 'response' }>): void {
    const state = this.of(tab);
    const isTop = frameId === 0;
    if (isTop) state.status = status;
    if (isTop && state.failure) state.failure.status = status;
    if (hasNoContent(status)) {
      if (isTop) this.#endLoad(tab, 'ERR_ABORTED');
    } else if (attachment) this.#noteDownload(tab, { url, filename: attachment, replacesLoad: isTop });
  }

  #noteLoad(event: LoadEvent): void {
    if (event.kind === 'download') {
      for (const url of event.urls) this.#noteBegunDownload(event.id, url);
      return;
    }
    const { tab } = event;
    const { askers, open } = this.#requestsOf(tab);
    if (event.kind === 'request') {
      askers.set(shortUrl(event.url), event.frameId);
      if (event.frameId === 0) this.#noteRequest(event);
    } else if (event.kind === 'download-link') {
      const { url, filename } = event;
      askers.set(url, null);
      this.#noteDownload(tab, { id: this.#downloads.get(url), url, filename: filename || nameInUrl(url) });
    } else if (event.kind === 'response') this.#noteResponse(event);
    else if (event.id === open) this.#endLoad(tab, 'ERR_ABORTED');
  }

  #note({ kind, tab, frameId, url, error = 'no cause given', openedTab }: NavigationEvent): void {
    const [state, requests] = [this.of(tab), this.#requestsOf(tab)];
    const isLateStart = requests.cameToNothing && requests.askers.has(shortUrl(url));
    if (openedTab !== undefined) state.opened.push(openedTab);
    if (kind === 'start') {
      state.leavingFrames.add(frameId);
      requests.askers.set(shortUrl(url), frameId);
    }
    // A load that failed stays failed, though the browser goes on to show its error page.
    if (frameId !== 0 || url === 'about:blank' || state.failure?.dropped === false) return;
    const arrived = { pending: false, arrivedAt: Date.now(), failure: undefined };
    if (kind === 'start' && !isLateStart) {
      if (!state.committed) state.askedFor = url;
      Object.assign(state, { pending: true, failure: undefined });
    } else if (kind === 'commit') {
      Object.assign(requests, { open: undefined, cameToNothing: false });
      Object.assign(state, arrived, { committed: url });
    } else if (kind === 'same-document') {
      // The old page can change its own address while the next is on its way.
      if (!state.pending || !requests.open) Object.assign(state, arrived, { renamedTo: url });
    } else if (kind === 'error') {
      // When Firefox moves a load to another process, the first one reports it as stopped, even after the page has come.
      // Only the request itself tells whether it was.
      if (!isDropped(error) || (state.pending && !requests.open)) this.#endLoad(tab, error);
    } else if (kind === 'stopped') Object.assign(state, { pending: false, stopped: true });
    else if (kind === 'loaded') state.loadedAt = Date.now();
  }
}
