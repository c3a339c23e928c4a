// Opening a tab, taking it to another page and closing it, each with a true answer when something else comes of it.

import browser from 'webextension-polyfill';
import type { FollowUp } from '../../../protocol/calls/changes.ts';
import { dialogOpenError } from '../../../protocol/calls/dialog-words.ts';
import type { Destination, Loaded } from '../../../protocol/calls/tabs.ts';
import type { Scope } from '../../../protocol/model/policy.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { withDeadline } from '../../../protocol/rpc/waiting.ts';
import { PAGE_ANSWER_MS, unresponsive, WHOLE_PAGE_MS } from '../../messages/page-calls.ts';
import { putUsersTabBack } from '../access/front-tab.ts';
import { untilGrouped } from '../access/tab-groups.ts';
import { driver } from '../current-driver.ts';
import { Job } from '../job/job.ts';
import { followUp } from '../read/follow-up.ts';
import { withLoadTimers } from '../settle/load-timers.ts';
import { ASKS_FOR_PASSWORD, LoadError, waitsForUser } from '../tab/load-errors.ts';
import { openTabs } from '../tab/tabs.ts';
import { infoOf } from '../tab-info.ts';
import { type PageLoad, waitForLoad } from './loading.ts';
import { openSessionTab } from './open-tab.ts';

/** The page's own, in the function below that runs there. */
declare const history: { length: number; go: (delta: number) => void };

function loadedOf({ browserTab, navigation, ...load }: PageLoad): Loaded {
  const info = infoOf(browserTab);
  const unmoved = !navigation.arrivedAt && (load.download !== undefined || info.dialog?.type === 'beforeunload');
  return { ...info, ...load, unmoved };
}

const discard = (id: number): Promise<unknown> => browser.tabs.remove(id).catch(ignoring('the tab has closed already'));

async function afterPrompt({ tab, browserTab }: Job, error: unknown): Promise<void> {
  if (error instanceof LoadError && error.failure.error === ASKS_FOR_PASSWORD) await putUsersTabBack(tab, browserTab);
}

/** Keeps a new tab that waits for the user, unless one from an earlier try still does. Gives the one that stays. */
async function leaveForUser(job: Job, url: string, error: LoadError): Promise<number> {
  await afterPrompt(job, error);
  const { origin } = new URL(url);
  const earlier = openTabs().find(
    ({ leftForUser, navigation }) => leftForUser === origin && navigation.latest.failure?.error === error.failure.error,
  );
  if (earlier) await discard(job.tab.id);
  else job.tab.leftForUser = origin;
  return (earlier ?? job.tab).id;
}

type OpenRequest = Omit<Scope, 'tab'> & FollowUp & { url: string; background: boolean };

export function openTab(request: OpenRequest, signal: AbortSignal): Promise<Loaded> {
  const { url, background, policy, emulation, look } = request;
  const began = Date.now();
  const active = !background;
  const startsBlank = driver.startsBlank({ active, emulation, policy });

  async function load(job: Job): Promise<PageLoad> {
    await job.restoreEmulation();
    if (!startsBlank) return waitForLoad(job.tab, began, signal);
    return job.driver.loadFirstPage(async () => {
      await browser.tabs.update(job.tab.id, { url });
      return waitForLoad(job.tab, began, signal);
    });
  }

  return withLoadTimers(url, async (takeOverTimers) => {
    const opened = await openSessionTab({ url: startsBlank ? 'about:blank' : url, active }, policy, url);
    const job = new Job({ tab: opened.id, policy, emulation }, opened, signal);
    try {
      const loaded = await job.tab.queue.runExclusive(() =>
        job.run(async () => {
          const arrived = loadedOf(await load(job));
          if (arrived.unmoved) return arrived;
          if (!look) await takeOverTimers(job);
          return { ...arrived, ...(await followUp(job, request)) };
        }),
      );
      await (loaded.unmoved ? discard(opened.id) : untilGrouped());
      return loaded;
    } catch (error) {
      if (error instanceof LoadError && waitsForUser(error.failure.error))
        throw new LoadError(error.failure, await leaveForUser(job, url, error));
      // The caller never learns the id, so nobody else would close it.
      void discard(opened.id);
      throw error;
    }
  });
}

async function travel(id: number, step: 'back' | 'forward' | 'reload', signal: AbortSignal): Promise<void> {
  if (step === 'reload') return browser.tabs.reload(id);
  const nowhere = new TabshotError('NAVIGATION_FAILED', `The tab has no page to go ${step} to.`);
  // Chrome's own back button skips pages that the user never touched, which is every page of an agent's.
  const asking = browser.scripting
    .executeScript({
      target: { tabId: id },
      injectImmediately: true,
      args: [step === 'back' ? -1 : 1, Date.now() + PAGE_ANSWER_MS],
      // The step comes after this script has answered, as a page that asks whether to leave would hold the answer up.
      func: (delta: number, expires: number): boolean => {
        // A page that was stuck must not take the step when it wakes.
        if (Date.now() > expires) return false;
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => history.go(delta);
        port2.postMessage(null);
        return history.length > 1;
      },
    })
    // No script runs in an error page or one of the browser's own, so there the browser is asked.
    .catch(() => []);
  const [asked] = await withDeadline({ ms: PAGE_ANSWER_MS, late: unresponsive, signal }, () => asking);
  if (asked?.result === false) throw nowhere;
  if (asked) return;
  await (step === 'back' ? browser.tabs.goBack(id) : browser.tabs.goForward(id)).catch(() => Promise.reject(nowhere));
}

/** A page can cancel the navigation away from it by starting one of its own. */
function refuseSuperseded({ browserTab, navigation }: PageLoad, from: string | undefined, url: string): void {
  const { askedFor, askedByPage, committed } = navigation;
  const wanted = new URL(url).href;
  if (committed === undefined || askedFor === wanted || committed === wanted) return;
  // A page from a service worker is reloaded with no request.
  const reloaded = askedFor === from && browserTab.url === from;
  if (!reloaded && !askedByPage) return;
  const cause = reloaded ? 'reloaded itself' : 'went to another address by itself';
  throw new TabshotError('NAVIGATION_FAILED', `The page ${cause}, which cancelled the navigation. Try again.`);
}

export async function navigate(job: Job, to: Destination, wanted: FollowUp): Promise<Loaded> {
  const { tab, browserTab: from, signal } = job;
  job.refuseDialog();
  await job.restoreEmulation();
  await job.driver.beforeLeaving('navigates');
  return withLoadTimers('url' in to ? to.url : tab, async (takeOverTimers) => {
    const began = Date.now();
    const loading = tab.work.during('effects', async () => {
      await ('url' in to ? browser.tabs.update(tab.id, { url: to.url }) : travel(tab.id, to.history, signal));
      return waitForLoad(tab, began, signal, driver.isUnloaded(from));
    });
    const load = await loading.catch((error) => afterPrompt(job, error).then(() => Promise.reject(error)));
    if ('url' in to) refuseSuperseded(load, from.url, to.url);
    if (tab.dialog?.type === 'beforeunload') await putUsersTabBack(tab, from);
    const loaded = loadedOf(load);
    if (!wanted.look) await takeOverTimers(job);
    return { ...loaded, ...(await followUp(job, wanted)) };
  });
}

/** Closing is the way out of any dialog but the one that asks whether to leave: that one guards unsaved work. */
export async function closeTab(job: Job): Promise<void> {
  const { tab, browserTab, policy, driver, signal } = job;
  if (tab.dialog?.type === 'beforeunload') job.refuseDialog();
  if (!tab.dialog && policy.session) await driver.beforeLeaving('closes');
  const asked = Promise.withResolvers<TabshotError>();
  tab.listen((event) => {
    if (event.kind === 'dialog' && event.dialog.type === 'beforeunload')
      asked.resolve(dialogOpenError(event.dialog, policy));
  }, job.ended);
  const late = (): TabshotError =>
    new TabshotError('PAGE_UNRESPONSIVE', 'The tab did not close. It may be asking the user whether to leave.');
  const refusal = await withDeadline({ ms: WHOLE_PAGE_MS, late, signal }, () =>
    Promise.race([driver.closeTab(), asked.promise]),
  );
  if (!refusal) return;
  await putUsersTabBack(tab, browserTab);
  throw refusal;
}
