import browser from 'webextension-polyfill';
import type { Acted } from '../../../protocol/calls/act.ts';
import { refuseSites } from '../../../protocol/model/sites.ts';
import { failureOf, hasCode, LastingError } from '../../../protocol/rpc/errors.ts';
import { within } from '../../../protocol/rpc/waiting.ts';
import type { Opening } from '../../messages/input-calls.ts';
import { pageChanged } from '../../messages/page-calls.ts';
import { driver } from '../current-driver.ts';
import type { Job } from '../job/job.ts';
import { runInPage } from '../job/retry.ts';
import { browserTabIfOpen, getBrowserTab } from '../tab/browser-tab.ts';
import { EVENT_LAG_MS } from '../tab/navigation.ts';
import type { Tab } from '../tab/tab.ts';
import { tabOf } from '../tab/tabs.ts';
import { infoIfOpen, infoOf } from '../tab-info.ts';
import { waitForLoad } from './loading.ts';
import { openSessionTab } from './open-tab.ts';

type OpenedTab = Acted['opened'][number];

/** After this the tab is named as it is, and goes on loading. */
const NEW_TAB_MS = 5000;

const BLOCKED = 'The page tried to open a pop-up, and the browser blocked it.';
const NO_GESTURE = "as input from a script is no user's gesture";
const BLOCKED_FOR_SCRIPT = `The page tried to open a pop-up, and the browser blocked it, ${NO_GESTURE}. The user can allow pop-ups for this site.`;
const OPENED_INSTEAD = `The browser blocked the page's pop-up, ${NO_GESTURE}. Its address was opened in a new tab instead, which the page cannot talk to. For that, the user must allow pop-ups for this site.`;

/** Opens the tab that a link or form asked for, beside its opener and behind the user's. */
async function openBehind({ url, post }: Opening, { browserTab: opener, policy, signal }: Job): Promise<OpenedTab> {
  refuseSites([url, post?.action ?? url], policy.blockedHosts);
  const began = Date.now();
  const place = { windowId: opener.windowId, index: opener.index + 1, ...driver.sameLogins(opener) };
  const tab = tabOf((await openSessionTab({ url, active: false, ...place }, policy)).id);
  let loading = waitForLoad(tab, began, signal).catch(async (error) => {
    if (tab.navigation.latest.blocked) await browser.tabs.remove(tab.id);
    throw error;
  });
  if (post) {
    await loading;
    const posted = Date.now();
    await runInPage({ tab: tab.id, policy }, signal, async (job) => {
      // The form's fields must not go into a page of another site that a redirect led to.
      if (URL.parse(job.browserTab.url ?? '')?.origin !== new URL(url).origin)
        throw new LastingError('PAGE_CHANGED', pageChanged().message);
      const top = await job.document();
      // A page that goes as it sends the form must not be asked to send it again.
      await top.call('post', post).catch((error) => hasCode(error, 'PAGE_CHANGED') || Promise.reject(error));
    });
    loading = waitForLoad(tab, posted, signal);
  }
  // The tab of a download may have closed.
  return infoOf((await within(NEW_TAB_MS, loading))?.browserTab ?? (await getBrowserTab(tab.id)));
}

/** Undefined for a pop-up that has closed itself again. */
async function onceLoaded(tab: Tab, signal: AbortSignal): Promise<OpenedTab | undefined> {
  const isLoading = async (): Promise<boolean> => {
    const now = await browserTabIfOpen(tab.id);
    return now !== undefined && now.status !== 'complete' && !tab.navigation.latest.blocked;
  };
  await tab.until(async () => !(await isLoading()), NEW_TAB_MS, signal);
  return infoIfOpen(tab.id);
}

export interface AskedTabs {
  /** The time from which on the tabs that the page opens are the action's. */
  since: number;
  /** What links and forms were kept from opening. */
  openings: Opening[];
  /** The addresses of the `window.open` calls that gave the page no window. */
  popUps: string[];
}

/** The tabs that an action has led to, for its answer. */
export async function newTabsOf(
  job: Job,
  { since, openings, popUps }: AskedTabs,
): Promise<Pick<Acted, 'opened' | 'warnings'>> {
  const { tab, signal } = job;
  const { trusted } = job.driver.input;
  const warnings: string[] = [];
  // With `noopener` the page gets no window though one has opened, and the browser takes a moment to tell.
  await tab.until(() => tab.navigation.since(since).opened.length >= popUps.length, EVENT_LAG_MS);
  const byPage = tab.navigation.since(since).opened;
  const [blocked] = popUps.slice(byPage.length);
  // A real click would have allowed one pop-up.
  const standsIn = blocked?.startsWith('http') && !trusted && byPage.length + openings.length === 0;
  if (blocked !== undefined) warnings.push(standsIn ? OPENED_INSTEAD : trusted ? BLOCKED : BLOCKED_FOR_SCRIPT);
  const tabs = await Promise.allSettled([
    ...[...openings, ...(blocked && standsIn ? [{ url: blocked }] : [])].map((one) => openBehind(one, job)),
    ...byPage.map((id) => onceLoaded(tabOf(id), signal)),
  ]);
  const opened = tabs.flatMap((one) => {
    if (one.status === 'fulfilled') return one.value ?? [];
    warnings.push(`The action asked for a new tab, which did not load. ${failureOf(one.reason).message}`);
    return [];
  });
  return { opened, warnings };
}
