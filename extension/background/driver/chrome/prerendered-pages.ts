import { ignoring } from '../../../../protocol/rpc/debug-log.ts';

/** The page's own, in the function below that runs there. */
declare const window: { close: () => void };

/**
 * When a prerendered page takes the tab's place, Chrome leaves the debugger on the old one, where nothing can detach it
 * and its bar stays for good. Chrome begins no prerendering under the debugger, and this ends what began before.
 */
export async function dropPrerenderedPages(tabId: number): Promise<void> {
  const frames = (await chrome.webNavigation.getAllFrames({ tabId })) ?? [];
  const pages = frames.filter(
    ({ documentLifecycle, parentFrameId }) => documentLifecycle === 'prerender' && parentFrameId < 0,
  );
  for (const { documentId } of pages) {
    chrome.scripting
      .executeScript({
        target: { tabId, documentIds: [documentId] },
        injectImmediately: true,
        func: () => window.close(),
      })
      .catch(ignoring('the page has gone, as it should'));
  }
}
