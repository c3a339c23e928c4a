// What an action's answer says of the load, the download and the dialog that it has led to.
import browser from 'webextension-polyfill';
import type { Acted } from '../../../protocol/calls/act.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { putUsersTabBack } from '../access/front-tab.ts';
import type { Job } from '../job/job.ts';
import type { BrowserTab } from '../tab/browser-tab.ts';
import { ASKS_FOR_PASSWORD, whyNotLoaded } from '../tab/load-errors.ts';
import { EVENT_LAG_MS, hasLeft } from '../tab/navigation.ts';
import type { Tab } from '../tab/tab.ts';
import { tabOf } from '../tab/tabs.ts';
import { downloadOf } from './downloads.ts';

const LEAVING = 'The action started to load another page, which has not come yet. Use page_wait.';

/** `before` is the tab as it was at `since`, before the action. `newTabs` are those that the action led to. */
export async function loadOutcome(
  { tab, signal }: Job,
  { since, before }: { since: number; before: BrowserTab },
  newTabs: Acted['opened'],
): Promise<Pick<Acted, 'navigated' | 'stopped' | 'opened' | 'dialog' | 'download' | 'warnings'>> {
  const stateOf = ({ navigation }: Tab) => navigation.since(since);
  const tabs = [tab, ...[...stateOf(tab).opened, ...newTabs.map((one) => one.tab)].map(tabOf)];
  // The browser can report a download later than the end of the load that became it.
  const mayBeDownload = (one: Tab): boolean => {
    const { failure } = stateOf(one);
    return failure?.dropped === true && failure.status === 200;
  };
  await tab.until(() => !tabs.some(mayBeDownload), EVENT_LAG_MS, signal);
  const download = await downloadOf(tabs.find((one) => stateOf(one).download) ?? tab, since, signal);
  const opened: Acted['opened'] = [];
  let stopped = false;
  for (const one of newTabs) {
    const { download: instead, arrivedAt, blocked } = stateOf(tabOf(one.tab));
    stopped ||= blocked !== undefined;
    if (!blocked && (!instead?.replacesLoad || arrivedAt)) opened.push(one);
    else await browser.tabs.remove(one.tab).catch(ignoring('the browser has closed the empty tab itself'));
  }
  const { dialog } = tab;
  const own = stateOf(tab);
  if (dialog?.type === 'beforeunload' || own.failure?.error === ASKS_FOR_PASSWORD) await putUsersTabBack(tab, before);
  const warnings = [];
  if (own.pending && !dialog) warnings.push(LEAVING);
  if (own.failure) warnings.push(`The action started a load that brought no page. ${whyNotLoaded(own.failure)}`);
  return { navigated: hasLeft(own, before.url), stopped: own.stopped || stopped, opened, dialog, download, warnings };
}
