import browser from 'webextension-polyfill';
import { secretCalls } from '../../../protocol/calls/secrets.ts';
import { routes } from '../../../protocol/rpc/contract.ts';
import type { Routes } from '../../../protocol/rpc/peer.ts';
import { askEachDocument } from '../job/frame-tree.ts';
import { findTab } from '../job/job.ts';
import { findFocused, findOne } from '../job/locate.ts';
import { runInPage } from '../job/retry.ts';
import { getBrowserTab } from '../tab/browser-tab.ts';
import { knownTab } from '../tab/tabs.ts';
import { checkField, writeSecret } from './fill.ts';
import { handOff, untilLeft } from './tab-events.ts';

export const secretRoutes: Routes = routes(secretCalls, {
  checkField: ({ target, allowance, ...scope }, { signal }) => checkField(scope, target, allowance, signal),
  writeSecret: ({ ref, allowance, value, ...scope }, serving) => writeSecret(scope, ref, allowance, value, serving),

  observe: (scope, { signal }) =>
    runInPage(scope, signal, async (job) => {
      const { action } = job.tab.requests;
      action.answered();
      // A reply may come while the page is read, and a request may begin.
      const isPending = (): boolean => action.isPending() || job.tab.navigation.since(action.beganAt).pending;
      const wasPending = isPending();
      const documents = await askEachDocument(job, (document) => document.call('observe', null));
      const loading = job.browserTab.status === 'loading';
      return { loading, pending: wasPending || isPending(), requested: action.madeRequests, documents };
    }),

  intentOf: ({ target, ...scope }, { signal }) =>
    runInPage(scope, signal, async (job) => {
      const { document, ref } = await (target ? findOne(job, target) : findFocused(job));
      return document.call('intentOf', { ref, isEnter: !target });
    }),

  wouldForward: ({ typing, ...scope }, { signal }) =>
    runInPage(scope, signal, async (job) =>
      (await askEachDocument(job, (document) => document.call('wouldForward', { typing }))).includes(true),
    ),

  wordings: ({ among, closedOrigins, ...scope }, { signal }) =>
    runInPage(scope, signal, async (job) =>
      (await askEachDocument(job, (document) => document.call('wordings', { among, closedOrigins }))).flat(),
    ),

  matchingRefs: ({ among, closedOrigins, ...scope }, { signal }) =>
    runInPage(scope, signal, async (job) =>
      (await askEachDocument(job, (document) => document.call('matchingRefs', { among, closedOrigins }))).flat(),
    ),

  optionsOf: ({ target, ...scope }, { signal }) =>
    runInPage(scope, signal, async (job) => {
      const { document, ref } = await findOne(job, target);
      return { ref, ...(await document.call('optionsOf', ref)) };
    }),

  async viewportOf({ tab }) {
    const { width = 0, height = 0 } = await getBrowserTab(tab);
    return { width, height };
  },

  async prepareForAction({ tab }) {
    const { requests, dialog } = await findTab(tab);
    requests.action.begin();
    // Firefox leaves a tab's dialog to the user once the tab is shown.
    if (!(await getBrowserTab(tab)).active && !dialog) await browser.tabs.update(tab, { active: true });
  },

  untilLeft: ({ tab, origins }, { signal }) => untilLeft(tab, origins, signal),
  handOff({ tab }, { signal }) {
    knownTab(tab)?.dialog?.leaveToUser?.();
    return handOff(tab, signal);
  },
});
