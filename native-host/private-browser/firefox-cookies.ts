// WebDriver's own cookie commands reach only the open page's cookies, so these scripts run in Firefox's own window.
import * as z from 'zod';
import { type Cookie, cookieSchema } from '../link/cookies.ts';
import type { Marionette } from './marionette.ts';

const SAME_SITE = `
  const { SAMESITE_STRICT, SAMESITE_LAX, SAMESITE_NONE, SAMESITE_UNSET, SCHEME_HTTP, SCHEME_HTTPS } = Ci.nsICookie;
  const SAME_SITE = { Strict: SAMESITE_STRICT, Lax: SAMESITE_LAX, None: SAMESITE_NONE };
  // Firefox writes an IPv6 address without its brackets.
  const withBrackets = (host) => (host.includes(':') ? '[' + host + ']' : host);`;

/** It answers in JSON, as Marionette turns what is undefined into null. A partition key reads "(https,site.example,f)". */
const READ = `${SAME_SITE}
  return JSON.stringify(Services.cookies.cookies.map((cookie) => {
    const [scheme, site, ...flags] = cookie.originAttributes.partitionKey.slice(1, -1).split(',');
    return {
      name: cookie.name,
      value: cookie.value,
      domain: withBrackets(cookie.host),
      path: cookie.path,
      secure: cookie.isSecure,
      httpOnly: cookie.isHttpOnly,
      sameSite: Object.keys(SAME_SITE).find((name) => SAME_SITE[name] === cookie.sameSite),
      expires: cookie.isSession ? undefined : cookie.expiry,
      partition: site ? { topLevelSite: scheme + '://' + site, hasCrossSiteAncestor: flags.includes('f') } : undefined,
    };
  }));`;

const SET = `${SAME_SITE}
  for (const { name, value, domain, path, secure, httpOnly, sameSite, expires, partition } of arguments[0]) {
    const top = partition && new URL(partition.topLevelSite);
    const isForeign = partition?.hasCrossSiteAncestor && ('.' + domain).endsWith('.' + top.hostname);
    const partitionKey = top ? '(' + top.protocol.slice(0, -1) + ',' + top.hostname + (isForeign ? ',f)' : ')') : '';
    Services.cookies.add(
      domain.replace(/[[\\]]/g, ''), path, name, value, secure, httpOnly, !expires,
      Math.floor(expires ?? Number.MAX_SAFE_INTEGER), { partitionKey }, SAME_SITE[sameSite] ?? SAMESITE_UNSET,
      secure ? SCHEME_HTTPS : SCHEME_HTTP, Boolean(partition),
    );
  }`;

export async function readFirefoxCookies(run: Marionette['run']): Promise<Cookie[]> {
  const { value } = z.object({ value: z.string() }).parse(await run(READ, []));
  return z.array(cookieSchema).parse(JSON.parse(value));
}

export async function setFirefoxCookies(run: Marionette['run'], cookies: Cookie[]): Promise<void> {
  await run(SET, [cookies]);
}
