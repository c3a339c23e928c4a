// What has become of a download that a call led to. navigation.ts tells which download is a tab's.
import browser from 'webextension-polyfill';
import type { Download } from '../../../protocol/model/download.ts';
import { sleep } from '../../../protocol/rpc/waiting.ts';
import { urlsOf } from './navigation.ts';
import type { NavigationState } from './navigation-tracker.ts';

/** How long the browser may take to begin a download and to name its file. */
const BEGIN_MS = 3000;
const POLL_MS = 20;

const baseName = (path: string): string => path.replace(/^.*[/\\]/s, '');

/** Waits, if a download was asked for, until the browser has begun it. */
export async function downloadOf(state: NavigationState, signal: AbortSignal): Promise<Download | undefined> {
  if (!state.download) return undefined;
  for (const began = Date.now(); ; await sleep(POLL_MS, signal)) {
    const { id, url, filename: asked } = state.download;
    const [item] = id === undefined ? [] : await browser.downloads.search({ id });
    // Chrome names the file a moment after it has begun, or once the user has chosen a place.
    const file = { filename: baseName(item?.filename || asked), urls: [url, ...(item ? urlsOf(item) : [])] };
    if (item?.state === 'interrupted') return { ...file, state: 'failed', error: item.error ?? undefined };
    if (item?.filename) return { ...file, state: 'begun' };
    if (Date.now() - began > BEGIN_MS) return { ...file, state: 'held' };
  }
}
