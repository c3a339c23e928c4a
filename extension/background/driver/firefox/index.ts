import browser from 'webextension-polyfill';
import { TabshotError } from '../../../../protocol/rpc/errors.ts';
import type { Driver } from '../driver.ts';
import { stopRequests } from './stop-requests.ts';
import { firefoxTabDriver } from './tab-driver.ts';

export const firefoxDriver: Driver = {
  transparency: false,
  drawsOnRequest: true,
  // The host cannot wake a stopped background script, so an alarm does.
  start: () => void browser.alarms.create('wake', { periodInMinutes: 0.05 }),
  product: async () => ({ name: 'firefox', version: (await browser.runtime.getBrowserInfo()).version }),
  isUnloaded: (tab) => tab.discarded === true,
  async makeUsable(tab) {
    if (!tab.discarded) return;
    throw new TabshotError(
      'TAB_DISCARDED',
      'The browser unloaded this tab to save memory. Load it again with page_navigate {history: "reload"}.',
    );
  },
  canRender: async (tab) => (await browser.windows.get(tab.windowId)).state !== 'minimized',
  frameOwner: (parent, child) => parent.call('frameWithId', child.frameId),
  // The opener gives a tab its container.
  sameLogins: ({ id, cookieStoreId }) => (cookieStoreId === 'firefox-default' ? {} : { openerTabId: id }),
  stopRequests,
  openTab: async ({ url, create }) => ({ id: await create(url) }),
  driveTab: firefoxTabDriver,
};
