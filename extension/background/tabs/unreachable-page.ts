// Why no script can be put into a page. Browsers give the same error for most causes, and this finds the one that holds.

import browser from 'webextension-polyfill';
import { messageOf, TabshotError } from '../../../protocol/rpc/errors.ts';
import { sleep } from '../../../protocol/rpc/waiting.ts';
import { noSiteAccess, pageChanged } from '../../messages/page-calls.ts';
import type { Tab } from '../driver/driver.ts';
import { ASKS_FOR_PASSWORD, whyNotLoaded } from '../navigation/load-errors.ts';
import { latestLoadOf } from '../navigation/navigation.ts';
import type { NavigationTracker } from '../navigation/navigation-tracker.ts';
import { getTab } from './tabs.ts';

/** The events of a navigation can come this much later than the error that it caused. */
const EVENT_LAG_MS = 200;

/** For this long after its response, a document may not have taken the last one's place yet. */
const ARRIVING_MS = 2000;

const CAUSES = {
  notWeb:
    "The tab shows no web page: it is empty, has crashed, or shows a local file or one of the browser's own pages. Pick another from tab_list, or use tab_open.",
  json: "The tab shows Firefox's JSON viewer, which extensions are kept out of. Open the address in a private session, where JSON shows as text, or ask the user to set devtools.jsonview.enabled to false in about:config.",
  pdf: "The tab shows the browser's PDF viewer, which extensions are kept out of. In Chrome, page_screenshot can take what is in view of a PDF.",
  site: 'The browser keeps extensions out of this site, as it does for its add-on store and for sites closed by policy. Use another tab.',
  unknown:
    'The browser keeps extensions out of this page and does not say why. It does so for its add-on store, its PDF and JSON viewers, error pages, pages that have crashed and sites closed by policy. Use another tab.',
};

const unsupported = (cause: keyof typeof CAUSES): TabshotError =>
  new TabshotError('CAPTURE_UNSUPPORTED', CAUSES[cause]);

function failedToLoad(tabId: number): TabshotError {
  const failure = latestLoadOf(tabId)?.failure;
  const why = failure ? whyNotLoaded(failure) : 'Use page_navigate to try again.';
  return new TabshotError(
    'CAPTURE_UNSUPPORTED',
    `The tab shows the browser's error page, as its page did not load. ${why}`,
  );
}

function isArriving({ id, status }: Tab): boolean {
  const latest = latestLoadOf(id);
  return latest !== undefined && (status === 'loading' || Date.now() - latest.at < ARRIVING_MS);
}

export function refuseOtherThanWebPage(tab: Tab): void {
  const { url = '' } = tab;
  const { failure } = latestLoadOf(tab.id) ?? {};
  // Firefox stops the old page while it asks.
  if (failure?.error === ASKS_FOR_PASSWORD && tab.status === 'loading')
    throw new TabshotError('CAPTURE_UNSUPPORTED', whyNotLoaded(failure));
  if (/^https?:/.test(url)) return;
  // Between two documents, Firefox gives a tab's address as about:blank.
  if (url === 'about:blank' && isArriving(tab))
    throw latestLoadOf(tab.id)?.failure ? failedToLoad(tab.id) : pageChanged();
  throw /^about:\w+error/.test(url) ? failedToLoad(tab.id) : unsupported('notWeb');
}

/** `tracker` has followed the tab since before the injection. */
export async function whyNotInjected(
  tabId: number,
  frameId: number,
  error: unknown,
  tracker: NavigationTracker,
): Promise<TabshotError> {
  if (/frame.*(was removed|no frame)|No frame with|Invalid frame/i.test(messageOf(error))) return pageChanged();
  if (!(await browser.permissions.contains({ origins: ['<all_urls>'] }))) return noSiteAccess();
  if (frameId !== 0) return new TabshotError('CAPTURE_UNSUPPORTED', 'The browser keeps extensions out of this frame.');
  if (/showing error page/.test(messageOf(error))) return failedToLoad(tabId);
  // Chrome hides the requests of such sites from extensions too.
  if (/cannot be scripted/.test(messageOf(error))) return unsupported('site');

  await sleep(EVENT_LAG_MS);
  const tab = await getTab(tabId);
  const latest = latestLoadOf(tabId);
  const load = latest?.url.split('#')[0] === tab.url?.split('#')[0] ? latest : undefined;
  if (/^[^;]*[/+]json\b/i.test(load?.contentType ?? '')) return unsupported('json');
  if (/^[^;]*[/-]pdf\b/i.test(load?.contentType ?? '')) return unsupported('pdf');
  const { pending, arrivedAt } = tracker.of(tabId);
  if (pending || arrivedAt !== undefined) return pageChanged();
  if (load?.failure) return failedToLoad(tabId);
  return tab.status === 'loading' || isArriving(tab) ? pageChanged() : unsupported('unknown');
}
