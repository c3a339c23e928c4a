import type { TabInfo } from '../../protocol/calls/tabs.ts';

/** A URL without its query, fragment or user. Of a URL that is its own content, such as `data:`, only the scheme. */
function bareUrl(text: string): string {
  const url = URL.parse(text);
  if (!url) return '';
  if (url.host) return `${url.protocol}//${url.host}${url.pathname.replace(/;.*/, '')}`;
  return url.protocol === 'about:' ? `about:${url.pathname}` : url.protocol;
}

/** A page without a title goes by its URL, and some pages put parts of their query in it. */
function bareTitle(title: string, text: string): string {
  const url = URL.parse(text);
  if (!url) return title;
  if (!url.host && url.protocol !== 'about:') return '';
  const namesItself = url.host !== '' && /[?#]/.test(title) && title.includes(url.host);
  const values = [url.search, url.hash].flatMap((part) => [...new URLSearchParams(part.slice(1))].flat());
  return values
    .filter((value) => /^\S{12,}$|^(?=.*\d)\S{6,}$/.test(value))
    .flatMap((value) => [value, encodeURIComponent(value)])
    .reduce((rest, value) => rest.replaceAll(value, '…'), namesItself ? title.replace(/[?#].*/s, '') : title);
}

/** A tab's title and URL as an agent may see them. */
export function publicPage({ title, url }: Pick<TabInfo, 'title' | 'url'>): { title: string; url: string } {
  return { title: bareTitle(title, url), url: bareUrl(url) };
}
