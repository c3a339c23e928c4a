// Attaching the debugger to a tab, and why Chrome refuses it.
import { ignoring, timed } from '../../../../protocol/rpc/debug-log.ts';
import { messageOf, TabshotError } from '../../../../protocol/rpc/errors.ts';
import { sleep } from '../../../../protocol/rpc/waiting.ts';
import { pageChanged } from '../../../messages/page-calls.ts';
import type { ExtensionFrames } from './extension-frames.ts';
import { dropPrerenderedPages } from './prerendered-pages.ts';
import { LOST_MS, sendTo } from './protocol.ts';

export const OTHER_EXTENSION = /different extension/;
const FIRST_PAUSE_MS = 20;
const SHOW_IT = 'Put the tab in front, in a window that nothing covers, where no debugger is needed';

const REFUSALS: [RegExp, string][] = [
  [
    OTHER_EXTENSION,
    `another extension has a frame in the page that cannot be set aside. ${SHOW_IT}, or switch that extension off for this site.`,
  ],
  [/policy|restricted/i, `the browser's policy forbids it. ${SHOW_IT}, or use Firefox.`],
  [/Another debugger/, `another debugger is attached. Close DevTools on that tab. ${SHOW_IT} if that does not help.`],
];

/** Chrome's error as the caller gets it. */
export function refusal(error: unknown): TabshotError {
  if (error instanceof TabshotError) return error;
  const text = messageOf(error);
  if (/gallery cannot be scripted/.test(text)) {
    return new TabshotError('CAPTURE_UNSUPPORTED', 'The browser keeps extensions out of its store. Use another tab.');
  }
  if (/navigated or closed|Not attached to an active page|context was destroyed/.test(text)) return pageChanged();
  const cause = REFUSALS.find(([pattern]) => pattern.test(text))?.[1] ?? `${text.replace(/\.$/, '')}. ${SHOW_IT}.`;
  return new TabshotError('DEBUGGER_UNAVAILABLE', `Chrome refused the debugger: ${cause}`);
}

export const detachFrom = (tabId: number): Promise<void> =>
  chrome.debugger.detach({ tabId }).catch(ignoring('the tab has closed, or the debugger has left'));

async function attachNow(tabId: number): Promise<void> {
  await chrome.debugger.attach({ tabId }, '1.3');
  // From here on dialogs are reported. That holds at once, while the answer would wait for the page.
  sendTo(tabId)('Page.enable').catch(ignoring('the next command meets the same fault'));
  await dropPrerenderedPages(tabId);
}

/**
 * Chrome refuses the debugger while another extension has a frame in the tab, and takes it away the moment that such a
 * frame begins to load, as a password manager's menu does when a field gets the focus. So those frames are set aside.
 */
export async function attachPastFrames(tabId: number, frames: ExtensionFrames): Promise<void> {
  await timed("set other extensions' frames aside", frames.setAside());
  const deadline = performance.now() + LOST_MS;
  for (let pause = FIRST_PAUSE_MS; ; pause *= 2) {
    // A frame takes a moment to unload, and one whose page is just arriving ignores the request.
    await frames.blank({ nameless: pause > FIRST_PAUSE_MS });
    await sleep(pause);
    try {
      return await attachNow(tabId);
    } catch (error) {
      // Chrome can refuse commands and yet leave the debugger attached.
      const isLeftOver = /already attached/.test(messageOf(error));
      if (!(isLeftOver || OTHER_EXTENSION.test(messageOf(error))) || performance.now() + 2 * pause > deadline)
        throw error;
      if (isLeftOver) await detachFrom(tabId);
    }
  }
}

export function attachTo(tabId: number, frames: ExtensionFrames): Promise<void> {
  return attachNow(tabId).catch((error) => {
    if (!OTHER_EXTENSION.test(messageOf(error))) throw error;
    return attachPastFrames(tabId, frames);
  });
}
