import { NeedsSite, TabshotError } from '../rpc/errors.ts';
import type { SiteRules } from './policy.ts';

/** The host name of an address on the network. A browser's own page, a file or a blank page has none. */
export function hostOf(url: string): string | undefined {
  // A blob: or view-source: URL shows the site that it wraps.
  const parsed = URL.parse(url.replace(/^(blob|view-source|filesystem):/, ''));
  return parsed && /^(https?|wss?):$/.test(parsed.protocol) ? parsed.hostname.replace(/\.+$/, '') : undefined;
}

/** A list of sites is never changed, and can have many thousands. */
const sets = new WeakMap<string[], Set<string>>();

function setOf(sites: string[]): Set<string> {
  const set = sets.get(sites) ?? new Set(sites);
  sets.set(sites, set);
  return set;
}

export function hasAllSites(list: string[], wanted: string[]): boolean {
  const set = setOf(list);
  return list === wanted || wanted.every((site) => set.has(site));
}

export const areSameSites = (one: string[], other: string[]): boolean =>
  hasAllSites(one, other) && hasAllSites(other, one);

/** Whether the URL is on one of the sites, or on a subdomain of one. */
export function isOnSite(url: string, sites: string[]): boolean {
  const labels = hostOf(url)?.split('.') ?? [];
  return labels.some((_, from) => setOf(sites).has(labels.slice(from).join('.')));
}

const LOOPBACK = /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost)$/;

export const isLoopback = (url: string): boolean => LOOPBACK.test(hostOf(url) ?? '');

/** The URL's host, if the user has yet to allow it. Nobody is asked about this machine's own servers. */
export function unapprovedHost(url: string, { allowedHosts }: Pick<SiteRules, 'allowedHosts'>): string | undefined {
  const host = hostOf(url);
  return !allowedHosts || !host || isLoopback(url) || isOnSite(url, allowedHosts) ? undefined : host;
}

export const limitsSites = ({ blockedHosts, allowedHosts }: SiteRules): boolean =>
  blockedHosts.length > 0 || allowedHosts !== undefined;

/** Whether the address is on a site that is blocked, or that the user has yet to allow. */
export const isClosedTo = (sites: SiteRules, url: string): boolean =>
  isOnSite(url, sites.blockedHosts) || unapprovedHost(url, sites) !== undefined;

export const siteBlocked = (): TabshotError =>
  new TabshotError(
    'BLOCKED_BY_USER',
    'The page is on a site that the user closed to agents with blockedHosts. Work elsewhere.',
  );

export function refuseSites(urls: string[], blockedHosts: string[]): void {
  if (urls.some((url) => isOnSite(url, blockedHosts))) throw siteBlocked();
}

/** Refuses the content of a page that the caller may not use. It may have come while the call was under way. */
export function refusePage(url: string, sites: SiteRules): void {
  refuseSites([url], sites.blockedHosts);
  if (unapprovedHost(url, sites))
    throw new TabshotError(
      'APPROVAL_PENDING',
      'The tab has gone to a site that the user has not allowed. Call again to ask.',
    );
}

/** Stops a call, before it has done anything, that is about to use a site which the user has yet to allow. */
export function askAbout(url: string | undefined, sites: SiteRules): void {
  if (url && unapprovedHost(url, sites)) throw new NeedsSite(new URL(url).origin);
}
