// Gives a new tab behind the height that Chrome's bar took from it (debugger-bar.ts). Emulated metrics would end with
// the debugger, and the page would hear a resize at every look. `setVisibleSize` lasts, and for every later page of the
// tab too, so it is undone once the tab shows in a space of another size.
import browser, { type Tabs } from 'webextension-polyfill';
import * as z from 'zod';
import { ignoring } from '../../../../protocol/rpc/debug-log.ts';
import { sizeWithoutBar } from './debugger-bar.ts';
import { attachDebugger } from './debugger-session.ts';
import { isEmulated } from './emulation.ts';

const sizeSchema = z.object({ width: z.number(), height: z.number() });

/** The sizes are stored, as they must outlive the service worker. */
const keyOf = (tabId: number): string => `fullSize:${tabId}`;

export async function giveFullHeight(tabId: number): Promise<void> {
  const size = await sizeWithoutBar(tabId);
  if (!size || isEmulated(tabId)) return;
  const [{ send, detach }] = await Promise.all([
    attachDebugger(tabId),
    browser.storage.session.set({ [keyOf(tabId)]: size }),
  ]);
  await send('Emulation.setVisibleSize', { ...size }).finally(detach);
}

async function undoIfMisfit(tabId: number, { width, height }: Tabs.Tab): Promise<void> {
  const key = keyOf(tabId);
  const size = sizeSchema.safeParse((await browser.storage.session.get(key))[key]).data;
  if (!size || (size.width === width && size.height === height) || isEmulated(tabId)) return;
  await browser.storage.session.remove(key);
  const { send, detach } = await attachDebugger(tabId);
  // Only the end of emulated metrics makes Chrome forget the size.
  await send('Emulation.setDeviceMetricsOverride', { width, height, deviceScaleFactor: 0, mobile: false })
    .then(() => send('Emulation.clearDeviceMetricsOverride'))
    .finally(detach);
}

export function watchFullHeightTabs(): void {
  browser.tabs.onUpdated.addListener((tabId, { status }, tab) => {
    if (status && tab.active) undoIfMisfit(tabId, tab).catch(ignoring('the tab has closed, or left the web'));
  });
  browser.tabs.onRemoved.addListener((tabId) => void browser.storage.session.remove(keyOf(tabId)));
}
