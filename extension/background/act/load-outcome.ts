// What an action's answer says of the load, the download and the dialog that it has led to.
import browser from 'webextension-polyfill';
import type { Acted } from '../../../protocol/calls/act.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { sleep } from '../../../protocol/rpc/waiting.ts';
import type { Tab } from '../driver/driver.ts';
import { dialogIn } from '../driver/open-dialogs.ts';
import { downloadOf } from '../navigation/downloads.ts';
import { ASKS_FOR_PASSWORD, whyNotLoaded } from '../navigation/load-errors.ts';
import { hasLeft, type NavigationTracker } from '../navigation/navigation-tracker.ts';
import { stops } from '../navigation/stops.ts';
import { putUsersTabBack } from '../tabs/front-tab.ts';

/** The browser can report a download this much later than the end of the load that became it. */
const DOWNLOAD_LAG_MS = 500;
const POLL_MS = 20;

const LEAVING = 'The action started to load another page, which has not come yet. Use page_wait.';

/** `tab` is as it was before the action, and `tracker` has followed it since. `newTabs` are those that it led to. */
export async function loadOutcome(
  tab: Tab,
  tracker: NavigationTracker,
  newTabs: Acted['opened'],
  signal: AbortSignal,
): Promise<Pick<Acted, 'navigated' | 'stopped' | 'opened' | 'dialog' | 'download' | 'warnings'>> {
  const own = tracker.of(tab.id);
  const states = [own, ...[...own.opened, ...newTabs.map((one) => one.tab)].map((id) => tracker.of(id))];
  const mayBeDownload = (): boolean =>
    states.some(
      ({ failure }) => failure?.dropped && failure.status === 200 && Date.now() - failure.at < DOWNLOAD_LAG_MS,
    );
  while (mayBeDownload()) await sleep(POLL_MS, signal);
  const download = await downloadOf(states.find((state) => state.download) ?? own, signal);
  const stopped = own.stopped || newTabs.some((one) => stops.has(one.tab));
  const opened: Acted['opened'] = [];
  for (const one of newTabs) {
    const { download: instead, arrivedAt } = tracker.of(one.tab);
    if (!stops.has(one.tab) && (!instead?.replacesLoad || arrivedAt)) opened.push(one);
    else await browser.tabs.remove(one.tab).catch(ignoring('the browser has closed the empty tab itself'));
  }
  const dialog = dialogIn(tab.id);
  const { pending, failure } = own;
  if (dialog?.type === 'beforeunload' || failure?.error === ASKS_FOR_PASSWORD) await putUsersTabBack(tab);
  const warnings = [];
  if (pending && !dialog) warnings.push(LEAVING);
  if (failure) warnings.push(`The action started a load that brought no page. ${whyNotLoaded(failure)}`);
  return { navigated: hasLeft(own, tab.url), stopped, opened, dialog, download, warnings };
}
