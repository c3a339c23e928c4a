// page_requests: a tab's history as the caller may see it.
import type { ReadRequests } from '../../../protocol/calls/causes.ts';
import type { Policy } from '../../../protocol/model/policy.ts';
import type { Body, HeaderValues, RequestContent, RequestSummary } from '../../../protocol/model/request.ts';
import { isClosedTo, isOnSite } from '../../../protocol/model/sites.ts';
import { GAP, patternOf } from '../../../protocol/redact/redactor.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { BLOCKED_SITE } from '../console/hide-secrets.ts';
import type { Job } from '../job/job.ts';
import { secretsOf } from '../job/page-secrets.ts';
import { isCancelled, type PastRequest, whyNotKept } from '../tab/request-history.ts';
import { infoOf } from '../tab-info.ts';

const SENT_BY_CLOSED_SITE = { missing: 'it came from a site that the user has not allowed' };

function summaryOf(request: PastRequest, policy: Policy): RequestSummary {
  const { id, method, url, status, type, beganAt, endedAt, error, madeBy } = request;
  if (isOnSite(url, policy.blockedHosts)) return { id, method, url: BLOCKED_SITE, type };
  // An address in a sandboxed frame may be that closed site's own.
  const isClosedPage = isClosedTo(policy, url) && (type === 'document' || madeBy.includes('null'));
  if (isClosedPage) return { id, method, url: new URL(url).origin, type };
  // A response that the page has no further use for ends in this way too.
  const shownError = error && isCancelled(error) ? (status ? undefined : 'cancelled') : error;
  return {
    id,
    method,
    url,
    status,
    type,
    ms: endedAt && !request.isHeardLate ? Math.round(endedAt - beganAt) : undefined,
    error: shownError,
  };
}

function responseBodyOf(request: PastRequest, { driver }: Job): Body | undefined {
  const { responseBody, status, method, responseHeaders, endedAt, error } = request;
  const isUnanswered = !status && (!endedAt || error);
  const hasNone = isUnanswered || method === 'HEAD' || status === 101 || status === 204 || responseHeaders?.location;
  if (responseBody || hasNone) return responseBody;
  const isOfPage = request.type === 'fetch' || request.type === 'document';
  const missing = whyNotKept({ ...request, status: isOfPage ? status : undefined });
  return { missing: missing ?? (endedAt ? driver.whyNoBody : 'it has not ended, or the page has not read it') };
}

function contentOf(request: PastRequest, job: Job, hide: (text: string) => string): RequestContent {
  const body = (kept: Body | undefined): Body | undefined =>
    kept && 'text' in kept ? { ...kept, text: hide(kept.text) } : kept;
  const headers = (kept: HeaderValues | undefined): HeaderValues | undefined =>
    kept && Object.fromEntries(Object.entries(kept).map(([name, value]) => [name, hide(value)]));
  return {
    requestHeaders: headers(request.requestHeaders),
    requestBody: body(request.requestBody),
    responseHeaders: headers(request.responseHeaders),
    responseBody: body(responseBodyOf(request, job)),
  };
}

/** With `id`, that request and its content. Else all of them, and the content of those that a script has made. */
export async function readRequests(job: Job, id: number | undefined): Promise<ReadRequests> {
  const { tab, policy } = job;
  tab.history.wasRead = true;
  await job.driver.awaitBodies().catch(ignoring('a body that is missing says so'));
  const secrets = patternOf(await secretsOf(job));
  await job.enforcePolicy();
  const hide = (text: string): string => text.replace(secrets, GAP);
  const made = tab.history.since(policy.session?.id);
  const shown = made.flatMap((request) => {
    if (!request.madeBy.some((url) => isClosedTo(policy, url))) return request;
    // The tab's own page is the agent's to see, but not what another site has sent along with it.
    return request.isPage
      ? { ...request, requestHeaders: undefined, requestBody: request.requestBody && SENT_BY_CLOSED_SITE }
      : [];
  });
  const requests = shown
    .filter((request) => (id ?? request.id) === request.id)
    .map((request) => {
      const summary = summaryOf(request, policy);
      const isWanted = id !== undefined || request.type === 'fetch';
      const content = isWanted && !isClosedTo(policy, request.url) ? contentOf(request, job, hide) : undefined;
      return { ...summary, url: hide(summary.url), content };
    });
  return {
    requests,
    truncated: tab.history.isTruncated,
    hasWithheld: shown.length < made.length,
    page: infoOf(job.browserTab),
  };
}
