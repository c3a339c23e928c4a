import browser from 'webextension-polyfill';
import type { Acted } from '../../../protocol/calls/act.ts';
import { refuseSites } from '../../../protocol/model/sites.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { failureOf } from '../../../protocol/rpc/errors.ts';
import { sleep, within } from '../../../protocol/rpc/waiting.ts';
import type { Opening } from '../../messages/input-calls.ts';
import { pageChanged } from '../../messages/page-calls.ts';
import { openSessionTab } from '../access/open-tab.ts';
import { driver } from '../current-driver.ts';
import { stops } from '../navigation/stops.ts';
import { loadPage } from '../tabs/loading.ts';
import { type TabConnection, withTab } from '../tabs/tab-connection.ts';
import { getTab, infoOf } from '../tabs/tabs.ts';

/** After this the tab is named as it is, and goes on loading. */
const LOAD_MS = 5000;
const OPENED_LAG_MS = 300;
const POLL_MS = 25;

const BLOCKED = 'The page tried to open a pop-up, and the browser blocked it.';
const NO_GESTURE = "as input from a script is no user's gesture";
const BLOCKED_FOR_SCRIPT = `The page tried to open a pop-up, and the browser blocked it, ${NO_GESTURE}. The user can allow pop-ups for this site.`;
const OPENED_INSTEAD = `The browser blocked the page's pop-up, ${NO_GESTURE}. Its address was opened in a new tab instead, which the page cannot talk to. For that, the user must allow pop-ups for this site.`;

/** Opens the tab that a link or form asked for, beside its opener and behind the user's. */
async function openBehind(
  { url, post }: Opening,
  { tab: opener, policy, signal }: TabConnection,
): Promise<Acted['opened'][number]> {
  refuseSites([url, post?.action ?? url], policy.blockedHosts);
  let id = -1;
  const loaded = loadPage(async () => {
    const place = { windowId: opener.windowId, index: opener.index + 1, ...driver.sameLogins(opener) };
    id = await openSessionTab({ url, active: false, ...place }, policy);
    return id;
  }, signal).catch(async (error) => {
    if (stops.has(id)) await browser.tabs.remove(id);
    throw error;
  });
  if (post) {
    await loaded;
    const send = (): Promise<number> =>
      withTab({ tab: id, policy }, signal, async (current) => {
        // The form's fields must not go into a page of another site that a redirect led to.
        if (URL.parse(current.tab.url ?? '')?.origin !== new URL(url).origin) throw pageChanged();
        await (await current.link()).call('post', post);
        return id;
      });
    await within(LOAD_MS, loadPage(send, signal));
  } else {
    const load = await within(LOAD_MS, loaded);
    // The tab of a download may have closed.
    if (load) return infoOf(load.tab);
  }
  return infoOf(await getTab(id));
}

/** Undefined for a pop-up that has closed itself again. */
async function onceLoaded(id: number, signal: AbortSignal): Promise<Acted['opened'][number] | undefined> {
  for (const deadline = Date.now() + LOAD_MS; ; await sleep(POLL_MS, signal)) {
    const tab = await getTab(id).catch(ignoring('the pop-up has closed'));
    const info = tab && infoOf(tab);
    if (!tab || tab.status === 'complete' || stops.has(id) || Date.now() > deadline) return info;
  }
}

export interface AskedTabs {
  /** What links and forms were kept from opening. */
  openings: Opening[];
  /** The addresses of the `window.open` calls that gave the page no window. */
  popUps: string[];
  /** The tabs that the browser has opened for the page. It grows as they come. */
  byPage: number[];
}

/** The tabs that an action has led to, for its answer. */
export async function newTabsOf(
  connection: TabConnection,
  { openings, popUps, byPage }: AskedTabs,
): Promise<Pick<Acted, 'opened' | 'warnings'>> {
  const { signal, input } = connection;
  const warnings: string[] = [];
  // With `noopener` the page gets no window though one has opened, and the browser takes a moment to tell.
  for (let waited = 0; popUps.length > byPage.length && waited < OPENED_LAG_MS; waited += POLL_MS) await sleep(POLL_MS);
  const [blocked] = popUps.slice(byPage.length);
  // A real click would have allowed one pop-up.
  const standsIn = blocked?.startsWith('http') && !input.trusted && byPage.length + openings.length === 0;
  if (blocked !== undefined) warnings.push(standsIn ? OPENED_INSTEAD : input.trusted ? BLOCKED : BLOCKED_FOR_SCRIPT);
  const tabs = await Promise.allSettled([
    ...[...openings, ...(blocked && standsIn ? [{ url: blocked }] : [])].map((one) => openBehind(one, connection)),
    ...byPage.map((id) => onceLoaded(id, signal)),
  ]);
  const opened = tabs.flatMap((tab) => {
    if (tab.status === 'fulfilled') return tab.value ?? [];
    warnings.push(`The action asked for a new tab, which did not load. ${failureOf(tab.reason).message}`);
    return [];
  });
  return { opened, warnings };
}
