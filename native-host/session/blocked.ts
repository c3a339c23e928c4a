import { TabshotError } from '../../protocol/errors.ts';
import type { Config } from '../home/config.ts';
import type { Browser } from './browser.ts';

export const pausedError = (): TabshotError =>
  new TabshotError('BLOCKED_BY_USER', "The user has paused agent access. Ask them to resume it in tabshot's popup.");

export function isBlocked(url: string, { blockedHosts }: Config): boolean {
  // A blob: or view-source: URL shows the site that it wraps.
  const host = URL.parse(url.replace(/^(blob|view-source|filesystem):/, ''))?.hostname.replace(/\.+$/, '');
  return blockedHosts.some((site) => host === site || host?.endsWith(`.${site}`));
}

export function refuseBlocked(urls: string[], config: Config): void {
  if (urls.some((url) => isBlocked(url, config))) {
    throw new TabshotError(
      'BLOCKED_BY_USER',
      'The page, or a frame in it, is on a site that the user closed to agents with blockedHosts. Work elsewhere.',
    );
  }
}

/** Frames count where the content is used, or a page of the agent's own could show a blocked site inside it. */
export async function refuseBlockedTab(browser: Browser, tab: number, config: Config, frames: boolean): Promise<void> {
  if (config.blockedHosts.length === 0) return;
  const { url, frameUrls } = await browser.tabs.getTab({ tab });
  refuseBlocked(frames ? [url, ...frameUrls] : [url], config);
}
