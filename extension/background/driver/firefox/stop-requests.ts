// Firefox asks a listener about each request. Every request of the browser then waits for it, so it listens only while
// there is a rule.
import browser, { type WebRequest } from 'webextension-polyfill';
import { BLOCKED_FRAME_URL, isStopped, NO_RULES, type RequestRules } from '../../tab/request-rules.ts';

let inForce = NO_RULES;

function onRequest(details: WebRequest.OnBeforeRequestDetailsType): WebRequest.BlockingResponse {
  const { tabId: tab, url, type, originUrl: initiator } = details;
  if (!isStopped(inForce, { tab, url, isPage: type === 'main_frame', initiator })) return {};
  return type === 'sub_frame' ? { redirectUrl: BLOCKED_FRAME_URL } : { cancel: true };
}

export async function stopRequests(rules: RequestRules): Promise<void> {
  const { onBeforeRequest } = browser.webRequest;
  inForce = rules;
  if (rules.senders.length === 0) onBeforeRequest.removeListener(onRequest);
  else if (!onBeforeRequest.hasListener(onRequest))
    onBeforeRequest.addListener(onRequest, { urls: ['*://*/*'] }, ['blocking']);
}
