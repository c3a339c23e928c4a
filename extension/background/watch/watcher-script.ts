// Puts the watcher into a tab's documents, and takes it out.

import browser from 'webextension-polyfill';
import { isOnSite } from '../../../protocol/model/sites.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { hasCode, TabshotError } from '../../../protocol/rpc/errors.ts';
import { within } from '../../../protocol/rpc/waiting.ts';
import { SIDE_ANSWER_MS } from '../../messages/page-calls.ts';
import type { BrowserTab } from '../tab/browser-tab.ts';
import { shownFrames } from '../tab/frames.ts';
import { tabOf } from '../tab/tabs.ts';

/** Refuses a tab whose page can have no watcher, as its recording would stay empty. A page that is only slow is fine. */
export async function refuseUnwatchable(
  { id, url = '', pendingUrl = url }: BrowserTab,
  blockedHosts: string[],
): Promise<void> {
  if (!/^https?:/.test(pendingUrl)) {
    throw new TabshotError(
      'CAPTURE_UNSUPPORTED',
      "Only a web page can be recorded, and this tab is empty, or shows a local file or one of the browser's own pages.",
    );
  }
  if (url !== pendingUrl || isOnSite(url, blockedHosts)) return;
  await within(SIDE_ANSWER_MS, tabOf(id).documents.inject(0, '/page.js')).catch((error) => {
    if (hasCode(error, 'CAPTURE_UNSUPPORTED') || hasCode(error, 'PERMISSION_MISSING')) throw error;
  });
}

export async function postInFrame(tab: number, frameId: number, url: string, blockedHosts: string[]): Promise<void> {
  if (!/^(https?|about|blob|data):/.test(url) || isOnSite(url, blockedHosts)) return;
  // A page that is stuck runs the script once it is free again.
  await within(SIDE_ANSWER_MS, tabOf(tab).documents.inject(frameId, '/watcher.js')).catch(
    ignoring('the frame has gone, or is closed to extensions'),
  );
}

export async function postInTab(tabId: number, blockedHosts: string[]): Promise<void> {
  const frames = (await shownFrames(tabId).catch(ignoring('the tab has closed'))) ?? [];
  await Promise.all(frames.map(({ frameId, url }) => postInFrame(tabId, frameId, url, blockedHosts)));
}

/** A watcher that this misses stops at its next message. */
export async function withdraw(tabId: number): Promise<void> {
  const func = (): void => Reflect.get(globalThis, 'tabshotWatcher')?.stop();
  const stopping = browser.scripting.executeScript({
    target: { tabId, allFrames: true },
    func,
    injectImmediately: true,
  });
  await within(SIDE_ANSWER_MS, stopping).catch(ignoring('the tab has closed, or is closed to extensions'));
}
