import { hasCode } from '../../../protocol/rpc/errors.ts';
import { sleep } from '../../../protocol/rpc/waiting.ts';
import { ignoring } from '../../messages/debug-log.ts';
import type { PageConnection } from '../../messages/page-calls.ts';
import { type NavigationState, NavigationTracker } from '../tabs/navigation.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';
import { getTab } from '../tabs/tabs.ts';
import { Requests } from './requests.ts';

const EARLIEST_MS = 300;
const LATEST_MS = 2000;
/** How long after the action a page that is on its way is waited for, so that the answer can name it. */
const ARRIVAL_MS = 5000;
const ANSWER_MS = 2000;
const POLL_MS = 40;

/** What a tab does after an action. Make it before the action is sent, and `stop` it in the end. */
export class ActionEffects {
  readonly navigation: NavigationState;
  readonly #tracker = new NavigationTracker();
  readonly #requests: Requests;

  /** `acted` is the document that gets the action, if it is still there. */
  constructor(
    private readonly connection: TabConnection,
    private readonly acted: PageConnection | undefined,
  ) {
    this.navigation = this.#tracker.of(connection.tab.id);
    this.#requests = new Requests(connection.tab.id);
    acted?.call('watchMotion', null).catch(ignoring('the action finds out for itself that its page has gone'));
  }

  stop(): void {
    this.#requests.stop();
    this.#tracker.stop();
  }

  /** Waits until the page rests, making a hidden one render if asked. Rejects when the tab has closed or is stuck. */
  async settle(sentAt: number, { render }: { render: boolean }): Promise<void> {
    for (let calm = 0; Date.now() - sentAt < LATEST_MS; await sleep(POLL_MS, this.connection.signal)) {
      calm = (await this.#isBusy(sentAt, render)) ? 0 : calm + 1;
      // Twice, as a page hears of a finished load a little after the extension does.
      if (calm >= 2 && Date.now() - sentAt >= EARLIEST_MS) return;
    }
  }

  /** Waits for a page that is on its way. */
  async arrival(sentAt: number): Promise<void> {
    while (this.navigation.pending && Date.now() - sentAt < ARRIVAL_MS) await sleep(POLL_MS, this.connection.signal);
  }

  async #isBusy(since: number, render: boolean): Promise<boolean> {
    const { connection, navigation, acted } = this;
    const { status } = await getTab(connection.tab.id);
    // A page that was loading all along, for a slow advert say, is not waited for.
    const loading = navigation.pending || (status === 'loading' && navigation.arrivedAt !== undefined);
    try {
      const top = await connection.currentTop();
      const links = [...new Set([top, acted ?? top])].filter(({ closed }) => !closed.aborted);
      const [moving] = await Promise.all([
        Promise.all(links.map((link) => link.call('isMoving', since, { ms: ANSWER_MS }))),
        render && connection.renderIfHidden().catch(ignoring('the frame that follows meets the same fault')),
      ]);
      return loading || moving.includes(true) || this.#requests.open;
    } catch (error) {
      if (hasCode(error, 'PAGE_CHANGED')) return true;
      if (hasCode(error, 'CAPTURE_UNSUPPORTED')) return loading;
      throw error;
    }
  }
}
