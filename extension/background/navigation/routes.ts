import { tabCalls } from '../../../protocol/calls/tabs.ts';
import type { Policy } from '../../../protocol/model/policy.ts';
import { routes } from '../../../protocol/rpc/contract.ts';
import type { Routes } from '../../../protocol/rpc/peer.ts';
import { runJob, runJobAtOnce } from '../job/job.ts';
import { frontTab, getBrowserTab, queryTabs } from '../tab/browser-tab.ts';
import { fullInfoOf } from '../tab-info.ts';
import { closeTab, navigate, openTab } from './load-pages.ts';

/** For a tab that the host closes by itself, as the agent may not have it. */
const NO_SESSION: Policy = { blockedHosts: [], hideSensitive: true, preferDebugger: false };

export const tabRoutes: Routes = routes(tabCalls, {
  listTabs: async () => Promise.all((await queryTabs({})).map(fullInfoOf)),
  frontTab: async () => (await frontTab())?.id ?? null,
  getTab: async ({ tab }) => fullInfoOf(await getBrowserTab(tab)),
  openTab: (request, { signal }) => openTab(request, signal),
  // Closing is the way out of a page that holds up a job.
  closeTab: ({ tab, policy = NO_SESSION }, { signal }) => runJobAtOnce({ tab, policy }, signal, closeTab),
  navigate: (request, { signal }) => runJob(request, signal, (job) => navigate(job, request.to, request)),
});
