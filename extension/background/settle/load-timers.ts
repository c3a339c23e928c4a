// Gets main-world/load-timers.ts into a page that a session loads, so that the look that follows need not wait.
import browser from 'webextension-polyfill';
import { ignoring, timed } from '../../../protocol/rpc/debug-log.ts';
import { within } from '../../../protocol/rpc/waiting.ts';
import type { Job } from '../job/job.ts';
import { EVENT_LAG_MS } from '../tab/navigation.ts';
import type { Tab } from '../tab/tab.ts';

const PREFIX = 'early-';

/** Registrations last until the browser closes, also when the background script is stopped in between. */
export async function dropLeftoverScripts(): Promise<void> {
  const all = await browser.scripting.getRegisteredContentScripts();
  const ids = all.map(({ id }) => id).filter((id) => id.startsWith(PREFIX));
  if (ids.length) await browser.scripting.unregisterContentScripts({ ids });
}

/** Browsers choose the pages by their address alone, so another tab that loads a page of this host meanwhile gets it too. */
function runAtPageStart(url: string, until: AbortSignal): void {
  const { protocol = '', hostname } = URL.parse(url) ?? {};
  if (!/^https?:$/.test(protocol)) return;
  const id = `${PREFIX}${crypto.randomUUID()}`;
  const matches = [`${protocol}//${hostname}/*`];
  const registering = browser.scripting.registerContentScripts([
    { id, js: ['/load-timers.js'], matches, world: 'MAIN', runAt: 'document_start', persistAcrossSessions: false },
  ]);
  timed('registered the hooks for load timers', registering).catch(ignoring('the page goes without them'));
  until.addEventListener('abort', () =>
    registering
      .then(() => browser.scripting.unregisterContentScripts({ ids: [id] }))
      .catch(ignoring('the script was never registered')),
  );
}

/** The content script keeps what the hooks have learnt for a later look, so that they need not outlive the call. */
async function takeOverTimers(job: Job): Promise<void> {
  if (job.tab.dialog || !job.tab.navigation.since(job.began).committed?.startsWith('http')) return;
  const asking = job.currentDocument().then((top) => top.call('askForLoadTimers', null));
  // A page that is busy must not hold up the call that has loaded it.
  await within(EVENT_LAG_MS, asking).catch(ignoring('the hooks go by themselves'));
}

/**
 * Runs a call that loads a page: at this address, or wherever this tab sets off for. A script that comes too late does
 * no harm, so none is waited for. A call that does not look ends with `takeOverTimers`.
 */
export async function withLoadTimers<T>(
  next: string | Tab,
  work: (end: typeof takeOverTimers) => Promise<T>,
): Promise<T> {
  const [call, setOff] = [new AbortController(), new AbortController()];
  if (typeof next === 'string') runAtPageStart(next, call.signal);
  else {
    next.listen(
      (event) => {
        if (event.kind !== 'start' || event.frameId || !event.url.startsWith('http')) return;
        setOff.abort();
        runAtPageStart(event.url, call.signal);
      },
      AbortSignal.any([call.signal, setOff.signal]),
    );
  }
  return work(takeOverTimers).finally(() => call.abort());
}
