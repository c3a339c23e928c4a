import browser from 'webextension-polyfill';
import type { Driver } from '../../tab/driver.ts';
import { stopRequests } from './stop-requests.ts';
import { acceptHookPorts, createHooked, FirefoxTabDriver } from './tab-driver.ts';

export const firefoxDriver: Driver = {
  transparency: false,
  opensUnfocusedWindows: false,
  drawsOnRequest: true,
  start() {
    // The host cannot wake a stopped background script, so an alarm does.
    browser.alarms.create('wake', { periodInMinutes: 0.05 });
    acceptHookPorts();
  },
  product: async () => ({ name: 'firefox', version: (await browser.runtime.getBrowserInfo()).version }),
  isUnloaded: (tab) => tab.discarded === true,
  hasCrashed: () => false,
  frameOwner: (parent, child) => parent.call('frameWithId', child.frameId),
  // The opener gives a tab its container.
  sameLogins: ({ id, cookieStoreId }) => (cookieStoreId === 'firefox-default' ? {} : { openerTabId: id }),
  startsBlank: () => false,
  createTab: createHooked,
  stopRequests,
  driveTab: (tab) => new FirefoxTabDriver(tab),
};
