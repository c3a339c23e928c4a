// What has become of a download that a call led to. tab/navigation.ts tells which download is a tab's.
import browser from 'webextension-polyfill';
import type { Download } from '../../../protocol/model/download.ts';
import { urlsOf } from '../tab/download-names.ts';
import type { Tab } from '../tab/tab.ts';

/** How long the browser may take to begin a download and to name its file. */
const DOWNLOAD_BEGINS_MS = 3000;

const baseName = (path: string): string => path.replace(/^.*[/\\]/s, '');

async function readDownload(tab: Tab, since: number): Promise<Download | undefined> {
  const asked = tab.navigation.since(since).download;
  if (!asked) return undefined;
  const [item] = asked.id === undefined ? [] : await browser.downloads.search({ id: asked.id });
  // Chrome names the file a moment after it has begun, or once the user has chosen a place.
  const file = {
    filename: baseName(item?.filename || asked.filename),
    urls: [asked.url, ...(item ? urlsOf(item) : [])],
  };
  if (item?.state === 'interrupted') return { ...file, state: 'failed', error: item.error ?? undefined };
  return item?.filename ? { ...file, path: item.filename, state: 'begun' } : { ...file, state: 'held' };
}

/** Waits, if the tab has asked for a download since that time, until the browser has begun it. */
export async function downloadOf(tab: Tab, since: number, signal: AbortSignal): Promise<Download | undefined> {
  await tab.until(async () => (await readDownload(tab, since))?.state !== 'held', DOWNLOAD_BEGINS_MS, signal);
  return readDownload(tab, since);
}
