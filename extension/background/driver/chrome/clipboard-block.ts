// A tab that the debugger renders counts as focused, so a site with Chrome's clipboard permission could read the user's
// clipboard there and show it to the agent. Chrome's own setting takes that permission away meanwhile. It goes by the
// origin of the tab's page, binds every frame in it, and leaves copying on a click alone.
import { ignoring } from '../../../../protocol/rpc/debug-log.ts';
import type { TabEvent } from '../../tab/tab.ts';

/** The page loses the focus a moment after the debugger has let go. */
const FOCUS_LINGERS_MS = 1000;

let unblocking: ReturnType<typeof setTimeout> | undefined;

async function block(url = ''): Promise<void> {
  const origin = URL.parse(URL.parse(url)?.origin ?? '');
  if (!origin?.protocol.startsWith('http')) return;
  // A pattern without a port would match every port.
  const primaryPattern = `${origin.protocol}//${origin.hostname}:${origin.port || (origin.protocol === 'https:' ? 443 : 80)}/*`;
  await chrome.contentSettings.clipboard.set({ primaryPattern, setting: 'block' });
}

export async function blockClipboard(tabId: number): Promise<void> {
  const { url, pendingUrl } = await chrome.tabs.get(tabId);
  await Promise.all([block(url), block(pendingUrl)]);
}

/** For each page that the tab goes to. A pop-up counts with the tab that opened it, as it has the focus for an instant. */
export function blockClipboardOn(event: TabEvent): void {
  const isNextPage = event.kind === 'start' || event.kind === 'request' || event.kind === 'commit';
  if (event.kind === 'opened' || (isNextPage && !event.frameId))
    block(event.url).catch(ignoring('Chrome keeps no permission for an address that it takes no pattern for'));
}

/** Chrome can only clear all of an extension's settings at once, so they stay while any tab needs one. */
export function unblockClipboardSoon(isNeeded: () => boolean): void {
  clearTimeout(unblocking);
  unblocking = setTimeout(() => {
    if (isNeeded()) return;
    chrome.contentSettings.clipboard.clear({}).catch(ignoring('the browser is closing, and its next start clears'));
  }, FOCUS_LINGERS_MS);
}
