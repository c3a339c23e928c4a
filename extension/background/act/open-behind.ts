import type { Acted } from '../../../protocol/calls/act.ts';
import { refuseSites } from '../../../protocol/model/sites.ts';
import { within } from '../../../protocol/rpc/waiting.ts';
import type { Opening } from '../../messages/input-calls.ts';
import { pageChanged } from '../../messages/page-calls.ts';
import { openSessionTab } from '../access/open-tab.ts';
import { driver } from '../current-driver.ts';
import { loadPage } from '../tabs/loading.ts';
import { type TabConnection, withTab } from '../tabs/tab-connection.ts';
import { getTab, infoOf } from '../tabs/tabs.ts';

/** After this the tab is named as it is, and goes on loading. */
const LOAD_MS = 5000;

/** Opens the tab that a link or form asked for, beside its opener and behind the user's. */
export async function openBehind(
  { url, post }: Opening,
  { tab: opener, policy, signal }: TabConnection,
): Promise<Acted['opened'][number]> {
  refuseSites([url, post?.action ?? url], policy.blockedHosts);
  let id = -1;
  const loaded = loadPage(async () => {
    const place = { windowId: opener.windowId, index: opener.index + 1, ...driver.sameLogins(opener) };
    id = await openSessionTab({ url, active: false, ...place }, policy);
    return id;
  }, signal);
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
  } else await within(LOAD_MS, loaded);
  return infoOf(await getTab(id));
}
