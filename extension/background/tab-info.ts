// A tab as the host is told of it.

import type { TabInfo } from '../../protocol/calls/tabs.ts';
import { ignoring } from '../../protocol/rpc/debug-log.ts';
import { driver } from './current-driver.ts';
import { askPage, type BrowserTab, getBrowserTab } from './tab/browser-tab.ts';
import { knownTab } from './tab/tabs.ts';

export function infoOf(tab: BrowserTab): TabInfo {
  const { driven, dialog } = knownTab(tab.id) ?? {};
  return {
    tab: tab.id,
    title: tab.title ?? '',
    url: tab.url || tab.pendingUrl || '',
    active: tab.active,
    discarded: driver.isUnloaded(tab) && !driver.hasCrashed(tab),
    drivenBy: driven?.session,
    dialog,
  };
}

export const infoIfOpen = (id: number): Promise<TabInfo | undefined> =>
  getBrowserTab(id).then(infoOf, ignoring('the tab has closed'));

/** As `infoOf`, and for a blank page also the site that writes into it, which only the page itself can tell. */
export async function fullInfoOf(tab: BrowserTab): Promise<TabInfo> {
  const info = infoOf(tab);
  if (!info.url.startsWith('about:blank')) return info;
  const origin = await askPage(tab.id, () => self.origin);
  // The title of a page that does not answer may be of any site.
  return typeof origin === 'string' && origin !== 'null' ? { ...info, writtenBy: origin } : { ...info, title: '' };
}
