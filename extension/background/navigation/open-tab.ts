import browser, { type Tabs } from 'webextension-polyfill';
import type { Policy } from '../../../protocol/model/policy.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { createDriven } from '../access/request-guard.ts';
import { driver } from '../current-driver.ts';
import { type BrowserTab, queryTabs } from '../tab/browser-tab.ts';
import type { Tab } from '../tab/tab.ts';
import { tabOf } from '../tab/tabs.ts';

/** Opens a tab for a session: under its site rules for `site`, and in its group. The tab may have closed again. */
export async function openSessionTab(
  wanted: Tabs.CreateCreatePropertiesType & { url: string },
  policy: Policy,
  site: string = wanted.url,
): Promise<BrowserTab> {
  const created = Promise.withResolvers<BrowserTab>();
  async function create(): Promise<Tab> {
    const hasWindow = (await queryTabs({ windowType: 'normal' })).length > 0;
    const tab = hasWindow
      ? await browser.tabs.create(wanted)
      : (await browser.windows.create({ url: wanted.url, focused: wanted.active })).tabs?.[0];
    if (tab?.id === undefined) throw new TabshotError('NAVIGATION_FAILED', 'The browser opened no tab.');
    created.resolve({ ...tab, id: tab.id, windowId: tab.windowId ?? -1 });
    return tabOf(tab.id);
  }
  await createDriven(site, policy, () => driver.createTab(create, policy));
  return created.promise;
}
