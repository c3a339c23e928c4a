import browser from 'webextension-polyfill';
import type { Shot } from '../../../protocol/calls/act.ts';
import { hasCode } from '../../../protocol/rpc/errors.ts';
import { sleep, withDeadline } from '../../../protocol/rpc/waiting.ts';
import { rendered } from '../act/locate.ts';
import { type PageConnection, unresponsive } from '../tabs/page-connection.ts';
import { TabConnection } from '../tabs/tab-connection.ts';
import { getTab } from '../tabs/tabs.ts';
import { type Framer, missing } from '../trail/frames.ts';
import { Requests } from './requests.ts';

const EARLIEST_MS = 300;
const LATEST_MS = 2000;
/** How long after the action a page that is on its way is waited for, so that the answer can name it. */
const ARRIVAL_MS = 5000;
const ANSWER_MS = 2000;
const POLL_MS = 40;
const ATTEMPTS = 3;

type Step = { tabId: number; frameId: number };

/** What a tab does after an action. Make it before the action is sent, and `stop` it in the end. */
export class ActionEffects {
  /** The top document was replaced, or took another URL. */
  navigated = false;
  /** A page has been asked for and has not come. */
  leaving = false;
  failed = false;
  /** Tabs that the page opened by itself. */
  readonly opened: number[] = [];
  readonly #requests: Requests;
  readonly #undo: (() => void)[] = [];
  #connection: TabConnection;

  constructor(connection: TabConnection) {
    this.#connection = connection;
    this.#requests = new Requests(connection.tab.id);
    const events = browser.webNavigation;
    const onTop = (change: () => void) => (step: Step) => {
      if (step.tabId === connection.tab.id && step.frameId === 0) change();
    };
    this.#listen(
      events.onBeforeNavigate,
      onTop(() => Object.assign(this, { leaving: true, failed: false })),
    );
    this.#listen(
      events.onErrorOccurred,
      onTop(() => Object.assign(this, { leaving: false, failed: true })),
    );
    for (const event of [events.onCommitted, events.onHistoryStateUpdated, events.onReferenceFragmentUpdated]) {
      this.#listen(
        event,
        onTop(() => Object.assign(this, { leaving: false, navigated: true })),
      );
    }
    this.#listen(events.onCreatedNavigationTarget, ({ sourceTabId, tabId }: { sourceTabId: number; tabId: number }) => {
      if (sourceTabId === connection.tab.id) this.opened.push(tabId);
    });
  }

  stop(): void {
    this.#requests.stop();
    for (const undo of this.#undo) undo();
  }

  /**
   * Waits until the page rests, and takes the after frame if there is a framer. `acted` is the document that got the
   * action. Rejects when the tab has closed or the page is stuck.
   */
  async settle(sentAt: number, acted: PageConnection, framer?: Framer): Promise<Shot | undefined> {
    const { signal } = this.#connection;
    for (let calm = 0; Date.now() - sentAt < LATEST_MS; await sleep(POLL_MS, signal)) {
      calm = (await this.#isBusy(sentAt, acted, framer)) ? 0 : calm + 1;
      // Twice, as a page hears of a finished load a little after the extension does.
      if (calm >= 2 && Date.now() - sentAt >= EARLIEST_MS) break;
    }
    const shot = framer && (await this.#shoot(framer));
    while (this.leaving && Date.now() - sentAt < ARRIVAL_MS) await sleep(POLL_MS, signal);
    return shot;
  }

  #listen<T>(
    event: { addListener(listener: (details: T) => void): void; removeListener(listener: (details: T) => void): void },
    listener: (details: T) => void,
  ): void {
    event.addListener(listener);
    this.#undo.push(() => event.removeListener(listener));
  }

  /** The document that is on top by now. */
  async #top(): Promise<PageConnection> {
    const known = await this.#connection.link().catch(() => undefined);
    if (known && !known.closed.aborted) return known;
    const { tab, signal } = this.#connection;
    const next = new TabConnection(await getTab(tab.id), signal);
    this.#undo.push(() => next.close());
    this.#connection = next;
    return withDeadline({ ms: ANSWER_MS, late: unresponsive, signal }, () => next.link());
  }

  async #isBusy(since: number, acted: PageConnection, framer?: Framer): Promise<boolean> {
    const { status } = await getTab(this.#connection.tab.id);
    // A page that was loading all along, for a slow advert say, is not waited for.
    const loading = this.leaving || (status === 'loading' && this.navigated);
    try {
      const top = await this.#top();
      const links = [...new Set([top, acted])].filter(({ closed }) => !closed.aborted);
      const [moving] = await Promise.all([
        Promise.all(links.map((link) => link.call('isMoving', since, { ms: ANSWER_MS }))),
        framer?.wake(top),
      ]);
      return loading || moving.includes(true) || this.#requests.open;
    } catch (error) {
      if (hasCode(error, 'PAGE_CHANGED')) return true;
      if (hasCode(error, 'CAPTURE_UNSUPPORTED')) return loading;
      throw error;
    }
  }

  async #shoot(framer: Framer): Promise<Shot> {
    for (let attempt = 1; ; attempt++) {
      const shot = await this.#top()
        .then((top) => rendered(top).then(() => framer.shoot(top)))
        .catch(missing);
      if ('png' in shot || shot.missing !== 'PAGE_CHANGED' || attempt === ATTEMPTS) return shot;
      await sleep(POLL_MS, this.#connection.signal);
    }
  }
}
