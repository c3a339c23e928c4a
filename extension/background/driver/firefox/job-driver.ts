// Firefox draws any tab on request, at any scale. It has no debugger to hold: hooks in the page stand in for one.
import browser from 'webextension-polyfill';
import { ignoring } from '../../../../protocol/rpc/debug-log.ts';
import { messageOf, TabshotError } from '../../../../protocol/rpc/errors.ts';
import { unlessAborted, withDeadline, within } from '../../../../protocol/rpc/waiting.ts';
import { noSiteAccess, pageChanged, unresponsive, WHOLE_PAGE_MS } from '../../../messages/page-calls.ts';
import type { ScriptOutcome } from '../../../messages/page-events/run-script.ts';
import { PAGE_CLOCK_SLACK_MS } from '../../tab/agent-work.ts';
import { reportDialog } from '../../tab/dialogs.ts';
import type { DrivenJob, JobDriver } from '../../tab/driver.ts';
import { scriptInput } from '../script-input.ts';
import { readHookedConsole } from './console.ts';
import type { FirefoxTabDriver } from './tab-driver.ts';

/** A warmed tab renders for two seconds, and warming it meanwhile adds nothing. It then gets one frame a second. */
const REWARM_MS = 50;
const ASK_IF_STAYING_MS = 150;

/**
 * A page goes on running while Firefox asks whether to close it, so only the browser's answer tells when that question
 * has ended. Firefox answers alike whether the tab has closed or stayed.
 */
async function closeTab({ tab, frames }: FirefoxTabDriver): Promise<void> {
  const since = Date.now() - PAGE_CLOCK_SLACK_MS;
  const removing = browser.tabs.remove(tab.id).then(() => true);
  while (!(await within(ASK_IF_STAYING_MS, removing))) {
    const asking = [...frames].map(({ call }) => call('askedToStay', since).catch(ignoring('it has closed')));
    if (!(await within(ASK_IF_STAYING_MS, Promise.all(asking)))?.includes(true)) continue;
    await removing.finally(reportDialog(tab, { type: 'beforeunload', message: '', url: '' }));
  }
}

function runInPage(expression: string): unknown {
  try {
    // biome-ignore lint/security/noGlobalEval: Running an agent's script, with the user's yes, is what this is for.
    return globalThis.eval(expression);
  } catch (error) {
    const message = `${error}`;
    return (
      error instanceof SyntaxError ? { fault: 'threw', message } : { fault: 'forbidden' }
    ) satisfies ScriptOutcome;
  }
}

export function firefoxJobDriver(driver: FirefoxTabDriver, job: DrivenJob): JobDriver {
  const { id } = driver.tab;
  let zoom: Promise<number> | undefined;
  const readZoom = (): Promise<number> => (zoom ??= browser.tabs.getZoom(id));
  let warming: ReturnType<typeof setInterval> | undefined;
  let hasEnded = false;
  return {
    via: 'captureTab',
    input: scriptInput,
    async makeUsable() {
      // The zoom goes by the site, and the tab may be on another by now.
      zoom = undefined;
      if (!job.browserTab.discarded) return;
      throw new TabshotError(
        'TAB_DISCARDED',
        'The browser unloaded this tab to save memory. Load it again with page_navigate {history: "reload"}.',
      );
    },
    hold: () => driver.hook(job.policy),
    beforeLeaving: () => driver.hook(job.policy),
    loadFirstPage: (load) => load(),
    closeTab: () => closeTab(driver),
    prepare: async () => void (await readZoom()),
    canRender: async () => (await browser.windows.get(job.browserTab.windowId)).state !== 'minimized',
    async render() {
      if (warming !== undefined || hasEnded) return;
      warming = setInterval(() => browser.tabs.warmup(id).catch(ignoring('the tab has closed')), REWARM_MS);
      await browser.tabs.warmup(id);
    },
    async screenshot({ format, quality, density }, { dpr }) {
      if (!browser.tabs.captureTab) throw noSiteAccess();
      // Firefox multiplies the scale by the zoom. Its default is off too: the page's own ratio is rounded.
      const scale = (dpr * density) / (await readZoom());
      const dataUrl = await withDeadline({ ms: WHOLE_PAGE_MS, late: unresponsive, signal: job.pageSignal }, () =>
        browser.tabs.captureTab(id, { format, quality, scale }).catch((error) => {
          throw new TabshotError('PAGE_CHANGED', `Firefox could not draw the tab (${messageOf(error)}). Try again.`);
        }),
      );
      return dataUrl.slice(dataUrl.indexOf(',') + 1);
    },
    readConsole: (query) => readHookedConsole(driver, query),
    async evaluate(expression) {
      const running = browser.scripting.executeScript({
        target: { tabId: id },
        world: 'MAIN',
        injectImmediately: true,
        func: runInPage,
        args: [expression],
      });
      const [answer] = await unlessAborted(
        running.catch(() => Promise.reject(pageChanged())),
        job.pageSignal,
      );
      return answer?.result ?? Promise.reject(pageChanged());
    },
    awaitBodies: async () => {},
    whyNoBody:
      'Firefox gives none of what a service worker answers, nor of a request that left before the session came',
    async end() {
      hasEnded = true;
      clearInterval(warming);
    },
  };
}
