// Chrome lets an extension stop a request only by a rule that it has declared beforehand.
import { areSameSites } from '../../../../protocol/model/sites.ts';
import { BLOCKED_FRAME_URL, type RequestRules, type Senders } from '../../tab/request-rules.ts';

type Declared = Omit<chrome.declarativeNetRequest.Rule, 'id'>;

/**
 * Blocking a navigation would replace the page, and what was typed into it, by an error page. So it is redirected
 * here instead, where the answer "204 No Content" makes Chrome stay. The manifest opens this path to web pages.
 */
const STAY_PATH = '/stay';

type FetchListener = (event: { request: Request; respondWith: (response: Response) => void }) => void;
declare const self: { addEventListener: (type: 'fetch', listener: FetchListener) => void };

/** Call it as the service worker starts, or Chrome does not pass it any request. */
export function answerStayRequests(): void {
  self.addEventListener('fetch', (event) => {
    // Without a type, Chrome lists the answer as a download that failed.
    const stay = { status: 204, headers: { 'content-type': 'text/html' } };
    if (event.request.url === chrome.runtime.getURL(STAY_PATH)) event.respondWith(new Response(null, stay));
  });
}

const allTypes = (): chrome.declarativeNetRequest.ResourceType[] =>
  Object.values(chrome.declarativeNetRequest.ResourceType);

/** Of two rules that match, the one of higher priority wins. A redirect has one more than its block. */
const PRIORITY = { unknownTabs: 1, fromBlockedSite: 3, drivenTabs: 4, toOtherSite: 6 };

/** These stop all of the senders' requests, but for the exceptions below. */
function stops(from: Senders): Declared[] {
  const whose =
    'tabs' in from ? { tabIds: from.tabs } : { excludedTabIds: from.exceptTabs, initiatorDomains: from.initiators };
  const priority = 'tabs' in from ? PRIORITY.drivenTabs : PRIORITY.unknownTabs;
  const resourceTypes = allTypes().filter((type) => type !== 'main_frame' || !('sparesPage' in from));
  const redirect = (type: 'main_frame' | 'sub_frame', to: chrome.declarativeNetRequest.Redirect): Declared => ({
    priority: priority + 1,
    action: { type: 'redirect', redirect: to },
    condition: { ...whose, resourceTypes: [type] },
  });
  return [
    { priority, action: { type: 'block' }, condition: { ...whose, resourceTypes } },
    redirect('sub_frame', { url: BLOCKED_FRAME_URL }),
    // Chrome closes a new tab whose first navigation brings no content, so that one gets the error page.
    ...('tabs' in from && from.havePages ? [redirect('main_frame', { extensionPath: STAY_PATH })] : []),
  ];
}

function exceptions(blockedHosts: string[]): Declared[] {
  const allow = (priority: number, condition: Declared['condition']): Declared => ({
    priority,
    action: { type: 'allow' },
    condition: { ...condition, resourceTypes: allTypes() },
  });
  return [
    allow(PRIORITY.toOtherSite, { excludedRequestDomains: blockedHosts }),
    allow(PRIORITY.fromBlockedSite, { initiatorDomains: blockedHosts }),
  ];
}

const numbered = (rules: Declared[]): chrome.declarativeNetRequest.Rule[] =>
  rules.map((rule, index) => ({ ...rule, id: index + 1 }));

/** Undefined at first, as an earlier service worker may have left its own. */
let excepted: string[] | undefined;

async function declareExceptions(blockedHosts: string[]): Promise<void> {
  if (excepted && areSameSites(excepted, blockedHosts)) return;
  const addRules = blockedHosts.length > 0 ? numbered(exceptions(blockedHosts)) : [];
  await chrome.declarativeNetRequest.updateDynamicRules({ removeRuleIds: [1, 2], addRules });
  excepted = blockedHosts;
}

/**
 * Chrome indexes a whole set of rules anew at each change, and the senders change with most calls. So the sites, of which
 * there may be thousands, are in the other set. That one outlives the browser, and so has only rules that allow.
 */
export async function stopRequests({ blockedHosts, senders }: RequestRules): Promise<void> {
  if (senders.length > 0) await declareExceptions(blockedHosts);
  // Rules outlive the service worker that declared them, so Chrome is asked which there are.
  const old = await chrome.declarativeNetRequest.getSessionRules();
  await chrome.declarativeNetRequest.updateSessionRules({
    removeRuleIds: old.map(({ id }) => id),
    addRules: numbered(senders.flatMap(stops)),
  });
  if (senders.length === 0) await declareExceptions([]);
}
