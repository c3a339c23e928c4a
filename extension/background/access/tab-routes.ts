import browser from 'webextension-polyfill';
import { tabCalls } from '../../../protocol/calls/tabs.ts';
import { routes } from '../../../protocol/rpc/contract.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { Routes } from '../../../protocol/rpc/peer.ts';
import { withDeadline } from '../../../protocol/rpc/waiting.ts';
import { driver } from '../current-driver.ts';
import type { OpenedTab } from '../driver/driver.ts';
import { stops } from '../tabs/driven-tabs.ts';
import { loadPage } from '../tabs/loading.ts';
import { frontTab, fullInfoOf, getTab, infoOf, queryTabs } from '../tabs/tabs.ts';
import { openSizedTab } from './open-tab.ts';
import { untilGrouped } from './tab-groups.ts';

/** The page's own, in the function below that runs there. */
declare const history: { length: number; go: (delta: number) => void };

const CLOSE_MS = 8000;

async function travel(id: number, step: 'back' | 'forward' | 'reload'): Promise<void> {
  if (step === 'reload') return browser.tabs.reload(id);
  const nowhere = new TabshotError('NAVIGATION_FAILED', `The tab has no page to go ${step} to.`);
  // Chrome's own back button skips pages that the user never touched, which is every page of an agent's.
  const [asked] = await browser.scripting
    .executeScript({
      target: { tabId: id },
      injectImmediately: true,
      args: [step === 'back' ? -1 : 1],
      func: (delta: number): boolean => {
        history.go(delta);
        return history.length > 1;
      },
    })
    // No script runs in an error page or one of the browser's own, so there the browser is asked.
    .catch(() => []);
  if (asked?.result === false) throw nowhere;
  if (asked) return;
  await (step === 'back' ? browser.tabs.goBack(id) : browser.tabs.goForward(id)).catch(() => Promise.reject(nowhere));
}

export const tabRoutes: Routes = routes(tabCalls, {
  listTabs: async () => Promise.all((await queryTabs({})).map(fullInfoOf)),
  frontTab: async () => (await frontTab())?.id ?? null,

  getTab: async ({ tab }) => fullInfoOf(await getTab(tab)),

  async openTab({ url, background, policy, emulation }, { signal }) {
    let id: number | undefined;
    let afterLoad: OpenedTab['afterLoad'];
    const begin = async (): Promise<number> => {
      ({ id, afterLoad } = await openSizedTab({ url, active: !background, emulation }, policy));
      return id;
    };
    try {
      const { tab, complete, status } = await loadPage(begin, signal).finally(() => afterLoad?.());
      await untilGrouped();
      return { ...infoOf(tab), complete, status };
    } catch (error) {
      // The caller never learns the id, so nobody else would close it.
      if (id !== undefined) void browser.tabs.remove(id).catch(ignoring('the tab has closed already'));
      throw error;
    }
  },

  async closeTab({ tab }, { signal }) {
    await getTab(tab);
    const late = (): TabshotError =>
      new TabshotError('PAGE_UNRESPONSIVE', 'The tab did not close. It may be asking the user whether to leave.');
    await withDeadline({ ms: CLOSE_MS, late, signal }, () => browser.tabs.remove(tab));
  },

  async navigate({ tab: id, to, emulation }, { signal }) {
    stops.delete(id);
    const before = await getTab(id);
    const unloaded = driver.isUnloaded(before);
    if (emulation) await driver.emulator?.restore(id, emulation);
    const { tab, askedFor, ...load } = await loadPage(
      async () => {
        await ('url' in to ? browser.tabs.update(id, { url: to.url }) : travel(id, to.history));
        return id;
      },
      signal,
      unloaded,
    );
    if ('url' in to && askedFor === before.url && tab.url === before.url && new URL(to.url).href !== before.url) {
      throw new TabshotError(
        'NAVIGATION_FAILED',
        'The page reloaded itself, which cancelled the navigation. Try again.',
      );
    }
    return { ...infoOf(tab), ...load };
  },
});
