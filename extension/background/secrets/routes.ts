import browser from 'webextension-polyfill';
import { TARGET_WAIT_MS } from '../../../protocol/calls/act.ts';
import { secretCalls } from '../../../protocol/calls/secrets.ts';
import { routes } from '../../../protocol/rpc/contract.ts';
import type { Routes } from '../../../protocol/rpc/peer.ts';
import { retryUntilDeadline } from '../settle/retry.ts';
import { findOne } from '../tabs/locate.ts';
import { getTab } from '../tabs/tabs.ts';
import { askEachDocument } from './each-document.ts';
import { checkField, writeSecret } from './fill.ts';
import { handOff, untilLeft } from './tab-events.ts';

export const secretRoutes: Routes = routes(secretCalls, {
  checkField: ({ target, allowance, ...scope }, { signal }) => checkField(scope, target, allowance, signal),
  writeSecret: ({ ref, allowance, value, ...scope }, { signal }) => writeSecret(scope, ref, allowance, value, signal),

  observe: (scope, { signal }) =>
    retryUntilDeadline(scope, { ms: TARGET_WAIT_MS, signal }, async (connection) => ({
      loading: connection.tab.status === 'loading',
      documents: await askEachDocument(connection, (link) => link.call('observe', null)),
    })),

  wouldForward: ({ typing, ...scope }, { signal }) =>
    retryUntilDeadline(scope, { ms: TARGET_WAIT_MS, signal }, async (connection) =>
      (await askEachDocument(connection, (link) => link.call('wouldForward', { typing }))).includes(true),
    ),

  wordings: ({ among, closedOrigins, ...scope }, { signal }) =>
    retryUntilDeadline(scope, { ms: TARGET_WAIT_MS, signal }, async (connection) =>
      (await askEachDocument(connection, (link) => link.call('wordings', { among, closedOrigins }))).flat(),
    ),

  matchingRefs: ({ among, closedOrigins, ...scope }, { signal }) =>
    retryUntilDeadline(scope, { ms: TARGET_WAIT_MS, signal }, async (connection) =>
      (await askEachDocument(connection, (link) => link.call('matchingRefs', { among, closedOrigins }))).flat(),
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
