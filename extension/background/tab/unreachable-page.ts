// Why no script can be put into a page. Browsers give the same error for most causes, and this finds the one that holds.

import browser from 'webextension-polyfill';
import { messageOf, TabshotError } from '../../../protocol/rpc/errors.ts';
import { noSiteAccess, pageChanged } from '../../messages/page-calls.ts';
import { shortUrl } from '../../messages/page-events/short-url.ts';
import { type BrowserTab, getBrowserTab } from './browser-tab.ts';
import { ASKS_FOR_PASSWORD, whyNotLoaded } from './load-errors.ts';
import { EVENT_LAG_MS, type Navigation } from './navigation.ts';
import type { Tab } from './tab.ts';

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

function failedToLoad({ failure }: Navigation): TabshotError {
  const why = failure ? whyNotLoaded(failure) : 'Use page_navigate to try again.';
  return new TabshotError(
    'CAPTURE_UNSUPPORTED',
    `The tab shows the browser's error page, as its page did not load. ${why}`,
  );
}

export const hasFailed = ({ failure }: Navigation): boolean => failure?.dropped === false;

function isArriving({ status }: BrowserTab, { request, response, failure }: Navigation): boolean {
  const heardAt = (failure ?? response ?? request)?.at;
  return heardAt !== undefined && (status === 'loading' || Date.now() - heardAt < ARRIVING_MS);
}

export function refuseOtherThanWebPage(tab: BrowserTab, latest: Navigation): void {
  const { url = '' } = tab;
  // Firefox stops the old page while it asks.
  if (latest.failure?.error === ASKS_FOR_PASSWORD && tab.status === 'loading')
    throw new TabshotError('CAPTURE_UNSUPPORTED', whyNotLoaded(latest.failure));
  if (/^https?:/.test(url)) return;
  // Between two documents, Firefox gives a tab's address as about:blank.
  if (url === 'about:blank' && isArriving(tab, latest)) throw hasFailed(latest) ? failedToLoad(latest) : pageChanged();
  throw /^about:\w+error/.test(url) ? failedToLoad(latest) : unsupported('notWeb');
}

/** `began` is the time of the injection. */
export async function whyNotInjected(tab: Tab, frameId: number, error: unknown, began: number): Promise<TabshotError> {
  if (/frame.*(was removed|no frame)|No frame with|Invalid frame/i.test(messageOf(error))) return pageChanged();
  if (!(await browser.permissions.contains({ origins: ['<all_urls>'] }))) return noSiteAccess();
  if (frameId !== 0) return new TabshotError('CAPTURE_UNSUPPORTED', 'The browser keeps extensions out of this frame.');
  if (/showing error page/.test(messageOf(error))) return failedToLoad(tab.navigation.latest);
  // Chrome hides the requests of such sites from extensions too.
  if (/cannot be scripted/.test(messageOf(error))) return unsupported('site');

  await tab.until(() => tab.navigation.since(began).arrivedAt, EVENT_LAG_MS);
  const now = await getBrowserTab(tab.id);
  const { latest } = tab.navigation;
  const { url = '', contentType = '' } = latest.response ?? {};
  const type = shortUrl(url) === shortUrl(now.url ?? '') ? contentType : '';
  if (/^[^;]*[/+]json\b/i.test(type)) return unsupported('json');
  if (/^[^;]*[/-]pdf\b/i.test(type)) return unsupported('pdf');
  const { pending, arrivedAt } = tab.navigation.since(began);
  if (pending || arrivedAt !== undefined) return pageChanged();
  if (hasFailed(latest)) return failedToLoad(latest);
  return now.status === 'loading' || isArriving(now, latest) ? pageChanged() : unsupported('unknown');
}
