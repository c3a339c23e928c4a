// What a download is called before the browser has named its file.

import { decodeForName } from '../../../protocol/words/percent-escapes.ts';
import { shortUrl } from '../../messages/page-events/short-url.ts';

/** A download's address, and in Chrome the one that it was redirected to. */
export const urlsOf = (item: { url: string; finalUrl?: string }): string[] =>
  [item.url, item.finalUrl ?? item.url].map(shortUrl);

export function nameInUrl(url: string): string {
  const path = /^https?:/.test(url) ? (URL.parse(url)?.pathname ?? '') : '';
  return decodeForName(path.slice(path.lastIndexOf('/') + 1)) || 'download';
}

/** The file's name, if this Content-Disposition header makes the response a download. */
export function attachmentName(disposition: string, url: string): string | undefined {
  if (!/^\s*attachment\b/i.test(disposition)) return undefined;
  const encoded = /\bfilename\*\s*=\s*utf-8'[^']*'([^;\s]+)/i.exec(disposition)?.[1];
  const [, quoted, bare] = /\bfilename\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^;]+))/i.exec(disposition) ?? [];
  return (encoded && decodeForName(encoded)) || quoted?.replace(/\\(.)/g, '$1') || bare?.trim() || nameInUrl(url);
}
