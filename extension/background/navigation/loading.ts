// The wait for a page that a call has asked for.

import type { Loaded } from '../../../protocol/calls/tabs.ts';
import { siteBlocked } from '../../../protocol/model/sites.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { PAGE_ANSWER_MS } from '../../messages/page-calls.ts';
import { askPage, type BrowserTab, browserTabIfOpen, tabGone } from '../tab/browser-tab.ts';
import { hasNoContent, LoadError } from '../tab/load-errors.ts';
import { EVENT_LAG_MS, type Navigation } from '../tab/navigation.ts';
import type { Tab } from '../tab/tab.ts';
import { downloadOf } from './downloads.ts';

const ARRIVE_MS = 30_000;
/** How long a page that shows may keep loading before it is handed over as it is. */
const STILL_LOADING_MS = 10_000;

/** Chrome closes a new tab whose address is a download, or has no content. */
const CLOSED_TAB = { windowId: -1, index: -1, active: false, highlighted: false, pinned: false, incognito: false };

export interface PageLoad extends Pick<Loaded, 'complete' | 'status' | 'download'> {
  browserTab: BrowserTab;
  navigation: Navigation;
}

/** Browsers report no response for some pages from a cache or a service worker, and a busy Firefox drops reports. */
async function statusKnownToPage(tabId: number): Promise<number | undefined> {
  const status = await askPage(tabId, () => performance.getEntriesByType('navigation')[0]?.toJSON().responseStatus);
  return typeof status === 'number' && status > 0 ? status : undefined;
}

/** Throws once it is clear that no page will come. */
function refuseFailure({ failure, arrivedAt }: Navigation, isIdle: boolean, waited: number): void {
  if (failure && (!failure.dropped || (hasNoContent(failure.status) && !arrivedAt))) throw new LoadError(failure);
  // A load that was dropped may yet be replaced by another, or turn out to be a download.
  if (failure && !arrivedAt && isIdle && Date.now() - failure.at > 2 * EVENT_LAG_MS) throw new LoadError(failure);
  // Browsers say nothing when there is no history to go to.
  if (!arrivedAt && !failure && isIdle && waited > PAGE_ANSWER_MS) {
    throw new TabshotError(
      'NAVIGATION_FAILED',
      'The tab did not move. Its history has no page there, or it is asking the user whether to leave.',
    );
  }
}

/**
 * Waits for the page that the tab has asked for since `began`. A dialog or a download in the page's place ends the wait
 * too. `wasUnloaded` says that the browser had discarded the tab.
 */
export async function waitForLoad(
  tab: Tab,
  began: number,
  signal: AbortSignal,
  wasUnloaded = false,
): Promise<PageLoad> {
  let wasBlank = false;
  async function check(): Promise<PageLoad | undefined> {
    // Read before the tab, which then has the address of the page that opened the dialog.
    const { dialog } = tab;
    const open = await browserTabIfOpen(tab.id);
    const browserTab = open ?? { id: tab.id, ...CLOSED_TAB };
    const navigation = { ...tab.navigation.since(began) };
    const { failure, response: { status } = {} } = navigation;
    // A tab that a page's script has closed has no failure.
    if (!open && !failure && !navigation.download) throw tabGone(tab.id);
    if (navigation.stopped && navigation.blocked) throw siteBlocked();
    if (navigation.download?.replacesLoad && !navigation.arrivedAt) return { browserTab, navigation, complete: true };
    // A busy Firefox can drop the events of a new tab. It also gives a tab its new address while it asks for a password.
    wasBlank ||= !wasUnloaded && browserTab.url === 'about:blank';
    if (wasBlank && !failure && status !== 401 && /^http/.test(browserTab.url ?? ''))
      navigation.arrivedAt ??= Date.now();
    if (dialog) return { browserTab, navigation, complete: true, status };
    const complete = !open || open.status === 'complete';
    const waited = Date.now() - began;
    // Firefox commits an empty stand-in first when it brings back a discarded tab.
    const arrivedAt = wasUnloaded ? navigation.loadedAt : navigation.arrivedAt;
    if (arrivedAt && failure?.dropped !== false && (complete || waited > STILL_LOADING_MS)) {
      const isNewDocument = navigation.committed !== undefined || wasBlank;
      return {
        browserTab,
        navigation,
        complete,
        status: status ?? (isNewDocument ? await statusKnownToPage(tab.id) : undefined),
      };
    }
    return void refuseFailure(navigation, complete, waited);
  }
  const load = await tab.until(check, ARRIVE_MS, signal);
  if (!load)
    throw new TabshotError('TIMEOUT', `No page arrived in ${ARRIVE_MS / 1000} s. Check that the server answers.`);
  return { ...load, download: await downloadOf(tab, began, signal) };
}
