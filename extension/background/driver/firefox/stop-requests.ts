// Firefox asks a listener about each request. Every request of the browser then waits for it, so it listens to no
// more than the rules need.
import browser, { type WebRequest } from 'webextension-polyfill';
import { DOCUMENT_TYPES, type DocumentRequest, judge, type RequestRule } from '../request-rules.ts';

type Listener = (details: WebRequest.OnBeforeRequestDetailsType) => WebRequest.BlockingResponse;

let inForce: RequestRule[] = [];
let hear: ((request: DocumentRequest) => void) | undefined;

const onDocumentRequest: Listener = (details) => {
  const request = judge(inForce, details);
  if (details.type !== 'object') hear?.(request);
  return { cancel: request.stopped };
};
const onAnyRequest: Listener = (details) => ({ cancel: judge(inForce, details).stopped });

function listen(listener: Listener, wanted: boolean, types?: WebRequest.ResourceType[]): void {
  const { onBeforeRequest } = browser.webRequest;
  if (!wanted) onBeforeRequest.removeListener(listener);
  else if (!onBeforeRequest.hasListener(listener))
    onBeforeRequest.addListener(listener, { urls: ['*://*/*'], types }, ['blocking']);
}

export async function stopRequests(
  rules: RequestRule[],
  onDocument: (request: DocumentRequest) => void,
): Promise<void> {
  inForce = rules;
  hear = onDocument;
  listen(onDocumentRequest, rules.length > 0, [...DOCUMENT_TYPES]);
  listen(
    onAnyRequest,
    rules.some(({ sites }) => sites.blockedHosts.length > 0),
  );
}
