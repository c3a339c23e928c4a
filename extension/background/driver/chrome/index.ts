import browser from 'webextension-polyfill';
import type { BrowserName } from '../../../../protocol/model/identity.ts';
import { SIDE_ANSWER_MS } from '../../../messages/page-calls.ts';
import type { Driver } from '../../tab/driver.ts';
import { knownTab, tabOf } from '../../tab/tabs.ts';
import { acceptPopupShots } from './capture-quota.ts';
import { unblockClipboardSoon } from './clipboard-block.ts';
import type { ChromeDebugger } from './debugger.ts';
import { hasCrashed } from './job-driver.ts';
import { keepAlive } from './keep-alive.ts';
import { debuggedTabs, detachLeftover } from './leftovers.ts';
import { answerStayRequests, stopRequests } from './stop-requests.ts';
import { ChromeTabDriver, isDebuggerInAnyTab } from './tab-driver.ts';

const BRANDS: [string, BrowserName][] = [
  ['Microsoft Edge', 'edge'],
  ['Brave', 'brave'],
  ['Vivaldi', 'vivaldi'],
  ['Google Chrome', 'chrome'],
];

declare const navigator: { userAgent: string; userAgentData?: { brands: { brand: string }[] } };

function debuggerOf(tabId = -1): ChromeDebugger | undefined {
  const driver = knownTab(tabId)?.driver;
  return driver instanceof ChromeTabDriver ? driver.debugger : undefined;
}

function listenToDebugger(onCancel: () => void): void {
  chrome.debugger.onEvent.addListener(({ tabId, sessionId }, event, params) =>
    debuggerOf(tabId)?.hearEvent(event, params, sessionId),
  );
  chrome.debugger.onDetach.addListener(({ tabId }, reason) => {
    const byUser = reason === 'canceled_by_user';
    if (byUser) onCancel();
    debuggerOf(tabId)?.hearDetached({ byUser });
  });
  // When the user resizes a window, its pages follow.
  chrome.windows.onBoundsChanged.addListener(async ({ id: windowId }) => {
    for (const { id } of await browser.tabs.query({ windowId })) {
      const hold = debuggerOf(id)?.needs.hold;
      if (!hold?.size) continue;
      hold.size = undefined;
      debuggerOf(id)?.syncSoon();
    }
  });
}

/** Takes out what a service worker that was stopped has left. Chrome stores the clipboard's settings too. */
async function tidyAfterLastWorker(): Promise<void> {
  const detaching = (await debuggedTabs()).map((id) => debuggerOf(tabOf(id).id)?.whileAway(() => detachLeftover(id)));
  await Promise.allSettled(detaching);
  unblockClipboardSoon(isDebuggerInAnyTab);
}

export const chromeDriver: Driver = {
  transparency: true,
  opensUnfocusedWindows: true,
  drawsOnRequest: false,

  start(onCancel) {
    listenToDebugger(onCancel);
    void tidyAfterLastWorker();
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

  async frameOwner(parent, child) {
    const index = await child.call('frameIndex', null);
    if (index >= 0) return parent.call('frameAt', index);
    const nonce = crypto.randomUUID();
    await parent.call('expectNonce', nonce);
    await child.call('postNonce', nonce);
    return parent.call('senderOfNonce', nonce, { ms: SIDE_ANSWER_MS });
  },

  sameLogins: () => ({}),
  // A tab in front is captured without the debugger, and its user sees its dialogs. Any other is attached to before its
  // page loads, so that a dialog on load can be answered.
  startsBlank: ({ active, emulation, policy }) => !active || emulation !== undefined || policy.preferDebugger,
  createTab: (create) => create(),
  stopRequests,
  driveTab: (tab) => new ChromeTabDriver(tab),
};
