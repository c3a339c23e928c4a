import browser, { type Tabs } from 'webextension-polyfill';
import type { TabInfo } from '../../../protocol/calls/tabs.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { within } from '../../../protocol/rpc/waiting.ts';
import { ASK_PAGE } from '../../messages/ui-calls.ts';
import { driver } from '../current-driver.ts';
import type { Tab } from '../driver/driver.ts';
import { dialogIn } from '../driver/open-dialogs.ts';
import { drivenTabs } from './driven-tabs.ts';

const BLANK_ANSWER_MS = 1000;

/** Private windows do not exist to agents, and neither does the window that asks the user about them. */
function isOrdinary(tab: Tabs.Tab | undefined): tab is Tab {
  if (tab?.id === undefined || tab.id < 0 || tab.windowId === undefined || tab.incognito) return false;
  return !(tab.pendingUrl ?? tab.url)?.startsWith(browser.runtime.getURL(ASK_PAGE));
}

export function tabGone(id: number): TabshotError {
  return new TabshotError('TAB_NOT_FOUND', `Tab ${id} does not exist, or has been closed. Pick one from tab_list.`);
}

export async function getTab(id: number): Promise<Tab> {
  const tab = await browser.tabs.get(id).catch(ignoring('there is no such tab'));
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
  // No tab may be active, as the question about a site is a tab in Firefox.
  const others = await queryTabs({});
  return others.sort((a, b) => Number(b.active) - Number(a.active) || (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0))[0];
}

export function infoOf(tab: Tab): TabInfo {
  return {
    tab: tab.id,
    title: tab.title ?? '',
    url: tab.url || tab.pendingUrl || '',
    active: tab.active,
    discarded: driver.isUnloaded(tab) && !driver.hasCrashed(tab),
    drivenBy: drivenTabs.get(tab.id)?.session,
    dialog: dialogIn(tab.id),
  };
}

/** As `infoOf`, and for a blank page also the site that writes into it, which only the page itself can tell. */
export async function fullInfoOf(tab: Tab): Promise<TabInfo> {
  const info = infoOf(tab);
  if (!info.url.startsWith('about:blank')) return info;
  const asking = browser.scripting
    .executeScript({ target: { tabId: tab.id }, injectImmediately: true, func: () => self.origin })
    .catch(ignoring('a blank page of no site is closed to extensions'));
  const [{ result: origin } = { result: undefined }] = (await within(BLANK_ANSWER_MS, asking)) ?? [];
  // The title of a page that does not answer may be of any site.
  return typeof origin === 'string' && origin !== 'null' ? { ...info, writtenBy: origin } : { ...info, title: '' };
}
