import { isOnSite, refuseSites } from '../../protocol/model/sites.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import type { Config } from '../home/config.ts';
import type { Browser } from './browser.ts';

export const pausedError = (): TabshotError =>
  new TabshotError('BLOCKED_BY_USER', "The user has paused agent access. Ask them to resume it in tabshot's popup.");

export const isBlocked = (url: string, config: Config): boolean => isOnSite(url, config.blockedHosts);

export const refuseBlocked = (urls: string[], config: Config): void => refuseSites(urls, config.blockedHosts);

/** Frames count where the content is used, or a page of the agent's own could show a blocked site inside it. */
export async function refuseBlockedTab(browser: Browser, tab: number, config: Config, frames: boolean): Promise<void> {
  if (config.blockedHosts.length === 0) return;
  const { url, frameUrls } = await browser.tabs.getTab({ tab });
  refuseBlocked(frames ? [url, ...frameUrls] : [url], config);
}
