import browser from 'webextension-polyfill';
import type { SiteRules } from '../../../protocol/model/policy.ts';
import { isClosedTo, isOnSite, unapprovedHost } from '../../../protocol/model/sites.ts';
import { BLOCKED_FRAME_URL } from './request-rules.ts';

const NAMED_HOSTS = 5;

/** A frame as the browser lists it. */
export interface FrameInfo {
  frameId: number;
  parentFrameId: number;
  url: string;
  errorOccurred?: boolean;
  /** Set when the caller may not use the frame: the address of it, or of a frame around it, that is the reason. */
  withheld?: string;
}

/**
 * Whether an event or a frame belongs to the page that the tab shows or is going to. Chrome reports pages that it
 * prerenders or keeps for going back under the same tab. It also reports a prefetch as a request for the tab's page,
 * but names the document that asked for it, which it does for no navigation. A new page's first requests can come before
 * Chrome has noted its commit, and their lifecycle is then empty.
 */
export function isOfShownPage(details: {
  frameId: number;
  type?: string;
  documentId?: string;
  documentLifecycle?: string;
}): boolean {
  const isPrefetch = details.type === 'main_frame' && details.documentId !== undefined;
  return !isPrefetch && (details.documentLifecycle || 'active') === 'active';
}

/** The documents of the page that the tab shows, the top one first. */
export async function shownFrames(tabId: number): Promise<FrameInfo[]> {
  const listed = (await browser.webNavigation.getAllFrames({ tabId })) ?? [];
  return listed.filter(isOfShownPage).sort((a, b) => a.frameId - b.frameId);
}

/** The same, with those marked that the site rules keep from the caller. */
export async function listFrames(tabId: number, sites: SiteRules): Promise<FrameInfo[]> {
  const frames = await shownFrames(tabId);
  const byId = new Map(frames.map((frame) => [frame.frameId, frame]));
  const reasonOf = (frame: FrameInfo | undefined): string | undefined => {
    const isClosed = frame && (frame.url === BLOCKED_FRAME_URL || isClosedTo(sites, frame.url));
    return frame && (reasonOf(byId.get(frame.parentFrameId)) ?? (isClosed ? frame.url : undefined));
  };
  return frames.map((frame) => ({ ...frame, withheld: reasonOf(frame) }));
}

/** The host that the user could allow, so that the caller gets the frame. A blocked site has none. */
export const hostToAllow = ({ withheld }: FrameInfo, sites: SiteRules): string | undefined =>
  withheld && !isOnSite(withheld, sites.blockedHosts) ? unapprovedHost(withheld, sites) : undefined;

/** What an answer says of the frames that it leaves out. */
export function withheldWarnings(frames: FrameInfo[], sites: SiteRules): string[] {
  const reasons = frames.filter(({ withheld }) => withheld).map((frame) => hostToAllow(frame, sites));
  const hosts = [...new Set(reasons.flatMap((host) => host ?? []))];
  const named = hosts.slice(0, NAMED_HOSTS).join(', ') + (hosts.length > NAMED_HOSTS ? ' and others' : '');
  const notAllowed = `Frames of ${named} are left out, as the user has not allowed them. If you need one, give its iframe as the target of page_snapshot, which asks the user.`;
  const blocked = 'A frame is left out, as the user closed its site to agents with blockedHosts.';
  return [...(named ? [notAllowed] : []), ...(reasons.includes(undefined) ? [blocked] : [])];
}
