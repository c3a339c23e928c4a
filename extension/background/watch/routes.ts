// Brings the browser's events, the watchers' messages and the host's calls to the recorded tabs.

import browser, { type Runtime } from 'webextension-polyfill';
import { watchCalls } from '../../../protocol/calls/watch.ts';
import { isOnSite } from '../../../protocol/model/sites.ts';
import { routes } from '../../../protocol/rpc/contract.ts';
import type { Routes } from '../../../protocol/rpc/peer.ts';
import { watcherMessage } from '../../messages/watcher-messages.ts';
import type { Tab, TabEvent } from '../tab/tab.ts';
import { onTabEvent, tabOf } from '../tab/tabs.ts';
import type { WatchedTabs } from './watched-tabs.ts';
import { postInFrame } from './watcher-script.ts';

/** A page that changes its own URL changes its title a moment later. */
const RETITLE_MS = 300;

async function hear(
  watch: WatchedTabs,
  message: unknown,
  { tab, frameId = 0 }: Runtime.MessageSender,
): Promise<boolean> {
  const watched = tab?.id === undefined ? undefined : await watch.watchedTab(tab.id);
  const { observed, changed } = watcherMessage.safeParse(message).data ?? {};
  if (changed) watched?.noteChange(changed, frameId);
  if (!watched || !observed) return watched !== undefined;
  const page = observed.page ?? { url: tab?.url ?? '', title: tab?.title ?? '' };
  if ([page.url, observed.origin].some((url) => isOnSite(url, watch.rules.policy.blockedHosts))) return true;
  // What tabshot's own sessions do goes into their own records.
  if (!tabOf(watched.tab).work.covers(observed.scripted ? 'effects' : 'input', observed.at))
    watched.see(observed, frameId, page);
  return true;
}

async function followTab(watch: WatchedTabs, tab: Tab, event: TabEvent): Promise<void> {
  const { id } = tab;
  if (event.kind === 'opened') return watch.follow(id, event.openedTab);
  if (event.kind === 'closed') return watch.forget(id);
  if (event.kind === 'replaced') return watch.rename(id, event.newId);
  if (event.kind === 'created' && (event.browserTab.groupId ?? -1) >= 0) return watch.refresh();
  if (event.kind === 'updated' && 'groupId' in (event.change ?? {})) return watch.refresh();
  const at = Date.now();
  const watched = await watch.watchedTab(id);
  if (event.kind === 'updated' && watched && (event.change?.title || event.change?.url)) watch.announce();
  if (!watched || !('url' in event)) return;
  const { kind, url, frameId = 0 } = event;
  // A frame without a source, or one that a script writes, may tell of itself only when it has loaded.
  if (kind === 'commit' || kind === 'content-loaded' || kind === 'loaded')
    void postInFrame(id, frameId, url, watch.rules.policy.blockedHosts);
  if (frameId !== 0) return;
  if (kind === 'start') watched.leavePage();
  else if (kind === 'content-loaded') setTimeout(() => watched.hasTitle(), RETITLE_MS);
  else if (kind === 'commit' || (kind === 'same-document' && watched.url !== url)) {
    watched.url = url;
    if (!tab.work.covers('effects', at)) watched.arrive(url, at, kind === 'commit' ? undefined : RETITLE_MS);
  }
}

/** Call it as the background script starts, so that these events wake it. Gives the routes for the host. */
export function serveWatch(watch: WatchedTabs): Routes {
  browser.runtime.onMessage.addListener((message: unknown, sender: Runtime.MessageSender) =>
    hear(watch, message, sender),
  );
  onTabEvent((tab, event) => void followTab(watch, tab, event));
  for (const event of [chrome.tabGroups.onCreated, chrome.tabGroups.onUpdated, chrome.tabGroups.onRemoved])
    event.addListener(() => void watch.refresh());
  return routes(watchCalls, {
    setWatchRules: (rules) => watch.setRules(rules),
    startRecording: ({ tab }) => watch.start(tab),
    stopRecording: ({ tab }) => watch.stop(tab),
  });
}
