import browser, { type Tabs } from 'webextension-polyfill';
import type { TabInfo } from '../../../protocol/calls/tabs.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { driver } from '../current-driver.ts';
import type { Tab } from '../driver/driver.ts';

function isOrdinary(tab: Tabs.Tab | undefined): tab is Tab {
  return tab?.id !== undefined && tab.id >= 0 && tab.windowId !== undefined && !tab.incognito;
}

export function tabGone(id: number): TabshotError {
  return new TabshotError('TAB_NOT_FOUND', `Tab ${id} does not exist, or has been closed. Pick one from tab_list.`);
}

export async function getTab(id: number): Promise<Tab> {
  const tab = await browser.tabs.get(id).catch(() => undefined);
  if (!isOrdinary(tab)) throw tabGone(id);
  return tab;
}

export async function queryTabs(query: Tabs.QueryQueryInfoType): Promise<Tab[]> {
  return (await browser.tabs.query(query)).filter(isOrdinary);
}

/** The tab in front in the window that the user had last. */
export async function frontTab(): Promise<Tab | undefined> {
  const [focused] = await queryTabs({ active: true, lastFocusedWindow: true });
  if (focused) return focused;
  const others = await queryTabs({ active: true });
  return others.sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0))[0];
}

export function infoOf(tab: Tab): TabInfo {
  return {
    tab: tab.id,
    title: tab.title ?? '',
    url: tab.url || tab.pendingUrl || '',
    active: tab.active,
    discarded: driver.isUnloaded(tab),
  };
}
