// Chrome keeps the debugger attached when the service worker that attached it is stopped.
import { ignoring } from '../../../../protocol/rpc/debug-log.ts';
import { within } from '../../../../protocol/rpc/waiting.ts';
import { PAGE_ANSWER_MS } from '../../../messages/page-calls.ts';
import { detachFrom } from './attach.ts';
import { releaseStoredPress } from './input/stored-presses.ts';
import { sendTo } from './protocol.ts';

/** The tabs that have a debugger, which may be another's. Then these commands fail and change nothing. */
export async function debuggedTabs(): Promise<number[]> {
  return (await chrome.debugger.getTargets()).flatMap(({ attached, tabId }) => (attached && tabId) || []);
}

export async function detachLeftover(tabId: number): Promise<void> {
  const send = sendTo(tabId);
  if (!(await chrome.tabs.get(tabId)).active)
    await send('Page.handleJavaScriptDialog', { accept: false }).catch(ignoring('the tab shows no dialog'));
  // A button that is down, and an emulated size, would outlast the debugger.
  const undoing = [releaseStoredPress(tabId, send), send('Emulation.clearDeviceMetricsOverride')];
  await within(PAGE_ANSWER_MS, Promise.allSettled(undoing));
  await detachFrom(tabId);
}
