import browser from 'webextension-polyfill';
import { TARGET_WAIT_MS } from '../../../protocol/calls/act.ts';
import { secretCalls } from '../../../protocol/calls/secrets.ts';
import { routes } from '../../../protocol/rpc/contract.ts';
import type { Routes } from '../../../protocol/rpc/peer.ts';
import type { PageConnection } from '../../messages/page-calls.ts';
import { retryUntilDeadline } from '../settle/retry.ts';
import { findOne } from '../tabs/locate.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';
import { getTab } from '../tabs/tabs.ts';
import { checkField, writeSecret } from './fill.ts';
import { handOff, untilLeft } from './tab-events.ts';

/** What each document answers, the top one first. A frame that goes away or is stuck is left out. */
async function fromEach<T>(connection: TabConnection, ask: (link: PageConnection) => Promise<T>): Promise<T[]> {
  const answers = (await connection.allLinks()).map((link) =>
    ask(link).then(
      (answer) => [answer],
      (error) => (link.frameId === 0 ? Promise.reject(error) : []),
    ),
  );
  return (await Promise.all(answers)).flat();
}

export const secretRoutes: Routes = routes(secretCalls, {
  checkField: ({ target, allowance, ...scope }, { signal }) => checkField(scope, target, allowance, signal),
  writeSecret: ({ ref, allowance, value, ...scope }, { signal }) => writeSecret(scope, ref, allowance, value, signal),

  observe: (scope, { signal }) =>
    retryUntilDeadline(scope, { ms: TARGET_WAIT_MS, signal }, async (connection) => ({
      loading: connection.tab.status === 'loading',
      documents: await fromEach(connection, (link) => link.call('observe', null)),
    })),

  wordings: ({ among, ...scope }, { signal }) =>
    retryUntilDeadline(scope, { ms: TARGET_WAIT_MS, signal }, async (connection) =>
      (await fromEach(connection, (link) => link.call('wordings', among))).flat(),
    ),

  optionsOf: ({ target, ...scope }, { signal }) =>
    retryUntilDeadline(scope, { ms: TARGET_WAIT_MS, signal }, async (connection) => {
      const { link, ref } = await findOne(connection, target);
      return { ref, ...(await link.call('optionsOf', ref)) };
    }),

  async viewportOf({ tab }) {
    const { width = 0, height = 0 } = await getTab(tab);
    return { width, height };
  },

  async showTab({ tab }) {
    if (!(await getTab(tab)).active) await browser.tabs.update(tab, { active: true });
  },

  untilLeft: ({ tab, origins }, { signal }) => untilLeft(tab, origins, signal),
  handOff: ({ tab }, { signal }) => handOff(tab, signal),
});
