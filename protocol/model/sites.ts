import { TabshotError } from '../rpc/errors.ts';

/** Whether the URL is on one of the sites, or on a subdomain of one. */
export function isOnSite(url: string, sites: string[]): boolean {
  // A blob: or view-source: URL shows the site that it wraps.
  const host = URL.parse(url.replace(/^(blob|view-source|filesystem):/, ''))?.hostname.replace(/\.+$/, '');
  return sites.some((site) => host === site || host?.endsWith(`.${site}`));
}

export function refuseSites(urls: string[], blockedHosts: string[]): void {
  if (urls.some((url) => isOnSite(url, blockedHosts))) {
    throw new TabshotError(
      'BLOCKED_BY_USER',
      'The page, or a frame in it, is on a site that the user closed to agents with blockedHosts. Work elsewhere.',
    );
  }
}
