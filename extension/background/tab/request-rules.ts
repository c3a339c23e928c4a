// Which requests a driver stops before they are sent. access/blocking-rules.ts makes the rules.
import { isOnSite } from '../../../protocol/model/sites.ts';

/** Whose requests a rule stops. */
export type Senders =
  | { tabs: number[]; havePages: boolean }
  | {
      /** Any tab but these, which covers a tab whose id is not known yet. */
      exceptTabs: number[];
      /** Only what pages of these sites have started. */
      initiators?: string[];
      /** Only what the tab's page asks for, and not the page itself. */
      sparesPage?: true;
    };

/** No request of the senders reaches the blocked sites. */
export interface RequestRules {
  blockedHosts: string[];
  senders: Senders[];
}

export const NO_RULES: RequestRules = { blockedHosts: [], senders: [] };

/** A frame whose request is stopped shows this instead. Chrome would otherwise take the frame out of the layout. */
export const BLOCKED_FRAME_URL = 'data:text/html,%3Cbody%20bgcolor=gray%3E%3C!--blocked-by-tabshot--%3E';

interface Request {
  tab: number;
  url: string;
  /** Whether it is for the tab's page. */
  isPage: boolean;
  initiator?: string;
}

export function isStopped({ blockedHosts, senders }: RequestRules, request: Request): boolean {
  const { tab, url, isPage, initiator = '' } = request;
  const covers = (from: Senders): boolean => {
    if ('tabs' in from) return from.tabs.includes(tab);
    if (from.exceptTabs.includes(tab) || (from.sparesPage && isPage) || isOnSite(initiator, blockedHosts)) return false;
    return !from.initiators || isOnSite(initiator, from.initiators);
  };
  return isOnSite(url, blockedHosts) && senders.some(covers);
}
