import browser from 'webextension-polyfill';
import type { Loaded } from '../../../protocol/calls/tabs.ts';
import { siteBlocked } from '../../../protocol/model/sites.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { unlessAborted, within } from '../../../protocol/rpc/waiting.ts';
import type { Tab } from '../driver/driver.ts';
import { dialogIn } from '../driver/open-dialogs.ts';
import { downloadOf } from '../navigation/downloads.ts';
import { hasNoContent, LoadError } from '../navigation/load-errors.ts';
import { onLoadEvent, onNavigation } from '../navigation/navigation.ts';
import { type NavigationState, NavigationTracker } from '../navigation/navigation-tracker.ts';
import { stops } from '../navigation/stops.ts';
import { getTab, tabGone } from './tabs.ts';

const ARRIVE_MS = 30_000;
/** How long a page that shows may keep loading before it is handed over as it is. */
const LINGER_MS = 10_000;
/** A navigation that was dropped is given this long to be replaced by another, or to turn out to be a download. */
const REPLACED_MS = 1000;
/** Browsers say nothing when there is no history to go to. */
const UNMOVED_MS = 5000;
/** A page that shows a dialog does not answer. */
const STATUS_MS = 1000;
/** Events end the wait sooner. This is for dialogs and deadlines, and for the events that a busy Firefox drops. */
const POLL_MS = 50;

/** Chrome closes a new tab whose address is a download, or has no content. */
const CLOSED_TAB = { windowId: -1, index: -1, active: false, highlighted: false, pinned: false, incognito: false };

export interface PageLoad extends Pick<Loaded, 'complete' | 'status' | 'download'> {
  tab: Tab;
  navigation: NavigationState;
}

/** Browsers report no response for some pages from a cache or a service worker, and a busy Firefox drops reports. */
async function statusKnownToPage(tabId: number): Promise<number | undefined> {
  const asking = browser.scripting
    .executeScript({
      target: { tabId },
      injectImmediately: true,
      func: (): unknown => performance.getEntriesByType('navigation')[0]?.toJSON().responseStatus,
    })
    .catch(ignoring('a page that takes no script has no status to tell'));
  const status = (await within(STATUS_MS, asking))?.[0]?.result;
  return typeof status === 'number' && status > 0 ? status : undefined;
}

/** Throws once it is clear that no page will come. */
function refuseFailure({ failure, arrivedAt }: NavigationState, isIdle: boolean, waited: number): void {
  if (failure && (!failure.dropped || (hasNoContent(failure.status) && !arrivedAt))) throw new LoadError(failure);
  if (failure && !arrivedAt && isIdle && Date.now() - failure.at > REPLACED_MS) throw new LoadError(failure);
  if (!arrivedAt && !failure && isIdle && waited > UNMOVED_MS) {
    throw new TabshotError(
      'NAVIGATION_FAILED',
      'The tab did not move. Its history has no page there, or it is asking the user whether to leave.',
    );
  }
  if (waited > ARRIVE_MS) {
    throw new TabshotError('TIMEOUT', `No page arrived in ${ARRIVE_MS / 1000} s. Check that the server answers.`);
  }
}

/**
 * Starts a navigation with `begin`, which gives the tab, and waits for the page. A dialog or a download in the page's
 * place ends the wait too. `unloaded` says that the browser had discarded the tab.
 */
export async function loadPage(begin: () => Promise<number>, signal: AbortSignal, unloaded = false): Promise<PageLoad> {
  const tracker = new NavigationTracker();
  let event = Promise.withResolvers<void>();
  const wake = (): void => event.resolve();
  const stopHearing = [onNavigation(wake), onLoadEvent(wake)];
  browser.tabs.onUpdated.addListener(wake);
  try {
    const began = Date.now();
    const id = await begin();
    const navigation = tracker.of(id);
    for (let blank = false; ; await unlessAborted(within(POLL_MS, event.promise), signal)) {
      event = Promise.withResolvers();
      // Read before the tab, which then has the address of the page that opened the dialog.
      const dialog = dialogIn(id);
      const open = await getTab(id).catch(ignoring('the load may have closed the tab'));
      const tab: Tab = open ?? { id, ...CLOSED_TAB };
      const waited = Date.now() - began;
      // A tab that a page's script has closed has no failure.
      if (!open && !navigation.failure && !navigation.download) throw tabGone(id);
      const complete = !open || tab.status === 'complete';
      if (navigation.stopped && stops.has(id)) throw siteBlocked();
      if (navigation.download?.replacesLoad && !navigation.arrivedAt)
        return { tab, complete: true, navigation, download: await downloadOf(navigation, signal) };
      // A busy Firefox can drop the events of a new tab.
      blank ||= !unloaded && tab.url === 'about:blank';
      // It also gives a tab its new address while it asks for a password.
      if (blank && !navigation.failure && navigation.status !== 401 && /^http/.test(tab.url ?? ''))
        navigation.arrivedAt ??= Date.now();
      if (dialog) return { tab, complete: true, navigation, status: navigation.status };
      // Firefox commits an empty stand-in first when it brings back a discarded tab.
      const arrivedAt = unloaded ? navigation.loadedAt : navigation.arrivedAt;
      if (arrivedAt && navigation.failure?.dropped !== false && (complete || waited > LINGER_MS)) {
        const isNewDocument = navigation.committed !== undefined || blank;
        const status = navigation.status ?? (isNewDocument ? await statusKnownToPage(id) : undefined);
        return { tab, complete, navigation, status, download: await downloadOf(navigation, signal) };
      }
      refuseFailure(navigation, complete, waited);
    }
  } finally {
    tracker.stop();
    for (const stop of stopHearing) stop();
    browser.tabs.onUpdated.removeListener(wake);
  }
}
