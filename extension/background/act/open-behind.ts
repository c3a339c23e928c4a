import browser from 'webextension-polyfill';
import type { Acted } from '../../../protocol/calls/act.ts';
import { refuseSites } from '../../../protocol/model/sites.ts';
import { within } from '../../../protocol/rpc/waiting.ts';
import type { Opening } from '../../content/input/new-tabs.ts';
import { loadPage } from '../tabs/loading.ts';
import { pageChanged } from '../tabs/page-connection.ts';
import { withTab } from '../tabs/tab-connection.ts';
import { getTab, infoOf, type Tab, tabGone } from '../tabs/tabs.ts';

/** After this the tab is named as it is, and goes on loading. */
const LOAD_MS = 5000;

/** Opens the tab that a link or form asked for, beside its opener and behind the user's. */
export async function openBehind(
  { url, post }: Opening,
  opener: Tab,
  { blockedHosts, signal }: { blockedHosts: string[]; signal: AbortSignal },
): Promise<Acted['opened'][number]> {
  refuseSites([url, post?.action ?? url], blockedHosts);
  let id = -1;
  const loaded = loadPage(async () => {
    // In Firefox the opener also gives the tab its container, and so its logins.
    const container = import.meta.env.FIREFOX && opener.cookieStoreId !== 'firefox-default';
    const place = { windowId: opener.windowId, index: opener.index + 1, ...(container && { openerTabId: opener.id }) };
    id = (await browser.tabs.create({ url, active: false, ...place })).id ?? id;
    if (id < 0) throw tabGone(id);
    return id;
  }, signal);
  if (post) {
    await loaded;
    const send = (): Promise<number> =>
      withTab(id, signal, async (current) => {
        // The form's fields must not go into a page of another site that a redirect led to.
        if (URL.parse(current.tab.url ?? '')?.origin !== new URL(url).origin) throw pageChanged();
        await (await current.link()).call('post', post);
        return id;
      });
    await within(LOAD_MS, loadPage(send, signal));
  } else await within(LOAD_MS, loaded);
  return infoOf(await getTab(id));
}
