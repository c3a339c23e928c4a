// Brings the browser's events, the watchers' messages and the host's calls to the recorded tabs.
import browser, { type Runtime } from 'webextension-polyfill';
import { routes } from '../../protocol/contract.ts';
import type { Routes } from '../../protocol/peer.ts';
import { isOnSite } from '../../protocol/sites.ts';
import { watchCalls } from '../../protocol/watch-calls.ts';
import { isOwnWork } from './own-work.ts';
import { postInFrame } from './posting.ts';
import { watcherMessage } from './sighting.ts';
import type { TabStory } from './tab-story.ts';
import type { Watch } from './watch.ts';

/** A page that changes its own URL changes its title a moment later. */
const RETITLE_MS = 300;

type Step = { tabId: number; frameId: number; url: string };

/** What is being looked into for each tab, so that its events keep their order. */
const lines = new WeakMap<TabStory, Promise<unknown>>();
/** The URL at which each tab last arrived. */
const urls = new WeakMap<TabStory, string>();

function inOrder(story: TabStory, work: () => unknown): void {
  lines.set(story, (lines.get(story) ?? Promise.resolve()).then(work).catch(reportError));
}

async function hear(watch: Watch, message: unknown, { tab, frameId = 0 }: Runtime.MessageSender): Promise<boolean> {
  const story = tab?.id === undefined ? undefined : await watch.storyOf(tab.id);
  const sighting = watcherMessage.safeParse(message).data?.sighting;
  if (!story || !sighting) return story !== undefined;
  const page = sighting.page ?? { url: tab?.url ?? '', title: tab?.title ?? '' };
  if ([page.url, sighting.origin].some((url) => isOnSite(url, watch.rules.blockedHosts))) return true;
  inOrder(story, async () => (await isOwnWork(story.tab, sighting.at, sighting)) || story.see(sighting, frameId, page));
  return true;
}

function followPages(watch: Watch): void {
  const events = browser.webNavigation;
  const onTop = (work: (story: TabStory, url: string, at: number) => unknown) => async (step: Step) => {
    const at = Date.now();
    const story = step.frameId === 0 ? await watch.storyOf(step.tabId) : undefined;
    if (story) inOrder(story, () => work(story, step.url, at));
  };
  const arrive = async (story: TabStory, url: string, at: number, titleMs?: number): Promise<void> => {
    urls.set(story, url);
    if (!(await isOwnWork(story.tab, at))) story.arrive(url, at, titleMs);
  };
  const post = async ({ tabId, frameId, url }: Step): Promise<void> => {
    if (await watch.storyOf(tabId)) await postInFrame(tabId, frameId, url, watch.rules.blockedHosts);
  };

  // A frame without a source, or one that a script writes, may tell of itself only when it has loaded.
  for (const event of [events.onCommitted, events.onDOMContentLoaded, events.onCompleted]) event.addListener(post);
  events.onBeforeNavigate.addListener(onTop((story) => story.leave()));
  events.onCommitted.addListener(onTop(arrive));
  events.onDOMContentLoaded.addListener(onTop((story) => setTimeout(() => story.named(), RETITLE_MS)));
  for (const event of [events.onHistoryStateUpdated, events.onReferenceFragmentUpdated]) {
    event.addListener(onTop((story, url, at) => urls.get(story) === url || arrive(story, url, at, RETITLE_MS)));
  }
  // A tab's `openerTabId` would not do: Chrome also sets it on a new tab that the user opens for something else.
  events.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId }) => void watch.follow(sourceTabId, tabId));
}

function followTabs(watch: Watch): void {
  const refresh = (): void => void watch.refresh();
  browser.tabs.onCreated.addListener(({ groupId = -1 }) => groupId >= 0 && refresh());
  browser.tabs.onRemoved.addListener((tab) => void watch.forget(tab));
  browser.tabs.onReplaced.addListener((tab, old) => void watch.rename(old, tab));
  browser.tabs.onUpdated.addListener(async (tab, change) => {
    if ('groupId' in change) refresh();
    if ((change.title || change.url) && (await watch.storyOf(tab))) watch.announce();
  });
  chrome.tabGroups.onCreated.addListener(refresh);
  chrome.tabGroups.onUpdated.addListener(refresh);
  chrome.tabGroups.onRemoved.addListener(refresh);
}

/** Call it as the background script starts, so that these events wake it. Gives the routes for the host. */
export function serveWatch(watch: Watch): Routes {
  browser.runtime.onMessage.addListener((message: unknown, sender: Runtime.MessageSender) =>
    hear(watch, message, sender),
  );
  followPages(watch);
  followTabs(watch);
  return routes(watchCalls, {
    setWatchRules: (rules) => watch.setRules(rules),
    startRecording: ({ tab }) => watch.start(tab),
    stopRecording: ({ tab }) => watch.stop(tab),
  });
}
