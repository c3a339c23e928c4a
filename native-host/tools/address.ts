import * as z from 'zod';

/** "localhost:3000" has no scheme, though it looks like one. */
const SCHEME = /^[a-z][a-z\d+.-]*:(?!\d+($|[/?#]))/i;
/** A dot, a port or a slash tells an address from a mere word. */
const STARTS_WITH_HOST = /^(localhost$|[^\s./\\~][^\s/\\]*[.:/])/i;
/** Names and numbers for which no public certificate is usual. */
const LOCAL_HOST = /^[^.]+$|^[\d.]+$|\.(localhost|local|test|internal|lan|home\.arpa)$/;
/** No top-level domain is one of these, so a name that ends so is a file's. */
export const PAGE_EXTENSION = /\.(x?html?|svg|pdf)$/i;

/** Takes an address as people type one: "example.com" is https, and "localhost:3000" is http. */
function withScheme(typed: string): string {
  const address = typed.trim();
  const url = SCHEME.test(address) || !STARTS_WITH_HOST.test(address) ? null : URL.parse(`https://${address}`);
  if (!url || PAGE_EXTENSION.test(url.hostname)) return address;
  const secure = url.port ? url.port === '8443' : /^[^/]*:443($|[/?#])/.test(address) || !LOCAL_HOST.test(url.hostname);
  return `${secure ? 'https' : 'http'}://${address}`;
}

export const isFileUrl = (url: string): boolean => URL.parse(url)?.protocol === 'file:';

/** A client serves the file of a `file:` URL itself, and gives the host that address: see clients/local-pages.ts. */
export const urlArgument = z
  .string()
  .max(65_536)
  .overwrite(withScheme)
  .refine(
    (text) => /^(https?|file):$/.test(URL.parse(text)?.protocol ?? ''),
    'expected an http, https or file: URL, or an address such as example.com or localhost:3000',
  );
