import browser, { type Tabs } from 'webextension-polyfill';
import type { Policy } from '../../../protocol/model/policy.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { queryTabs } from '../tabs/tabs.ts';
import { createDriven } from './request-guard.ts';

type NewTab = Tabs.CreateCreatePropertiesType & { url: string };

async function create(wanted: NewTab): Promise<number> {
  const hasWindow = (await queryTabs({ windowType: 'normal' })).length > 0;
  const tab = hasWindow
    ? await browser.tabs.create(wanted)
    : (await browser.windows.create({ url: wanted.url, focused: wanted.active })).tabs?.[0];
  if (tab?.id === undefined) throw new TabshotError('NAVIGATION_FAILED', 'The browser opened no tab.');
  return tab.id;
}

/** Opens a tab for a session: under its site rules, and in its group. Gives the tab's id. */
export function openSessionTab(wanted: NewTab, policy: Policy): Promise<number> {
  return createDriven(wanted.url, policy, () => create(wanted));
}
