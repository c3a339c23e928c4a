// The scripts and style sheets of a tab's page, fetched again for their source maps. The extension fetches them, without
// cookies, so that the page neither sees that nor has it among its requests.
import { AnyMap, originalPositionFor, type TraceMap } from '@jridgewell/trace-mapping';
import { isLoopback } from '../../../protocol/model/sites.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { SIDE_ANSWER_MS } from '../../messages/page-calls.ts';
import type { RequestHistory } from '../tab/request-history.ts';

const MAX_FILES = 100;
const MAX_FILE_BYTES = 20_000_000;
/** A stack also names the page itself, for a script that is written in it. To ask for a page again can change things. */
const SCRIPT_PATH = /\.([cm]?[jt]sx?|vue|svelte|astro|mdx)$/;
const MAP_COMMENT = /[#@] sourceMappingURL=([^\s*]+)/g;

/** Lines and columns count from 1. */
export interface Place {
  url: string;
  line: number;
  column: number;
}

export function originalOf(map: TraceMap, { line, column }: Omit<Place, 'url'>): Place | undefined {
  const found = originalPositionFor(map, { line, column: Math.max(0, column - 1) });
  return found.source === null ? undefined : { url: found.source, line: found.line, column: found.column + 1 };
}

function limited(): TransformStream<Uint8Array, Uint8Array> {
  let bytesLeft = MAX_FILE_BYTES;
  return new TransformStream({
    transform(piece, output) {
      bytesLeft -= piece.length;
      if (bytesLeft < 0) throw new Error('The file is too large.');
      output.enqueue(piece);
    },
  });
}

export class SourceFiles {
  readonly #maps = new Map<string, Promise<TraceMap | undefined>>();
  #fetchesLeft = MAX_FILES;

  constructor(
    private readonly history: RequestHistory,
    private readonly pageUrl: string,
    private readonly mayFetch: (url: string) => boolean,
  ) {}

  /** Undefined if it cannot be had, is not of that type, or has changed since the page loaded it. */
  text(url: string, type = /./): Promise<string | undefined> {
    return this.#fetch(url, type).catch(ignoring('the place is given as the browser knows it'));
  }

  async #fetch(url: string, type: RegExp): Promise<string | undefined> {
    // A page must not reach this machine's servers through the extension, by naming one in an error or an import.
    const isWithinReach = /^https?:/.test(url) && (!isLoopback(url) || isLoopback(this.pageUrl));
    if (!url.startsWith('data:') && !(isWithinReach && this.mayFetch(url) && this.#fetchesLeft-- > 0)) return undefined;
    const signal = AbortSignal.timeout(SIDE_ANSWER_MS);
    // A development server makes a script of a style sheet unless this names CSS.
    const headers = { accept: type.test('text/css') && !type.test('text/javascript') ? 'text/css' : '*/*' };
    const response = await fetch(url, { credentials: 'omit', redirect: 'error', cache: 'no-cache', headers, signal });
    const { ok, body } = response;
    const isSame = !this.history.hasChanged(url, response.headers.get('etag'));
    if (ok && isSame && type.test(response.headers.get('content-type') ?? ''))
      return new Response(body?.pipeThrough(limited())).text();
    await response.body?.cancel();
    return undefined;
  }

  /** The map that a file's text names. A page cannot have the extension ask another origin for it. */
  async mapIn(text: string, url: string): Promise<TraceMap | undefined> {
    const named = [...text.matchAll(MAP_COMMENT)].at(-1)?.[1];
    const address = named && URL.parse(named, url);
    const isInline = named?.startsWith('data:');
    if (!address || !(isInline || address.origin === new URL(url).origin)) return undefined;
    const parse = (json: string | undefined): TraceMap | undefined =>
      json ? new AnyMap(json, isInline ? url : address.href) : undefined;
    return this.text(address.href).then(parse).catch(ignoring('the map is damaged'));
  }

  /** Where a place in a script was written, if a source map tells. */
  async original(place: Place): Promise<Place | undefined> {
    const { url } = place;
    if (!SCRIPT_PATH.test(URL.parse(url)?.pathname ?? '') || place.line < 1) return undefined;
    const reading = this.#maps.get(url) ?? this.text(url, /script/).then((text) => this.mapIn(text ?? '', url));
    this.#maps.set(url, reading);
    const map = await reading;
    return map && originalOf(map, place);
  }
}
