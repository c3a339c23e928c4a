// What page_requests tells: a tab's requests since a session came to it. It is bounded, lives in memory, and ends with the
// tab's last session. request-events.ts feeds it, and the tab's driver adds the bodies of responses.
import { keepAsNewest } from '../../../protocol/model/newest.ts';
import {
  type Body,
  isLoadedFile,
  KEPT_BODY_CHARS,
  type RequestContent,
  type RequestSummary,
} from '../../../protocol/model/request.ts';

const MAX_REQUESTS = 500;
const MAX_CHARS = 4_000_000;
const MAX_URL_CHARS = 4000;
const MAX_SECRETS = 200;
const MAX_VERSIONS = 5000;

const TEXT_TYPE = /^text\/|json|xml|javascript|graphql|x-www-form-urlencoded|^$/i;
export const STREAM_TYPE = /^(text\/event-stream|video\/|audio\/|multipart\/x-mixed-replace)|mpegurl|dash\+xml/i;

export interface PastRequest extends Omit<RequestSummary, 'ms'>, RequestContent {
  /** The browser's own id, which the steps of a redirect share. */
  key: string;
  /** It is for the tab's own page, and not for a frame's. */
  isPage?: boolean;
  /** The frame of the document that made it. */
  frameId: number;
  /** The addresses or origins that it tells of besides its own: of its document, and of what was redirected to it. */
  madeBy: string[];
  beganAt: number;
  isHeardLate?: boolean;
  answeredAt?: number;
  endedAt?: number;
}

/** The page, or the user, no longer wanted it. */
export const isCancelled = (error: string): boolean => /ABORT|PARSED_DATA_CACHED/.test(error);

/** A mere slice would keep all of the text in memory. */
const startOf = (text: string, chars: number): string =>
  text.length > chars ? structuredClone(text.slice(0, chars)) : text;

export const keptUrl = (url: string): string => (url.length > MAX_URL_CHARS ? `${startOf(url, MAX_URL_CHARS)}…` : url);

export const bodyOf = (text: string, isCut = false): Body => ({
  text: startOf(text, KEPT_BODY_CHARS),
  isCut: isCut || text.length > KEPT_BODY_CHARS,
});

/** Why the body of a response is not worth keeping, if it is not. */
export function whyNotKept(request: Pick<PastRequest, 'type' | 'status' | 'responseHeaders'>): string | undefined {
  const { 'content-type': type = '', 'content-disposition': disposition = '' } = request.responseHeaders ?? {};
  if (STREAM_TYPE.test(type)) return 'it is a stream';
  if (!TEXT_TYPE.test(type)) return 'it is not text';
  if (request.type === 'document' && /^attachment/i.test(disposition)) return 'it is a download';
  return isLoadedFile(request) ? 'tabshot does not keep the files that a page is built of' : undefined;
}

function charsOf({ url, requestHeaders, responseHeaders, requestBody, responseBody }: PastRequest): number {
  const parts = [requestHeaders, responseHeaders, requestBody, responseBody].flatMap((part) =>
    Object.entries(part ?? {}).flat(),
  );
  return parts.reduce((sum: number, part) => sum + `${part}`.length, url.length);
}

export class RequestHistory {
  /** Whether older requests have made room for these. */
  isTruncated = false;
  /** A session has asked for the requests, so Chrome's debugger is worth its bar here. */
  wasRead = false;
  /** The address of the tab's page. */
  page = '';
  /** Each request with its size, oldest first. */
  readonly #requests = new Map<PastRequest, number>();
  readonly #latestByKey = new Map<string, PastRequest>();
  /** When each session came. */
  readonly #sessions = new Map<number, number>();
  /** What each document's sensitive fields hold, and what any held when a request left. */
  readonly #heldNow = new Map<string, string[]>();
  #heldThen: string[] = [];
  /** The ETag of each file as the tab last loaded it. */
  readonly #versions = new Map<string, string>();
  #listening: AbortController | undefined;
  #lastId = 0;
  #chars = 0;

  constructor(private readonly listen: (until: AbortSignal) => void) {}

  get isKept(): boolean {
    return this.#listening !== undefined;
  }

  get all(): PastRequest[] {
    return [...this.#requests.keys()];
  }

  /** A form's fields have gone with their page by the time that its request is read. */
  get secrets(): string[] {
    return [...new Set([...this.#heldThen, ...[...this.#heldNow.values()].flat()])].slice(-MAX_SECRETS);
  }

  keepFor(session: number, page: string): void {
    if (!this.#sessions.has(session)) this.#sessions.set(session, Date.now());
    if (this.#listening) return;
    this.page = page;
    this.#listening = new AbortController();
    this.listen(this.#listening.signal);
  }

  release(isWorking: (session: number) => boolean): void {
    for (const session of this.#sessions.keys()) if (!isWorking(session)) this.#sessions.delete(session);
    if (this.#sessions.size > 0) return;
    this.#listening?.abort();
    for (const kept of [this.#requests, this.#latestByKey, this.#heldNow, this.#versions]) kept.clear();
    [this.#listening, this.#heldThen, this.#chars, this.isTruncated, this.wasRead] = [undefined, [], 0, false, false];
  }

  since(session: number | undefined): PastRequest[] {
    const cameAt = this.#sessions.get(session ?? -1) ?? Infinity;
    return this.all.filter(({ beganAt }) => beganAt >= cameAt);
  }

  withKey(key: string): PastRequest | undefined {
    return this.#latestByKey.get(key);
  }

  /** Whether the file that has this ETag now is other than the one that the page loaded, as far as that is known. */
  hasChanged(url: string, etag: string | null): boolean {
    const loaded = this.#versions.get(url);
    if (loaded && etag) return loaded !== etag;
    // A development server sends an edited file under its path with a new query.
    const path = `${url.replace(/\?.*/, '')}?`;
    return !loaded && [...this.#versions.keys()].some((other) => other.startsWith(path));
  }

  noteSecrets(documentId: string, values: string[]): void {
    if (this.isKept) keepAsNewest(this.#heldNow, documentId, values, MAX_SECRETS);
  }

  add(facts: Omit<PastRequest, 'id'>): PastRequest {
    const request = { ...facts, url: keptUrl(facts.url), id: ++this.#lastId };
    if (!this.isKept) return request;
    if (!isLoadedFile(request)) this.#heldThen = this.secrets;
    this.#latestByKey.set(request.key, request);
    this.#requests.set(request, 0);
    this.update(request, {});
    return request;
  }

  update(request: PastRequest, change: Partial<PastRequest>): void {
    const before = this.#requests.get(request);
    if (before === undefined) return;
    const chars = charsOf(Object.assign(request, change));
    this.#requests.set(request, chars);
    this.#chars += chars - before;
    const etag = isLoadedFile(request) ? change.responseHeaders?.etag : undefined;
    if (etag) keepAsNewest(this.#versions, request.url, etag, MAX_VERSIONS);
    while (this.#requests.size > MAX_REQUESTS || this.#chars > MAX_CHARS) this.#dropOne();
  }

  /** A development server sends a page as hundreds of files, which must not push out the page's own calls. */
  #dropOne(): void {
    const { all } = this;
    const file = this.#chars > MAX_CHARS ? undefined : all.find((one) => one.endedAt && isLoadedFile(one));
    for (const dropped of file ? [file] : all.slice(0, 1)) {
      this.#chars -= this.#requests.get(dropped) ?? 0;
      this.#requests.delete(dropped);
      if (this.withKey(dropped.key) === dropped) this.#latestByKey.delete(dropped.key);
    }
    this.isTruncated = true;
  }
}
