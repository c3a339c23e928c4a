import browser from 'webextension-polyfill';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { sleep } from '../../../protocol/rpc/waiting.ts';
import { getTab, type Tab } from './tabs.ts';

const ARRIVE_MS = 30_000;
/** How long a page that shows may keep loading before it is handed over as it is. */
const LINGER_MS = 10_000;
/** A navigation that was dropped, as for a download, is given this long to be replaced by another. */
const REPLACED_MS = 1000;
/** Browsers say nothing when there is no history to go to. */
const UNMOVED_MS = 5000;
const POLL_MS = 20;

interface Step {
  tabId: number;
  frameId: number;
  url: string;
  error?: string;
}

interface Progress {
  arrivedAt?: number;
  failure?: { error: string; at: number };
}

/** ERR_ABORTED in Chrome; NS_BINDING_ABORTED, as a number, in Firefox. */
const isDropped = (error: string): boolean => /ABORTED|2152398850/.test(error);

function failed(error: string): TabshotError {
  const cause = isDropped(error) ? 'it is a download, or the load was stopped' : error;
  return new TabshotError(
    'NAVIGATION_FAILED',
    `The page could not be loaded (${cause}). Check the URL and the server.`,
  );
}

/** Starts a navigation with `begin`, which gives the tab's id, and waits for the page. */
export async function loadPage(
  begin: () => Promise<number>,
  signal: AbortSignal,
  unloaded = false,
): Promise<{ tab: Tab; complete: boolean }> {
  // Events can come before `begin` has told which tab is ours.
  const tabs = new Map<number, Progress>();
  const onArrival = ({ tabId, frameId, url }: Step): void => {
    if (frameId !== 0 || url === 'about:blank' || isFinal(tabs.get(tabId))) return;
    tabs.set(tabId, { arrivedAt: Date.now() });
  };
  const onError = ({ tabId, frameId, url, error = 'no cause given' }: Step): void => {
    if (frameId !== 0 || url === 'about:blank' || isFinal(tabs.get(tabId))) return;
    tabs.set(tabId, { ...tabs.get(tabId), failure: { error, at: Date.now() } });
  };
  const isFinal = (progress?: Progress): boolean =>
    progress?.failure !== undefined && !isDropped(progress.failure.error);
  const { onCommitted, onCompleted, onReferenceFragmentUpdated, onHistoryStateUpdated, onErrorOccurred } =
    browser.webNavigation;
  // Firefox commits an empty stand-in first when it brings back a discarded tab.
  const arrivals = unloaded ? [onCompleted] : [onCommitted, onReferenceFragmentUpdated, onHistoryStateUpdated];
  for (const event of arrivals) event.addListener(onArrival);
  onErrorOccurred.addListener(onError);

  try {
    const began = Date.now();
    const id = await begin();
    for (let blank = false; ; await sleep(POLL_MS, signal)) {
      const tab = await getTab(id);
      // A busy Firefox can drop the events of a new tab.
      blank ||= !unloaded && tab.url === 'about:blank';
      if (blank && !tabs.has(id) && /^http/.test(tab.url ?? '')) tabs.set(id, { arrivedAt: Date.now() });
      const progress = tabs.get(id);
      const { arrivedAt, failure } = progress ?? {};
      const complete = tab.status === 'complete';
      if (failure && isFinal(progress)) throw failed(failure.error);
      if (arrivedAt && (complete || Date.now() - began > LINGER_MS)) return { tab, complete };
      if (failure && complete && Date.now() - failure.at > REPLACED_MS) throw failed(failure.error);
      if (!progress && complete && Date.now() - began > UNMOVED_MS) {
        throw new TabshotError(
          'NAVIGATION_FAILED',
          'The tab did not move. Its history has no page there, or it is asking the user whether to leave.',
        );
      }
      if (Date.now() - began > ARRIVE_MS) {
        throw new TabshotError('TIMEOUT', `No page arrived in ${ARRIVE_MS / 1000} s. Check that the server answers.`);
      }
    }
  } finally {
    for (const event of arrivals) event.removeListener(onArrival);
    onErrorOccurred.removeListener(onError);
  }
}
