import { TabshotError } from '../../protocol/rpc/errors.ts';

const isLoopback = (host: string): boolean => /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/.test(host);

/** An origin as people type one ("Shop.example", a pasted address), in the form that browsers report. */
export function parseOrigin(typed: string): string {
  const refuse = (fault: string): TabshotError =>
    new TabshotError('INVALID_INPUT', `${fault} Give an exact origin, such as https://shop.example.`);
  const text = typed.trim();
  const hasScheme = /^[a-z][a-z\d+.-]*:\/\//i.test(text);
  const url = URL.parse(hasScheme ? text : `https://${text}`);
  // Not quoted, since it may hold a password.
  if (url?.username || url?.password) throw refuse('An origin has no user name or password in it.');
  const quoted = JSON.stringify(typed);
  if (/^[^?#]*\*/.test(text)) throw refuse(`${quoted} has a wildcard, and each origin must be listed.`);
  // "https//shop.example" would otherwise be the host "https".
  if (!url || !/^([\w-]+(\.[\w-]+)*\.?|\[[\da-f:]+\])$/.test(url.hostname) || /^https?$/.test(url.hostname)) {
    throw refuse(`${quoted} is not an origin.`);
  }
  if (!hasScheme && isLoopback(url.hostname)) {
    throw new TabshotError('INVALID_INPUT', `${quoted} could be http or https. Write it out: http://${text}`);
  }
  if (url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url.hostname))) return url.origin;
  throw refuse(`${quoted} is not https, and http is allowed only on loopback.`);
}
