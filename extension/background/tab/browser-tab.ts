// A tab as the browser describes it at one moment.

import browser, { type Tabs } from 'webextension-polyfill';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { within } from '../../../protocol/rpc/waiting.ts';
import { SIDE_ANSWER_MS } from '../../messages/page-calls.ts';
import { ASK_PAGE } from '../../messages/ui-calls.ts';

export type BrowserTab = Tabs.Tab & { id: number; windowId: number; frozen?: boolean };

/** Private windows do not exist to agents, and neither does the window that asks the user about them. */
function isOrdinary(tab: Tabs.Tab | undefined): tab is BrowserTab {
  if (tab?.id === undefined || tab.id < 0 || tab.windowId === undefined || tab.incognito) return false;
  return !(tab.pendingUrl ?? tab.url)?.startsWith(browser.runtime.getURL(ASK_PAGE));
}

export function tabGone(id: number): TabshotError {
  return new TabshotError('TAB_NOT_FOUND', `Tab ${id} does not exist, or has been closed. Pick one from tab_list.`);
}

export const tabCrashed = (): TabshotError =>
  new TabshotError(
    'TAB_CRASHED',
    'The page has crashed, and what it had not saved is lost. Load its address again with page_navigate, and look before you repeat an action.',
  );

export async function getBrowserTab(id: number): Promise<BrowserTab> {
  const tab = await browser.tabs.get(id).catch(ignoring('there is no such tab'));
  if (!isOrdinary(tab)) throw tabGone(id);
  return tab;
}

export const browserTabIfOpen = (id: number): Promise<BrowserTab | undefined> =>
  getBrowserTab(id).catch(ignoring('the tab has closed'));

export async function queryTabs(query: Tabs.QueryQueryInfoType): Promise<BrowserTab[]> {
  return (await browser.tabs.query(query)).filter(isOrdinary);
}

/** The tab in front in the window that the user had last. */
export async function frontTab(): Promise<BrowserTab | undefined> {
  const [focused] = await queryTabs({ active: true, lastFocusedWindow: true });
  if (focused) return focused;
  // No tab may be active, as the question about a site is a tab in Firefox.
  const others = await queryTabs({});
  return others.sort((a, b) => Number(b.active) - Number(a.active) || (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0))[0];
}

/** Runs `func` in the top document, with no port. Undefined where the page takes no script, or is stuck. */
export async function askPage<T>(tabId: number, func: () => T): Promise<unknown> {
  const asking = browser.scripting.executeScript({ target: { tabId }, injectImmediately: true, func });
  return (await within(SIDE_ANSWER_MS, asking).catch(ignoring('the page takes no script')))?.[0]?.result;
}
