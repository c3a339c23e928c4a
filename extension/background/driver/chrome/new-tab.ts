// Sizes a new tab before its page loads, as many pages measure the window only once. A tab behind gets the height that
// Chrome's bar would take from it (debugger-bar.ts).
//
// Emulated metrics would end with the debugger, and the page would hear a resize at every look. `setVisibleSize` lasts,
// and for every later page of the tab too, so it is undone once the tab shows at another size.

import browser, { type Tabs } from 'webextension-polyfill';
import * as z from 'zod';
import { ignoring } from '../../../../protocol/rpc/debug-log.ts';
import type { BrowserTab } from '../../tab/browser-tab.ts';
import type { ChromeDebugger } from './debugger.ts';
import { sizeWithoutBar } from './debugger-bar.ts';
import type { Send } from './protocol.ts';

const sizeSchema = z.object({ width: z.number(), height: z.number() });

/** The sizes are stored, as they must outlive the service worker. */
const keyOf = (tabId: number): string => `fullSize:${tabId}`;

export async function giveFullSize(tab: BrowserTab, send: Send): Promise<void> {
  const size = tab.active ? undefined : await sizeWithoutBar(tab);
  if (!size) return;
  await Promise.all([browser.storage.session.set({ [keyOf(tab.id)]: size }), send('Emulation.setVisibleSize', size)]);
}

export const forgetFullSize = (tabId: number): void =>
  void browser.storage.session.remove(keyOf(tabId)).catch(ignoring('the browser is closing'));

export async function undoFullSizeIfMisfit(chrome: ChromeDebugger, tab: Tabs.Tab): Promise<void> {
  const { id = -1, width = 0, height = 0 } = tab;
  const size = sizeSchema.safeParse((await browser.storage.session.get(keyOf(id)))[keyOf(id)]).data;
  if (!size || (size.width === width && size.height === height) || chrome.state?.metrics) return;
  forgetFullSize(id);
  // Only the end of emulated metrics makes Chrome forget the size.
  chrome.needs.passingSize = { width, height };
  await chrome.sync().finally(() => (chrome.needs.passingSize = undefined));
  await chrome.sync();
}

export async function forgetBlankPage(send: Send): Promise<void> {
  const { entries } = await send('Page.getNavigationHistory');
  if (entries.length === 2 && entries[0]?.url === 'about:blank') await send('Page.resetNavigationHistory');
}
