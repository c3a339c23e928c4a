// Keeps the user's own tab and window in front. Browsers bring forward a tab that a page opens on an agent's click, and
// one that asks whether to leave. Firefox also does so for a tab that asks for a password.

import browser, { type Windows } from 'webextension-polyfill';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { USER_GESTURE_MS } from '../tab/agent-work.ts';
import { type BrowserTab, browserTabIfOpen, queryTabs } from '../tab/browser-tab.ts';
import { EVENT_LAG_MS } from '../tab/navigation.ts';
import type { Tab } from '../tab/tab.ts';
import { tabOf } from '../tab/tabs.ts';

/** If one of `ours` is in front in the window, shows the tab that was before them. Says whether there is such a tab. */
async function showUsersTab(windowId: number, ours: number[]): Promise<boolean> {
  const tabs = await queryTabs({ windowId });
  const others = tabs.map(({ id }) => tabOf(id)).filter(({ id, shownAt }) => shownAt > 0 && !ours.includes(id));
  const [users] = others.sort((a, b) => b.shownAt - a.shownAt);
  if (users && tabs.some(({ id, active }) => active && ours.includes(id)))
    await browser.tabs.update(users.id, { active: true });
  return users !== undefined;
}

/** Puts the user's tab back, if a prompt has brought `tab` to the front. `before` is as it was before the call. */
export async function putUsersTabBack(tab: Tab, before: Pick<BrowserTab, 'windowId' | 'active'>): Promise<void> {
  if (before.active) return;
  const isInFront = async (): Promise<boolean> => (await browserTabIfOpen(tab.id))?.active === true;
  if (await tab.until(isInFront, EVENT_LAG_MS))
    await showUsersTab(before.windowId, [tab.id]).catch(ignoring('that tab has closed'));
}

/** `usersWindow` is the window that the user had last, as it was before the action. */
async function putBehind(id: number, opened: number[], usersWindow: Windows.Window): Promise<void> {
  const { windowId = -1 } = await browser.tabs.get(id);
  await showUsersTab(windowId, opened);
  // The tab may have brought its window forward, or have come in a new one.
  if (usersWindow.focused && usersWindow.id === windowId) return;
  if (!(await browser.windows.get(windowId)).focused) return;
  if (usersWindow.focused) await browser.windows.update(usersWindow.id ?? -1, { focused: true });
  else await browser.windows.update(windowId, { focused: false });
}

/** Call it before an action is sent. It watches past `ended` for as long as the page may open a tab. */
export async function keepUserInFront(opener: Tab, { active }: BrowserTab, ended: AbortSignal): Promise<void> {
  const usersWindow = await browser.windows.getLastFocused();
  const opened: number[] = [];
  opener.popUpWatch?.abort();
  const watch = new AbortController();
  opener.popUpWatch = watch;
  // In the tab in front, a later pop-up may be from the user's own click.
  ended.addEventListener('abort', () => setTimeout(() => watch.abort(), active ? 0 : USER_GESTURE_MS));
  opener.listen((event) => {
    if (event.kind !== 'opened') return;
    opened.push(event.openedTab);
    const check = (): void =>
      void putBehind(event.openedTab, opened, usersWindow).catch(ignoring('one of the tabs has closed'));
    // Later, it is the user's choice if the new tab comes to the front.
    const opening = AbortSignal.timeout(2 * EVENT_LAG_MS);
    tabOf(event.openedTab).listen(({ kind }) => kind === 'shown' && check(), opening);
    browser.windows.onFocusChanged.addListener(check);
    opening.addEventListener('abort', () => browser.windows.onFocusChanged.removeListener(check));
    check();
  }, watch.signal);
}
