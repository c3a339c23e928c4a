import browser from 'webextension-polyfill';
import { unlessAborted } from '../../../protocol/rpc/waiting.ts';
import { browserTabIfOpen, getBrowserTab } from '../tab/browser-tab.ts';
import { tabOf } from '../tab/tabs.ts';
import { originOf } from './fill.ts';

/** Resolves when the tab has closed or, given `origins`, has been anywhere else, however briefly. */
export async function untilLeft(id: number, origins: string[] | undefined, signal: AbortSignal): Promise<void> {
  const left = Promise.withResolvers<void>();
  const waiting = new AbortController();
  const arrive = (url = ''): void => void (origins && !origins.includes(originOf(url)) && left.resolve());
  tabOf(id).listen((event) => {
    if (event.kind === 'closed') left.resolve();
    if (event.kind === 'commit' && !event.frameId) arrive(event.url);
  }, waiting.signal);
  void browserTabIfOpen(id).then((tab) => (tab ? arrive(tab.url) : left.resolve()));
  await unlessAborted(left.promise, signal).finally(() => waiting.abort());
}

const NOTICE = { width: 380, height: 230 };

/** The notice is a window of the extension's own, so no page can fake it and no tool can press its button. */
export async function handOff(id: number, signal: AbortSignal): Promise<void> {
  const { windowId } = await getBrowserTab(id);
  await browser.tabs.update(id, { active: true });
  const {
    left = 0,
    top = 0,
    width = 0,
  } = await browser.windows.update(windowId, { focused: true, drawAttention: true });
  const corner = { left: Math.max(0, left + width - NOTICE.width - 20), top: Math.max(0, top + 100) };
  const { id: notice = -1, tabs } = await browser.windows.create({
    url: browser.runtime.getURL('/handoff.html'),
    type: 'popup',
    ...NOTICE,
    ...corner,
  });
  // Chrome's --window-size overrides the size of every new window.
  await browser.windows.update(notice, NOTICE);
  await untilLeft(tabs?.[0]?.id ?? -1, undefined, signal);
}
