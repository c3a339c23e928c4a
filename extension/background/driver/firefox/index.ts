import browser from 'webextension-polyfill';
import { TabshotError } from '../../../../protocol/rpc/errors.ts';
import type { Driver } from '../driver.ts';
import { scriptInput } from '../script-input.ts';
import { closeTab } from './close-tab.ts';
import { readHookedConsole } from './console.ts';
import { hookTab, openHooked, startPageHooks, unhookTabs } from './page-hooks.ts';
import { stopRequests } from './stop-requests.ts';
import { firefoxTabDriver } from './tab-driver.ts';

export const firefoxDriver: Driver = {
  transparency: false,
  opensUnfocusedWindows: false,
  drawsOnRequest: true,
  start() {
    // The host cannot wake a stopped background script, so an alarm does.
    browser.alarms.create('wake', { periodInMinutes: 0.05 });
    startPageHooks();
  },
  product: async () => ({ name: 'firefox', version: (await browser.runtime.getBrowserInfo()).version }),
  isUnloaded: (tab) => tab.discarded === true,
  hasCrashed: () => false,
  async makeUsable(tab) {
    if (!tab.discarded) return;
    throw new TabshotError(
      'TAB_DISCARDED',
      'The browser unloaded this tab to save memory. Load it again with page_navigate {history: "reload"}.',
    );
  },
  canRender: async (tab) => (await browser.windows.get(tab.windowId)).state !== 'minimized',
  inputOf: () => scriptInput,
  onBarCancelled() {},
  frameOwner: (parent, child) => parent.call('frameWithId', child.frameId),
  // The opener gives a tab its container.
  sameLogins: ({ id, cookieStoreId }) => (cookieStoreId === 'firefox-default' ? {} : { openerTabId: id }),
  stopRequests,
  // Firefox has no debugger to hold. Hooks in the page stand in for it.
  holdTab: ({ id }, holder) => hookTab(id, holder),
  async beforeLeaving({ id }, { session, isPrivate }) {
    await hookTab(id, { session: session?.id, isPrivate });
    return () => {};
  },
  closeTab,
  readConsole: readHookedConsole,
  releaseTabs: unhookTabs,
  openTab: async ({ url, policy: { session, isPrivate }, create }) => ({
    id: await openHooked(() => create(url), { session: session?.id, isPrivate }),
  }),
  driveTab: firefoxTabDriver,
};
