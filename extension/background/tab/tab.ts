// All that the background knows of one tab. It ends with the tab, and what a session has set up ends with the session.
import { Mutex } from 'async-mutex';
import type { Tabs } from 'webextension-polyfill';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { unlessAborted, within } from '../../../protocol/rpc/waiting.ts';
import type { SessionRecorder } from '../trail/session-recorder.ts';
import { AgentWork } from './agent-work.ts';
import { getBrowserTab, tabGone } from './browser-tab.ts';
import type { PageDialog } from './dialogs.ts';
import { Documents } from './documents.ts';
import type { TabDriver } from './driver.ts';
import type { LastPicture } from './last-picture.ts';
import { type NavigationEvent, NavigationLog } from './navigation.ts';
import { RequestHistory } from './request-history.ts';
import { RequestLog } from './requests.ts';

/** Events end a wait sooner. This is for what has no event, and for the events that a busy Firefox drops. */
const POLL_MS = 25;

export type TabEvent =
  | NavigationEvent
  | { kind: 'created' | 'updated'; browserTab: Tabs.Tab; change?: Tabs.OnUpdatedChangeInfoType }
  | { kind: 'shown' | 'closed' }
  /** Chrome gives a tab a new id when it unloads it. */
  | { kind: 'replaced'; newId: number }
  | { kind: 'dialog'; dialog: PageDialog }
  /** A real click or key in one of its documents, by the user or by tabshot. */
  | { kind: 'real-input'; at: number };

/** Of a tab that a session has opened or acted in. access/request-guard.ts keeps this, and explains it. */
export interface Driven {
  session: number;
  /** Its own site and those of its frames. A new tab that one of them opens counts as the session's. */
  hosts: Set<string>;
  /** False from its opening until its first page has come. */
  hasPage: boolean;
  /** The id of its latest request for a page. */
  request?: string;
}

/** What a tab needs of the rest of the background. */
export interface TabSurroundings {
  driveTab: (tab: Tab) => TabDriver;
  hearRequests: (tab: Tab, until: AbortSignal) => void;
  isWorking: (session: number | undefined) => boolean;
  /** Call it when a job or a session has begun or ended in the tab. */
  noteUse: () => void;
  announce: (tab: Tab, event: TabEvent) => void;
}

export class Tab {
  readonly #life = new AbortController();
  /** Aborts, with TAB_NOT_FOUND, when the tab has closed. */
  readonly closed = this.#life.signal;
  readonly navigation = new NavigationLog();
  readonly requests = new RequestLog();
  readonly history: RequestHistory = new RequestHistory((until) => {
    this.surroundings.hearRequests(this, until);
    this.driver.keepResponseBodies(until);
  });
  readonly documents: Documents = new Documents(this);
  readonly work = new AgentWork();
  /** Oldest first. In Firefox, frames of two sites can each have one. */
  readonly dialogs = new Set<PageDialog>();
  /** Lets one job at a time have the tab. */
  readonly queue = new Mutex();
  readonly driver: TabDriver;
  driven: Driven | undefined;
  /** It is new, and may yet turn out to be a session's. */
  isUndecided = false;
  /** When it last came to the front of its window. */
  shownAt = 0;
  /** Ends the watch on the tabs that its page opens after an agent's action. */
  popUpWatch: AbortController | undefined;
  /** The origin for which it was left open, for the user to sign in or to accept a certificate. */
  leftForUser: string | undefined;
  /** The frame that the pointer was last moved to. */
  hoveredFrame: number | undefined;
  lastPicture: LastPicture | undefined;
  /** Of the session that acted here last. */
  recorder: SessionRecorder | undefined;
  /** Each job that is under way, and each session that has had one. */
  readonly #users = new Set<AbortSignal | number>();
  readonly #listeners = new Set<(event: TabEvent) => void>();

  constructor(
    readonly id: number,
    private readonly surroundings: TabSurroundings,
  ) {
    this.driver = surroundings.driveTab(this);
  }

  get dialog(): PageDialog | undefined {
    return [...this.dialogs][0];
  }

  get isInUse(): boolean {
    return this.#users.size > 0;
  }

  /** Keeps the tab's ports open until `job` aborts, and then for as long as its session works. */
  use(job: AbortSignal, session: number | undefined): void {
    this.#users.add(job);
    if (session !== undefined) this.#users.add(session);
    this.surroundings.noteUse();
    job.addEventListener('abort', () => void this.release());
  }

  /** Takes out of the tab whatever only jobs and sessions that have ended needed. */
  async release(): Promise<void> {
    const { isWorking } = this.surroundings;
    const wasInUse = this.isInUse;
    for (const user of this.#users) {
      if (typeof user === 'number' ? !isWorking(user) : user.aborted) this.#users.delete(user);
    }
    if (wasInUse) this.surroundings.noteUse();
    this.history.release(isWorking);
    // The page must be reachable while Chrome's debugger leaves, or it would hear a blur and close its menus.
    await this.driver.release(isWorking).catch(ignoring('the tab has closed, or is stuck'));
    if (this.isInUse || this.driven) return;
    this.lastPicture = undefined;
    this.documents.disconnect();
  }

  /** Call it before tabshot scrolls anything in the tab. */
  noteScroll(): void {
    this.lastPicture = undefined;
    this.requests.noteScroll();
  }

  hear(event: TabEvent): void {
    if (event.kind === 'closed') {
      this.#life.abort(tabGone(this.id));
      this.history.release(() => false);
      void this.recorder?.complete();
    } else if (event.kind === 'shown') this.shownAt = performance.now();
    else if (event.kind === 'dialog') this.lastPicture = undefined;
    else if (isNavigationEvent(event)) this.#navigate(event);
    this.driver.hear(event);
    this.surroundings.announce(this, event);
    for (const listener of this.#listeners) listener(event);
  }

  #navigate(event: NavigationEvent): void {
    const { kind, frameId = 0 } = event;
    if (kind === 'commit' && frameId === 0) {
      const { request, startedAt = 0 } = this.navigation.latest;
      this.requests.pageCame(request?.at ?? startedAt);
      this.history.page = event.url;
    }
    if (kind === 'commit') this.lastPicture = undefined;
    this.navigation.add(event);
    this.documents.hear(event);
  }

  listen(listener: (event: TabEvent) => void, until: AbortSignal): void {
    if (until.aborted) return;
    this.#listeners.add(listener);
    until.addEventListener('abort', () => this.#listeners.delete(listener));
  }

  /** Resolves at the tab's next event, or after a short pause. */
  async nextEvent(): Promise<void> {
    const waiting = new AbortController();
    await within(POLL_MS, new Promise((wake) => this.listen(wake, waiting.signal)));
    waiting.abort();
  }

  /** The first truthy result of `check`, which runs after each of the tab's events. Undefined once `ms` have passed. */
  async until<T>(check: () => T | Promise<T>, ms: number, signal?: AbortSignal): Promise<T | undefined> {
    const deadline = performance.now() + ms;
    for (;;) {
      // An event that comes during the check counts too.
      const next = this.nextEvent();
      const result = await check();
      if (result || performance.now() >= deadline) return result || undefined;
      await (signal ? unlessAborted(next, signal) : next);
    }
  }

  /** Whether the tab has asked for another page. Until that comes it shows the old one, and Chrome's debugger waits. */
  async awaitsNextPage(): Promise<boolean> {
    const { request } = this.navigation.latest;
    if (!request) return false;
    const { status } = (await getBrowserTab(this.id).catch(ignoring('the tab has closed'))) ?? {};
    if (status !== 'loading' && this.navigation.latest.request?.id === request.id) this.hear({ kind: 'idle' });
    return this.navigation.latest.request !== undefined;
  }
}

const isNavigationEvent = (event: TabEvent): event is NavigationEvent =>
  !['created', 'updated', 'shown', 'closed', 'replaced', 'dialog', 'real-input'].includes(event.kind);
