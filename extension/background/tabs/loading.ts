import browser from 'webextension-polyfill';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { sleep, within } from '../../../protocol/rpc/waiting.ts';
import type { Tab } from '../driver/driver.ts';
import { stops } from './driven-tabs.ts';
import { NavigationTracker } from './navigation.ts';
import { getTab } from './tabs.ts';

const ARRIVE_MS = 30_000;
/** How long a page that shows may keep loading before it is handed over as it is. */
const LINGER_MS = 10_000;
/** A navigation that was dropped, as for a download, is given this long to be replaced by another. */
const REPLACED_MS = 1000;
/** Browsers say nothing when there is no history to go to. */
const UNMOVED_MS = 5000;
/** A page that shows a dialog does not answer. */
const STATUS_MS = 1000;
const POLL_MS = 20;

function failed({ error, dropped }: { error: string; dropped: boolean }, status = 0): TabshotError {
  let cause = dropped ? 'it is a download, or the load was stopped' : error;
  // Browsers show an error page of their own for an HTTP error with no body.
  if (status >= 400) cause = `the server answered HTTP ${status} with no page`;
  return new TabshotError(
    'NAVIGATION_FAILED',
    `The page could not be loaded (${cause}). Check the URL and the server.`,
  );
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

/** Starts a navigation with `begin`, which gives the tab's id, and waits for the page. */
export async function loadPage(
  begin: () => Promise<number>,
  signal: AbortSignal,
  unloaded = false,
): Promise<{ tab: Tab; complete: boolean; status?: number; askedFor?: string }> {
  const tracker = new NavigationTracker();
  try {
    const began = Date.now();
    const id = await begin();
    for (let blank = false; ; await sleep(POLL_MS, signal)) {
      const tab = await getTab(id);
      // A busy Firefox can drop the events of a new tab.
      blank ||= !unloaded && tab.url === 'about:blank';
      const state = tracker.of(id);
      if (blank && !state.failure && /^http/.test(tab.url ?? '')) state.arrivedAt ??= Date.now();
      const { failure, status, askedFor } = state;
      if (state.stopped && stops.has(id)) return { tab, complete: true };
      // Firefox commits an empty stand-in first when it brings back a discarded tab.
      const arrivedAt = unloaded ? state.loadedAt : state.arrivedAt;
      const complete = tab.status === 'complete';
      if (failure && !failure.dropped) throw failed(failure, status);
      if (arrivedAt && (complete || Date.now() - began > LINGER_MS)) {
        const isNewDocument = state.committed || blank;
        return { tab, complete, askedFor, status: status ?? (isNewDocument ? await statusKnownToPage(id) : undefined) };
      }
      if (failure && complete && Date.now() - failure.at > REPLACED_MS) throw failed(failure, status);
      if (!arrivedAt && !failure && complete && Date.now() - began > UNMOVED_MS) {
        throw new TabshotError(
          'NAVIGATION_FAILED',
          'The tab did not move. Its history has no page there, or it is asking the user whether to leave.',
        );
      }
      if (Date.now() - began > ARRIVE_MS) {
        throw new TabshotError('TIMEOUT', `No page arrived in ${ARRIVE_MS / 1000} s. Check that the server answers.`);
      }
    }
  } finally {
    tracker.stop();
  }
}
