// Chrome's "started debugging" bar takes 56 px from the tab in front, until 5 s after the last detach. A tab that opens
// behind meanwhile gets that smaller size and keeps it, so two pictures of one page would differ by when they were taken.
import browser, { type Windows } from 'webextension-polyfill';
import type { Size } from '../../../../protocol/model/geometry.ts';
import { ignoring } from '../../../../protocol/rpc/debug-log.ts';
import type { BrowserTab } from '../../tab/browser-tab.ts';

/** Chrome's 5 s, and the time that the bar takes to slide away. */
const BAR_STAYS_MS = 5500;
export const TALLEST_BAR = 120;

/** The windows and their tabs from before the bar came in. */
let before: Promise<Windows.Window[] | undefined> | undefined;
let detachedAt = -Infinity;

/** Call it just before attaching. `isUp` says that the debugger is in another tab already. */
export function expectBar(isUp: boolean): void {
  if (isUp || performance.now() < detachedAt + BAR_STAYS_MS) return;
  before = browser.windows.getAll({ populate: true }).catch(ignoring('new tabs then keep the size that they get'));
}

export function noteDetached(): void {
  detachedAt = performance.now();
}

/** The size that a new tab would have without the bar, if that is another. It gets the size of the tab in front. */
export async function sizeWithoutBar(tab: BrowserTab): Promise<Size | undefined> {
  const [windows, now] = await Promise.all([before, browser.windows.get(tab.windowId)]);
  const window = windows?.find(({ id, height }) => id === now.id && height === now.height);
  const { width = 0, height = 0 } = window?.tabs?.find(({ active }) => active) ?? {};
  const lost = height - (tab.height ?? 0);
  return width === tab.width && lost > 0 && lost <= TALLEST_BAR ? { width, height } : undefined;
}
