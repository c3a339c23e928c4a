import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { hasCode } from '../../../protocol/rpc/errors.ts';
import { sleep } from '../../../protocol/rpc/waiting.ts';
import type { PageConnection } from '../../messages/page-calls.ts';
import type { PageActivity, Pending } from '../../messages/settle-calls.ts';
import { type NavigationState, NavigationTracker } from '../tabs/navigation.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';
import { getTab } from '../tabs/tabs.ts';
import { together } from './documents.ts';
import { ACTION } from './limits.ts';
import { requestsOf } from './request-events.ts';
import { Settler } from './settle.ts';

/** How long after the action a page that is on its way is waited for, so that the answer can name it. */
const ARRIVAL_MS = 5000;
const ANSWER_MS = 2000;
const POLL_MS = 40;

/** What a tab does after an action. Make it before the action is sent, and `stop` it in the end. */
export class ActionEffects {
  readonly navigation: NavigationState;
  readonly #tracker = new NavigationTracker();

  /** `acted` is the document that gets the action, if it is still there. */
  constructor(
    private readonly connection: TabConnection,
    private readonly acted: PageConnection | undefined,
  ) {
    this.navigation = this.#tracker.of(connection.tab.id);
  }

  stop(): void {
    this.#tracker.stop();
  }

  /** Waits until the page rests, making a hidden one render if asked. Rejects when the tab has closed or is stuck. */
  async settle(sentAt: number, { render }: { render: boolean }): Promise<void> {
    const { tab, signal } = this.connection;
    const page = { report: () => this.#report(render), giveUp: (kinds: Pending[]) => this.#giveUp(kinds) };
    const requests = requestsOf(tab.id).during(ACTION, sentAt);
    await new Settler({ page, requests, hidden: false, warnings: new Set(), signal }, ACTION).settle(sentAt);
  }

  /** Waits for a page that is on its way. */
  async arrival(sentAt: number): Promise<void> {
    while (this.navigation.pending && Date.now() - sentAt < ARRIVAL_MS) await sleep(POLL_MS, this.connection.signal);
  }

  async #documents(): Promise<PageConnection[]> {
    const top = await this.connection.currentTop();
    return [...new Set([top, this.acted ?? top])].filter(({ closed }) => !closed.aborted);
  }

  async #giveUp(kinds: Pending[]): Promise<void> {
    await this.#documents()
      .then((links) => Promise.all(links.map((link) => link.call('giveUpOn', kinds, { ms: ANSWER_MS }))))
      .catch(ignoring('a page that has gone has nothing to give up'));
  }

  async #report(render: boolean): Promise<PageActivity> {
    const { connection, navigation } = this;
    const { status } = await getTab(connection.tab.id);
    // A page that was loading all along, for a slow advert say, is not waited for.
    const loading = navigation.pending || (status === 'loading' && navigation.arrivedAt !== undefined);
    const ofTab: PageActivity = { changedInView: loading, pending: [], unfinished: [], hidden: false };
    try {
      const asked = { afterFrame: false, limitMs: ACTION.ms };
      const links = await this.#documents();
      const [reports] = await Promise.all([
        Promise.all(links.map((link) => link.call('reportActivity', asked, { ms: ANSWER_MS }))),
        render && connection.renderIfHidden().catch(ignoring('the frame that follows meets the same fault')),
      ]);
      return reports.reduce(together, ofTab);
    } catch (error) {
      if (hasCode(error, 'PAGE_CHANGED')) return { ...ofTab, changedInView: true };
      if (hasCode(error, 'CAPTURE_UNSUPPORTED')) return ofTab;
      throw error;
    }
  }
}
