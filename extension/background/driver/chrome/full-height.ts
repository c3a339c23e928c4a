// Gives a tab behind the height that Chrome's bar took from it (debugger-bar.ts). An emulated size outlasts the
// debugger until the tab is shown or loads another page, so the page hears no resize from one look to the next.
import browser from 'webextension-polyfill';
import type { Size } from '../../../../protocol/model/geometry.ts';
import { ignoring } from '../../../../protocol/rpc/debug-log.ts';
import { sizeWithoutBar } from './debugger-bar.ts';
import { attachDebugger, type DebuggerSession } from './debugger-session.ts';
import { isEmulated } from './emulation.ts';

const fullSizes = new Map<number, Size>();

export function forgetShownTabs(): void {
  browser.tabs.onActivated.addListener(({ tabId }) => fullSizes.delete(tabId));
  browser.tabs.onRemoved.addListener((tabId) => fullSizes.delete(tabId));
}

export async function restoreFullHeight(tabId: number, { send }: DebuggerSession): Promise<void> {
  const size = fullSizes.get(tabId);
  if (!size || isEmulated(tabId)) return;
  await send('Emulation.setDeviceMetricsOverride', { ...size, deviceScaleFactor: 0, mobile: false });
}

export async function keepFullHeight(tabId: number): Promise<(() => Promise<void>) | undefined> {
  const size = await sizeWithoutBar(tabId);
  if (!size) return undefined;
  fullSizes.set(tabId, size);
  const session = await attachDebugger(tabId).catch(ignoring('the tab keeps the size that it has'));
  if (session) await restoreFullHeight(tabId, session).catch(ignoring('the tab keeps the size that it has'));
  return session && (() => session.detach());
}
