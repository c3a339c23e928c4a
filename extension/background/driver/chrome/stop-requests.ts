// Chrome lets an extension stop a request only by a rule that it has declared beforehand.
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

function declared(from: Senders, blockedHosts: string[]): Declared[] {
  const whose =
    'tabs' in from
      ? { tabIds: from.tabs }
      : { excludedTabIds: from.exceptTabs, initiatorDomains: from.initiators, excludedInitiatorDomains: blockedHosts };
  const condition = { ...whose, requestDomains: blockedHosts };
  const resourceTypes = Object.values(chrome.declarativeNetRequest.ResourceType).filter(
    (type) => type !== 'main_frame' || !('sparesPage' in from),
  );
  // Of two rules that match, the one of higher priority wins.
  const redirect = (type: 'main_frame' | 'sub_frame', to: chrome.declarativeNetRequest.Redirect): Declared => ({
    priority: 2,
    action: { type: 'redirect', redirect: to },
    condition: { ...condition, resourceTypes: [type] },
  });
  return [
    { priority: 1, action: { type: 'block' }, condition: { ...condition, resourceTypes } },
    redirect('sub_frame', { url: BLOCKED_FRAME_URL }),
    // Chrome closes a new tab whose first navigation brings no content, so that one gets the error page.
    ...('tabs' in from && from.havePages ? [redirect('main_frame', { extensionPath: STAY_PATH })] : []),
  ];
}

export async function stopRequests({ blockedHosts, senders }: RequestRules): Promise<void> {
  // Rules outlive the service worker that declared them, so Chrome is asked which there are.
  const old = await chrome.declarativeNetRequest.getSessionRules();
  await chrome.declarativeNetRequest.updateSessionRules({
    removeRuleIds: old.map(({ id }) => id),
    addRules: senders
      .flatMap((from) => declared(from, blockedHosts))
      .map((rule, index) => ({ ...rule, id: index + 1 })),
  });
}
