// Why a page did not load, and what to do about it. Chrome names its errors, and Firefox gives their numbers.
import { TabshotError } from '../../../protocol/rpc/errors.ts';

/** Stands for the prompt for a name and a password, which Firefox reports as no error. */
export const ASKS_FOR_PASSWORD = 'ERR_INVALID_AUTH_CREDENTIALS';

/** By their code in Firefox's network module. */
const FIREFOX_NETWORK_ERRORS: Record<number, string> = {
  2: 'NS_BINDING_ABORTED',
  3: 'NS_BINDING_REDIRECTED',
  4: 'NS_BINDING_RETARGETED',
  13: 'NS_ERROR_CONNECTION_REFUSED',
  14: 'NS_ERROR_NET_TIMEOUT',
  16: 'NS_ERROR_OFFLINE',
  18: 'NS_ERROR_UNKNOWN_PROTOCOL',
  19: 'NS_ERROR_PORT_ACCESS_NOT_ALLOWED',
  20: 'NS_ERROR_NET_RESET',
  27: 'NS_ERROR_INVALID_CONTENT_ENCODING',
  29: 'NS_ERROR_CORRUPTED_CONTENT',
  30: 'NS_ERROR_UNKNOWN_HOST',
  31: 'NS_ERROR_REDIRECT_LOOP',
  35: 'NS_ERROR_NET_ERROR_RESPONSE',
  36: 'NS_ERROR_NET_EMPTY_RESPONSE',
  42: 'NS_ERROR_UNKNOWN_PROXY_HOST',
  71: 'NS_ERROR_NET_INTERRUPT',
  72: 'NS_ERROR_PROXY_CONNECTION_REFUSED',
};

/** The same in its security module, where 0x2000 to 0x2fff are errors of TLS itself and the rest of certificates. */
const FIREFOX_SECURITY_ERRORS: Record<number, string> = {
  8179: 'SEC_ERROR_UNKNOWN_ISSUER',
  8181: 'SEC_ERROR_EXPIRED_CERTIFICATE',
  12276: 'SSL_ERROR_BAD_CERT_DOMAIN',
  16370: 'MOZILLA_PKIX_ERROR_SELF_SIGNED_CERT',
};

/** The error's name, in place of Firefox's "Error code 2152398861". */
export function errorName(error: string): string {
  const number = Number(/^Error code (\d+)$/.exec(error)?.[1]);
  const [module, code] = [number >>> 16, number & 0xffff];
  if (module === 0x804b) return FIREFOX_NETWORK_ERRORS[code] ?? error;
  if (module !== 0x805a) return error.replace(/^net::/, '');
  return FIREFOX_SECURITY_ERRORS[code] ?? (code >> 12 === 2 ? `SSL_ERROR ${number}` : `CERT_ERROR ${number}`);
}

/** Whether the load was stopped or became a download, and did not fail. */
export const isDropped = (name: string): boolean => /ABORTED|^NS_BINDING_/.test(name);

export const hasNoContent = (status: number | undefined): boolean => status === 204 || status === 205;

const BAD_CERTIFICATE = /(?<!CLIENT_AUTH_)CERT|UNKNOWN_ISSUER/;

/** Whether the browser now shows something that the user can answer. */
export const waitsForUser = (name: string): boolean => name === ASKS_FOR_PASSWORD || BAD_CERTIFICATE.test(name);

const CAUSES: [RegExp, cause: string, remedy: string][] = [
  [
    BAD_CERTIFICATE,
    "The browser does not trust the site's certificate",
    "Only the user can accept it, on the browser's warning page. Ask them to, or use the site's http:// address.",
  ],
  [/SSL/, 'The secure connection failed', 'If the server speaks plain HTTP, use http:// in the address.'],
  [/PROXY|TUNNEL|SOCKS/, "The browser's proxy did not reach the site", "Check the address, and the browser's proxy."],
  [/CONNECTION_REFUSED/, 'The connection was refused', 'Start the server, or check the port.'],
  [/NAME_NOT_RESOLVED|NAME_RESOLUTION|UNKNOWN_HOST/, "The host's name was not found in DNS", 'Check its spelling.'],
  [/DISCONNECTED|OFFLINE/, 'The browser is offline', 'Ask the user to check the network.'],
  [/TIMED_OUT|TIMEOUT|UNREACHABLE/, 'The server did not answer', 'Check the address and the network.'],
  // A busy Firefox can drop the report of the status.
  [/ERROR_RESPONSE/, 'The server answered with an HTTP error and no page', "Check the address and the server's log."],
  [/UNSAFE_PORT|PORT_ACCESS/, 'Browsers refuse to connect to this port', 'Run the server on another.'],
  [/REDIRECTS|REDIRECT_LOOP/, 'The server redirects in a loop', 'Check its redirects and its cookies.'],
  [/RESET|CLOSED|EMPTY_RESPONSE|INTERRUPT/, 'The server closed the connection with no answer', 'Check its log.'],
  [/BLOCKED_BY_(CLIENT|ADMINISTRATOR)/, "An extension or the browser's policy blocked it", 'Ask the user.'],
];

export interface LoadFailure {
  /** As `errorName` gives it. */
  error: string;
  /** Of the response, if one came. */
  status?: number;
}

/** Whole sentences that name the cause and the remedy. */
export function whyNotLoaded({ error, status = 0 }: LoadFailure): string {
  if (error === ASKS_FOR_PASSWORD) {
    return "The site asks the user to sign in with a name and a password (HTTP 401). Ask them to, in the browser's prompt, or put NAME:PASSWORD@ before the host in the address.";
  }
  if (hasNoContent(status)) return `The server answered HTTP ${status}, which has no content to show.`;
  if (isDropped(error)) return 'The load was stopped, by the page or by the user. Try again.';
  const known = CAUSES.find(([pattern]) => pattern.test(error));
  // Browsers show an error page of their own for an HTTP error with no body.
  if (status >= 400) return `The server answered HTTP ${status} with no page. Check the address and the server's log.`;
  const [, cause = 'The browser could not show it', remedy = 'Check the address and the server.'] = known ?? [];
  return `${cause} (${error}). ${remedy}`;
}

export class LoadError extends TabshotError {
  /** `openTab` is the tab that stays open for the user to answer in. */
  constructor(
    readonly failure: LoadFailure,
    openTab?: number,
  ) {
    const stays = openTab === undefined ? '' : ` Tab ${openTab} stays open for the user.`;
    super('NAVIGATION_FAILED', `The page could not be loaded. ${whyNotLoaded(failure)}${stays}`);
  }
}
