// The questions about sites that wait for the user, and the one window that shows the first of them. It is the
// extension's own page and not open to the web, and to agents its tab does not exist (tab/browser-tab.ts), so only the user
// can answer. It never takes the keyboard: the badge and the popup lead to it.

import { Mutex } from 'async-mutex';
import browser, { type Tabs, type Windows } from 'webextension-polyfill';
import type { Question, SiteAnswer } from '../../../protocol/calls/control.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { unlessAborted } from '../../../protocol/rpc/waiting.ts';
import { ASK_PAGE, type WaitingQuestion } from '../../messages/ui-calls.ts';
import { driver } from '../current-driver.ts';
import { onTabEvent } from '../tab/tabs.ts';

const SIZE = { width: 440, height: 420 };

const waiting = new Map<WaitingQuestion, (answer: SiteAnswer) => void>();
/** Lets one caller at a time open or close the page. */
const pageChanges = new Mutex();
let pageTab: number | undefined;

/** Called when a question comes or goes. */
export const questionWatchers = new Set<() => void>();

export const waitingQuestions = (): WaitingQuestion[] => [...waiting.keys()];

export function answerQuestion(id: string, answer: SiteAnswer): void {
  for (const [question, resolve] of waiting) if (question.id === id) resolve(answer);
}

const isAskPage = (url: string): boolean => url.startsWith(browser.runtime.getURL(ASK_PAGE));

async function openWindow(url: string, over: Partial<Windows.Window> = {}): Promise<Tabs.Tab | undefined> {
  const { left = 0, top = 0, width = 0 } = over;
  const corner = { left: left + Math.max(0, width - SIZE.width), top: top + 60 };
  const wanted = { url, type: 'popup', focused: false, ...SIZE } as const;
  // Chrome refuses a place that is mostly off the screen.
  const { id = -1, tabs } = await browser.windows
    .create({ ...wanted, ...corner })
    .catch(() => browser.windows.create(wanted));
  // Chrome's --window-size overrides the size of every new window.
  await browser.windows.update(id, SIZE).catch(ignoring('the user has closed it already'));
  return tabs?.[0];
}

async function openPage(): Promise<number | undefined> {
  const url = browser.runtime.getURL(ASK_PAGE);
  const usersWindow = await browser.windows.getLastFocused().catch(ignoring('there is no window'));
  // Firefox gives the keyboard to every new window. Chrome's would open unseen, under the one that has the keyboard.
  const tabBehind =
    driver.opensUnfocusedWindows && !usersWindow?.focused
      ? undefined
      : await browser.tabs.create({ url, active: false }).catch(ignoring('there is no window for a tab'));
  const { id, windowId = -1 } = tabBehind ?? (await openWindow(url, usersWindow)) ?? {};
  await browser.windows.update(windowId, { drawAttention: true }).catch(ignoring('the user has closed it already'));
  return id;
}

/** Has the page open for just as long as a question waits. */
function followQuestions(): Promise<void> {
  for (const watcher of questionWatchers) watcher();
  return pageChanges.runExclusive(async () => {
    if (waiting.size > 0) pageTab ??= await openPage();
    else if (pageTab !== undefined) {
      const closing = pageTab;
      pageTab = undefined;
      await browser.tabs.remove(closing).catch(ignoring('the user has closed it'));
    }
  });
}

export async function askUser(asked: Question, signal: AbortSignal): Promise<SiteAnswer> {
  const question = { ...asked, id: crypto.randomUUID() };
  const { promise: answered, resolve } = Promise.withResolvers<SiteAnswer>();
  // Closing the page, or going elsewhere in its tab, answers the question that it showed.
  const asking = new AbortController();
  onTabEvent((tab, event) => {
    const url = event.kind === 'updated' ? event.change?.url : undefined;
    const isGone = event.kind === 'closed' || (url && url !== 'about:blank' && !isAskPage(url));
    if (!isGone || tab.id !== pageTab || waitingQuestions()[0] !== question) return;
    pageTab = undefined;
    resolve('not-now');
  }, asking.signal);
  waiting.set(question, resolve);
  try {
    await unlessAborted(followQuestions(), signal);
    return await unlessAborted(answered, signal);
  } finally {
    waiting.delete(question);
    asking.abort();
    followQuestions().catch(ignoring('the popup can open the page again'));
  }
}

export async function showQuestion(): Promise<void> {
  await followQuestions();
  if (pageTab === undefined) return;
  // A page that has just loaded ignores presses, such as the second half of a double click in the popup above it.
  await browser.tabs.reload(pageTab);
  const { windowId = -1 } = await browser.tabs.update(pageTab, { active: true });
  await browser.windows.update(windowId, { focused: true });
}

/** Closes the pages that an earlier background script or a restored browser has left, as nobody waits for them. */
export function closeStaleQuestions(): Promise<void> {
  return pageChanges.runExclusive(async () => {
    for (const { id, url = '' } of await browser.tabs.query({}))
      if (isAskPage(url) && id !== undefined && id !== pageTab) await browser.tabs.remove(id);
  });
}
