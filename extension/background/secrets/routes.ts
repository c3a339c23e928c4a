import browser from 'webextension-polyfill';
import { TARGET_WAIT_MS } from '../../../protocol/calls/act.ts';
import { secretCalls } from '../../../protocol/calls/secrets.ts';
import { routes } from '../../../protocol/rpc/contract.ts';
import type { Routes } from '../../../protocol/rpc/peer.ts';
import { dialogIn } from '../driver/open-dialogs.ts';
import { requestsOf } from '../settle/request-events.ts';
import { retryUntilDeadline } from '../settle/retry.ts';
import { findFocused, findOne } from '../tabs/locate.ts';
import { getTab } from '../tabs/tabs.ts';
import { askEachDocument } from './each-document.ts';
import { checkField, writeSecret } from './fill.ts';
import { handOff, untilLeft } from './tab-events.ts';

export const secretRoutes: Routes = routes(secretCalls, {
  checkField: ({ target, allowance, ...scope }, { signal }) => checkField(scope, target, allowance, signal),
  writeSecret: ({ ref, allowance, value, ...scope }, serving) => writeSecret(scope, ref, allowance, value, serving),

  observe: (scope, { signal }) =>
    retryUntilDeadline(scope, { ms: TARGET_WAIT_MS, signal }, async (connection) => {
      const { action } = requestsOf(scope.tab);
      action.answered();
      // A reply may come while the page is read, and a request may begin.
      const wasPending = action.isPending();
      const documents = await askEachDocument(connection, (link) => link.call('observe', null));
      const loading = connection.tab.status === 'loading';
      return { loading, pending: wasPending || action.isPending(), requested: action.madeRequests, documents };
    }),

  intentOf: ({ target, ...scope }, { signal }) =>
    retryUntilDeadline(scope, { ms: TARGET_WAIT_MS, signal }, async (connection) => {
      const { link, ref } = await (target ? findOne(connection, target) : findFocused(connection));
      return link.call('intentOf', { ref, isEnter: !target });
    }),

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

  async prepareForAction({ tab }) {
    requestsOf(tab).action.begin();
    // Firefox leaves a tab's dialog to the user once the tab is shown.
    if (!(await getTab(tab)).active && !dialogIn(tab)) await browser.tabs.update(tab, { active: true });
  },

  untilLeft: ({ tab, origins }, { signal }) => untilLeft(tab, origins, signal),
  handOff({ tab }, { signal }) {
    dialogIn(tab)?.leaveToUser?.();
    return handOff(tab, signal);
  },
});
