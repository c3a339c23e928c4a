// page_requests: the extension's history of a tab, redacted and bounded.
import type { ReadRequests } from '../../../protocol/calls/causes.ts';
import {
  BODY_CHARS,
  type Body,
  type HeaderValues,
  hasRequestFailed,
  isLoadedFile,
} from '../../../protocol/model/request.ts';
import { redactBody } from '../../../protocol/redact/bodies.ts';
import { redactAddress, redactNamed } from '../../../protocol/redact/redactor.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { counted, shortened } from '../../../protocol/words/amounts.ts';
import type { ListedRequest, RequestDetails, RequestList } from '../../tools/cause-answers.ts';

const MAX_LISTED = 60;
/** A longer list leaves out the files that loaded. */
const MAX_WITH_FILES = 12;
const MAX_URL_CHARS = 300;
const MAX_HEADER_CHARS = 1000;
/** In a list, this many of a script's latest requests have the start of their bodies, as do all that failed. */
const LATEST_WITH_BODIES = 8;
const START_CHARS = 300;

const CLOSED_SITE =
  'The user has not allowed the site of this request, so its headers and bodies are left out. tab_open on that site asks them.';

type Read = ReadRequests['requests'][number];
/** The names of the sensitive fields that the session has met. */
type FieldNames = ReadonlySet<string> | undefined;

function listed({ content: _content, ...request }: Read, names: FieldNames, maxChars = MAX_URL_CHARS): ListedRequest {
  return { ...request, url: shortened(redactAddress(request.url, request.url, names), maxChars) };
}

function headersOf(headers: HeaderValues | undefined, url: string, names: FieldNames): HeaderValues | undefined {
  const shown = Object.entries(headers ?? {}).map(([name, value]) => [
    name,
    shortened(
      /^(referer|location)$/.test(name) ? redactAddress(value, url, names) : redactNamed(name, value, url),
      MAX_HEADER_CHARS,
    ),
  ]);
  return headers && Object.fromEntries(shown);
}

/** The text is cut last, as half a key would no longer be known for one. */
function textOf(body: Body | undefined, url: string, names: FieldNames, maxChars: number): string | undefined {
  if (!body || 'missing' in body) return undefined;
  const text = redactBody(body.text, url, names);
  return shortened(body.isCut ? `${text}…` : text, maxChars);
}

function bodyWarnings(name: string, body: Body | undefined): string[] {
  if (body && 'missing' in body) return [`The ${name}'s body is not known: ${body.missing}.`];
  const isCut = body && (body.isCut || body.text.length > BODY_CHARS);
  return isCut ? [`This is only the start of the ${name}'s body, of at most ${counted(BODY_CHARS, 'character')}.`] : [];
}

export function requestDetails({ requests: [request] }: ReadRequests, names: FieldNames): RequestDetails {
  if (!request) {
    throw new TabshotError(
      'INVALID_INPUT',
      'The tab has no request with that id, or keeps it no longer. page_requests without id lists them.',
    );
  }
  const { url, content } = request;
  const summary = listed(request, names, BODY_CHARS);
  if (!content) return { ...summary, warnings: [CLOSED_SITE] };
  return {
    ...summary,
    requestHeaders: headersOf(content.requestHeaders, url, names),
    requestBody: textOf(content.requestBody, url, names, BODY_CHARS),
    responseHeaders: headersOf(content.responseHeaders, url, names),
    responseBody: textOf(content.responseBody, url, names, BODY_CHARS),
    warnings: [...bodyWarnings('request', content.requestBody), ...bodyWarnings('response', content.responseBody)],
  };
}

/** `match` is looked for in what the caller would see, so that it cannot be used to guess a secret. */
export function requestList(
  { requests, truncated, hasWithheld }: ReadRequests,
  match: string | undefined,
  names: FieldNames,
): RequestList {
  const wanted = match?.toLowerCase() ?? '';
  const matching = requests.filter((request) => {
    const { method, url } = listed(request, names, Infinity);
    return `${method} ${url}`.toLowerCase().includes(wanted);
  });
  const own = matching.filter((request) => !isLoadedFile(request));
  const notable = matching.length <= MAX_WITH_FILES || (match && own.length === 0) ? matching : own;
  const files = matching.length - notable.length;
  const warnings = [
    files > 0 && `Left out: ${counted(files, 'file')} that loaded, such as scripts and images. \`match\` finds them.`,
    (truncated || notable.length > MAX_LISTED) && 'Older requests are left out.',
    hasWithheld && 'The requests of pages and frames that the user has not allowed are left out.',
    requests.length === 0 &&
      !hasWithheld &&
      'The tab has made no request since this session came to it. Repeat the action, or use page_navigate {history: "reload"}.',
  ];
  const latest = notable.filter(({ content }) => content).slice(-LATEST_WITH_BODIES);
  const startOf = (request: Read, body: 'requestBody' | 'responseBody'): string | undefined =>
    latest.includes(request) || hasRequestFailed(request)
      ? textOf(request.content?.[body], request.url, names, START_CHARS) || undefined
      : undefined;
  return {
    requests: notable.slice(-MAX_LISTED).map((request) => ({
      ...listed(request, names),
      requestStart: startOf(request, 'requestBody'),
      responseStart: startOf(request, 'responseBody'),
    })),
    warnings: warnings.filter((warning) => typeof warning === 'string'),
  };
}
