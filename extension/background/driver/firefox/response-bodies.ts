// Firefox lets an extension see a response on its way to the page. Each piece is passed on before it is copied, and the
// filter steps out once it has enough.
import browser, { type WebRequest } from 'webextension-polyfill';
import { KEPT_BODY_CHARS } from '../../../../protocol/model/request.ts';
import { requestOf, responseOf } from '../../tab/request-events.ts';
import { bodyOf, whyNotKept } from '../../tab/request-history.ts';
import type { Tab } from '../../tab/tab.ts';

function copyBody(tab: Tab, details: WebRequest.OnHeadersReceivedDetailsType): undefined {
  const request = requestOf(tab, details);
  const response = responseOf(details);
  if (response.responseHeaders.location && response.status !== 201) return;
  if (!request || whyNotKept({ ...request, ...response })) return;
  const filter = browser.webRequest.filterResponseData(details.requestId);
  const decoder = new TextDecoder();
  let text = '';
  const keep = (isCut: boolean): void => tab.history.update(request, { responseBody: bodyOf(text, isCut) });
  filter.ondata = ({ data }): void => {
    filter.write(data);
    text += decoder.decode(data, { stream: true });
    keep(true);
    if (text.length > KEPT_BODY_CHARS) filter.disconnect();
  };
  filter.onstop = (): void => {
    filter.disconnect();
    keep(false);
  };
}

export function keepResponseBodies(tab: Tab, until: AbortSignal): void {
  const { onHeadersReceived } = browser.webRequest;
  const listener = copyBody.bind(undefined, tab);
  // A response waits for this listener, so the files that a page is built of go by.
  const types: WebRequest.ResourceType[] = ['main_frame', 'sub_frame', 'xmlhttprequest'];
  onHeadersReceived.addListener(listener, { urls: ['*://*/*'], tabId: tab.id, types }, ['blocking', 'responseHeaders']);
  until.addEventListener('abort', () => onHeadersReceived.removeListener(listener));
}
