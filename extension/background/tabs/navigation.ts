// The one place that listens to the browser's navigation events.
import browser from 'webextension-polyfill';
import { stops } from './driven-tabs.ts';

export interface NavigationEvent {
  /**
   * `opened` is a new tab that this one asked for; `same-document` is a change of address by script or anchor;
   * `stopped` comes in place of `error` when the user's site rules have stopped the tab.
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

const listeners = new Set<Listener>();
/** These hear the HTTP status of each top document, after its redirects. */
const statusListeners = new Set<(tab: number, status: number) => void>();

interface Load {
  url: string;
  at: number;
  contentType?: string;
  failed?: true;
}
const latestLoads = new Map<number, Load>();

/** The latest response or failure of the tab's top document. Undefined when that was before this script started. */
export const latestLoadOf = (tab: number): Load | undefined => latestLoads.get(tab);

/** Call it as the background script starts, so that these events wake it. */
export function startNavigationEvents(): void {
  const events = browser.webNavigation;
  const tell = (event: NavigationEvent): void => {
    for (const listener of listeners) listener(event);
  };
  const pass =
    (kind: NavigationEvent['kind']) =>
    ({ tabId, frameId, url, error }: { tabId: number; frameId: number; url: string; error?: string }): void =>
      tell({ kind, tab: tabId, frameId, url, error });
  events.onBeforeNavigate.addListener(pass('start'));
  events.onCommitted.addListener(pass('commit'));
  events.onHistoryStateUpdated.addListener(pass('same-document'));
  events.onReferenceFragmentUpdated.addListener(pass('same-document'));
  events.onDOMContentLoaded.addListener(pass('content-loaded'));
  events.onCompleted.addListener(pass('loaded'));
  events.onErrorOccurred.addListener((details) =>
    pass(details.frameId === 0 && stops.has(details.tabId) ? 'stopped' : 'error')(details),
  );
  browser.webRequest.onResponseStarted.addListener(
    ({ tabId, url, statusCode, responseHeaders = [] }) => {
      const contentType = responseHeaders.find(({ name }) => /^content-type$/i.test(name))?.value;
      latestLoads.set(tabId, { url, at: Date.now(), contentType });
      for (const listener of statusListeners) listener(tabId, statusCode);
    },
    { urls: ['http://*/*', 'https://*/*'], types: ['main_frame'] },
    ['responseHeaders'],
  );
  onNavigation(({ kind, tab, frameId, url, error = '' }) => {
    if (kind === 'error' && frameId === 0 && !DROPPED.test(error))
      latestLoads.set(tab, { url, at: Date.now(), failed: true });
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

/** What has happened to one tab's top document since the tracking began. */
export interface NavigationState {
  /** A page has been asked for and has not come. */
  pending: boolean;
  /** When the document was last replaced or took another address. */
  arrivedAt?: number;
  loadedAt?: number;
  /** The address that was asked for last before the first page came. */
  askedFor?: string;
  /** Whether another document has come, and not only another address. */
  committed?: boolean;
  /** Of the latest response. */
  status?: number;
  /** Of the latest load. `dropped` says that it was stopped or became a download, and did not fail. */
  failure?: { error: string; at: number; dropped: boolean };
  /** The user's site rules have stopped a navigation. */
  stopped?: boolean;
  /** Frames, the top one included, that have set off for another page. */
  leavingFrames: Set<number>;
  /** Tabs that the page opened by itself. */
  opened: number[];
}

/** ERR_ABORTED in Chrome; NS_BINDING_ABORTED, as a number, in Firefox. */
const DROPPED = /ABORTED|2152398850/;

/** Follows every tab, since events can come before the browser has told a new tab's id. Call `stop` in the end. */
export class NavigationTracker {
  readonly #states = new Map<number, NavigationState>();
  readonly #stopEvents = onNavigation((event) => this.#note(event));
  readonly #noteStatus = (tab: number, status: number): void => {
    this.of(tab).status = status;
  };

  constructor() {
    statusListeners.add(this.#noteStatus);
  }

  readonly stop = (): void => {
    this.#stopEvents();
    statusListeners.delete(this.#noteStatus);
  };

  of(tab: number): NavigationState {
    const state = this.#states.get(tab) ?? { pending: false, leavingFrames: new Set(), opened: [] };
    this.#states.set(tab, state);
    return state;
  }

  #note({ kind, tab, frameId, url, error = 'no cause given', openedTab }: NavigationEvent): void {
    const state = this.of(tab);
    if (openedTab !== undefined) state.opened.push(openedTab);
    if (kind === 'start') state.leavingFrames.add(frameId);
    // A load that failed stays failed, though the browser goes on to show its error page.
    if (frameId !== 0 || url === 'about:blank' || state.failure?.dropped === false) return;
    const at = Date.now();
    if (kind === 'commit') state.committed = true;
    if (kind === 'start' && !state.arrivedAt) state.askedFor = url;
    if (kind === 'start') Object.assign(state, { pending: true, failure: undefined });
    else if (kind === 'stopped') Object.assign(state, { pending: false, stopped: true });
    else if (kind === 'loaded') state.loadedAt = at;
    else if (kind === 'error')
      Object.assign(state, { pending: false, failure: { error, at, dropped: DROPPED.test(error) } });
    else if (kind === 'commit' || kind === 'same-document')
      Object.assign(state, { pending: false, arrivedAt: at, failure: undefined });
  }
}
