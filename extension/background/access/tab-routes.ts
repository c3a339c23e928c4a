import { tabCalls } from '../../../protocol/calls/tabs.ts';
import { routes } from '../../../protocol/rpc/contract.ts';
import type { Routes } from '../../../protocol/rpc/peer.ts';
import { frontTab, fullInfoOf, getTab, queryTabs } from '../tabs/tabs.ts';
import { closeTab, navigate, openTab } from './load-pages.ts';

export const tabRoutes: Routes = routes(tabCalls, {
  listTabs: async () => Promise.all((await queryTabs({})).map(fullInfoOf)),
  frontTab: async () => (await frontTab())?.id ?? null,
  getTab: async ({ tab }) => fullInfoOf(await getTab(tab)),
  openTab: (request, { signal }) => openTab(request, signal),
  closeTab: ({ tab, policy }, { signal }) => closeTab(tab, policy, signal),
  navigate: (request, { signal }) => navigate(request, signal),
});
