import browser from 'webextension-polyfill';
import type { BrowserName } from '../../../../protocol/model/identity.ts';
import { TabshotError } from '../../../../protocol/rpc/errors.ts';
import { watchClipboardBlocks } from '../devtools-input/clipboard-block.ts';
import { type Driver, type Tab, tabCrashed } from '../driver.ts';
import { acceptPopupShots } from './capture-quota.ts';
import { readConsole } from './console.ts';
import { detachLeftovers, onBarCancelled, thaw, watchDetaching } from './debugger-session.ts';
import { beforeLeaving, releaseDialogs, watchDialogs } from './dialogs.ts';
import { chromeEmulator } from './emulation.ts';
import { holdTab, releaseTabs } from './held-tabs.ts';
import { keepAlive } from './keep-alive.ts';
import { openSized, watchFullHeightTabs } from './new-tab.ts';
import { chromeInput } from './real-input.ts';
import { watchWindowSizes } from './steady-size.ts';
import { answerStayRequests, stopRequests } from './stop-requests.ts';
import { ChromeTabDriver } from './tab-driver.ts';

const FRAME_ANSWER_MS = 2000;
const BRANDS: [string, BrowserName][] = [
  ['Microsoft Edge', 'edge'],
  ['Brave', 'brave'],
  ['Vivaldi', 'vivaldi'],
  ['Google Chrome', 'chrome'],
];

declare const navigator: { userAgent: string; userAgentData?: { brands: { brand: string }[] } };

/** A tab that was restored with its window and never shown is unloaded too, and has no size. */
const hasCrashed = (tab: Tab): boolean => tab.status === 'unloaded' && !tab.discarded && tab.width !== 0;

export const chromeDriver: Driver = {
  transparency: true,
  opensUnfocusedWindows: true,
  drawsOnRequest: false,
  emulator: chromeEmulator,

  start() {
    watchDetaching();
    watchDialogs();
    watchFullHeightTabs();
    watchWindowSizes();
    watchClipboardBlocks(detachLeftovers());
    keepAlive();
    acceptPopupShots();
    answerStayRequests();
  },

  async product() {
    const brands = navigator.userAgentData?.brands.map(({ brand }) => brand) ?? [];
    // Vivaldi poses as Chrome, but marks its windows.
    if ((await browser.windows.getAll()).some((window) => 'vivExtData' in window)) brands.push('Vivaldi');
    const name = BRANDS.find(([brand]) => brands.includes(brand))?.[1] ?? 'chromium';
    return { name, version: /Chrome\/(\d+)/.exec(navigator.userAgent)?.[1] ?? '' };
  },

  // Chrome goes on calling a tab discarded after it has loaded again, until the user looks at it.
  isUnloaded: (tab) => tab.status === 'unloaded',
  hasCrashed,

  async makeUsable(tab, signal) {
    if (hasCrashed(tab)) throw tabCrashed();
    // A tab that was discarded has no size, and gives no pixels by any means, until it is shown again.
    if (tab.status === 'unloaded' || (tab.width === 0 && !tab.active)) {
      throw new TabshotError(
        'TAB_DISCARDED',
        'The browser unloaded this tab to save memory. Open its URL with tab_open, or ask the user to show it.',
      );
    }
    if (tab.frozen) await thaw(tab.id, signal);
  },

  canRender: async () => true,

  inputOf: chromeInput,
  onBarCancelled,

  async frameOwner(parent, child) {
    const index = await child.call('frameIndex', null);
    if (index >= 0) return parent.call('frameAt', index);
    const nonce = crypto.randomUUID();
    await parent.call('expectNonce', nonce);
    await child.call('postNonce', nonce);
    return parent.call('senderOfNonce', nonce, { ms: FRAME_ANSWER_MS });
  },

  sameLogins: () => ({}),
  openTab: openSized,
  stopRequests,
  holdTab,
  beforeLeaving,
  closeTab: (tabId) => browser.tabs.remove(tabId),
  readConsole,
  releaseTabs(mayStay) {
    releaseDialogs(mayStay);
    releaseTabs(mayStay);
  },
  driveTab: (job) => new ChromeTabDriver(job),
};
