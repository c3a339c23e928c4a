// What is taken out of text before the trail gets it.
import { withoutCardNumbers } from './scrubber.ts';

const GONE = '…';

const SECRET_WORD =
  /^(key|apikey|auth|authorization|bearer|code|sig|signature|jwt|sid|ssid|session|sessionid|otp|totp|pin|pw|pwd|pass|cvc|cvv|csc|cc|card|cardnumber|nonce|state|ticket|assertion|hmac|csrf|xsrf|saml\w*|reset|invite|magic)$|token|secret|passw|passcode|passphrase|credential|sessid|sessionid|(access|api|private|auth)key/;
/** A path segment after one of these is a secret even if it is short. */
const SECRET_STEP =
  /^(tokens?|keys?|secret|reset|reset-password|password-reset|verify|confirm|invite|magic|otp|code)$/i;
const MAX_NESTING = 3;

export const hasCardNumber = (text: string): boolean => withoutCardNumbers(text) !== text;

const decoded = (text: string): string => new URLSearchParams(`v=${text.replaceAll('&', '%26')}`).get('v') ?? text;

function isSecretName(name: string): boolean {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);
  return words.some((word) => SECRET_WORD.test(word));
}

/** Whether a run of letters and digits reads as random, and not as words with a number. */
function isRandom(run: string): boolean {
  const switches = run.match(/\d(?=[a-z])|[a-z](?=\d)/gi)?.length ?? 0;
  const humps = run.match(/[a-z](?=[A-Z])/g)?.length ?? 0;
  if (run.length >= 32 || (run.length >= 10 && switches >= 3)) return true;
  return run.length >= 16 && (switches >= 1 || humps > run.length / 5 || /^([A-Z]+|[a-f]+)$/.test(run));
}

function isTokenLike(text: string): boolean {
  const shaped = /[\da-f]{8}(-[\da-f]{4}){3}-|\beyJ[\w-]{8}|\b(sk|pk|rk|gh[pousr]|glpat|xox[a-z])[_-][\w-]{8}/i;
  return shaped.test(text) || hasCardNumber(text) || text.split(/[^a-z\d]+/i).some(isRandom);
}

class Cleaner {
  /** What was taken out, as it stood in the URL. */
  readonly taken: string[] = [];

  constructor(private readonly secretNames: ReadonlySet<string>) {}

  url(text: string, depth = 0): string {
    const url = URL.parse(text);
    if (!url) return '';
    if (!url.host) return url.protocol === 'about:' ? `about:${url.pathname}` : url.protocol;
    this.taken.push(url.username, url.password);
    const rest = this.#relative(url.pathname + url.search, depth);
    return `${url.protocol}//${url.host}${rest}${url.hash && `#${this.#relative(url.hash.slice(1), depth)}`}`;
  }

  #take(text: string): string {
    this.taken.push(text);
    return GONE;
  }

  /** A path with a query. A fragment may be either, or both. */
  #relative(text: string, depth: number): string {
    const [, path = '', query] = /^([^?]*)(?:\?(.*))?$/s.exec(text) ?? [];
    const segments = /^[^/]*=/.test(path) ? [path] : path.split('/');
    const cleaned = segments.map((segment, index) => {
      if (/=[^=]/.test(segment)) return this.#pairs(segment, depth);
      const announced = SECRET_STEP.test(segments[index - 1] ?? '') && /\d|[a-z][A-Z]/.test(segment);
      return announced || isTokenLike(decoded(segment)) ? this.#take(segment) : segment;
    });
    return cleaned.join('/') + (query === undefined ? '' : `?${this.#pairs(query, depth)}`);
  }

  #pairs(text: string, depth: number): string {
    return text.replace(/[^&;]+/g, (pair) => {
      const [, name = '', value] = /^([^=]*)(?:=(.*))?$/s.exec(pair) ?? [];
      if (isTokenLike(decoded(name))) return this.#take(pair);
      return value ? `${name}=${this.#value(decoded(name), value, depth)}` : pair;
    });
  }

  #value(name: string, value: string, depth: number): string {
    if (isSecretName(name) || this.secretNames.has(name)) return this.#take(value);
    const plain = decoded(value);
    if (!/^(https?:\/)?\//.test(plain)) return isTokenLike(plain) ? this.#take(value) : value;
    // A "next" or "redirect" parameter carries a URL with secrets of its own.
    if (depth === MAX_NESTING) return this.#take(value);
    const inner = plain.startsWith('/') ? this.#relative(plain, depth + 1) : this.url(plain, depth + 1);
    return inner === plain ? value : encodeURIComponent(inner);
  }
}

/**
 * A page's URL and title without their key- and token-like parts. `secretNames` are the names of sensitive fields,
 * which a form may have put into the query.
 */
export function storedPage(
  page: { url: string; title: string },
  secretNames: ReadonlySet<string> = new Set(),
): { url: string; title: string } {
  const cleaner = new Cleaner(secretNames);
  const url = cleaner.url(page.url);
  // A page without a title goes by its URL, and some pages quote a part of it.
  const quoted = cleaner.taken.flatMap((part) => [part, decoded(part)]).filter((part) => part.length >= 3);
  const title = quoted
    .sort((a, b) => b.length - a.length)
    .reduce((rest, part) => rest.replaceAll(part, GONE), page.title)
    .replace(/([\w-]{1,40})=([^\s&]+)/g, (pair, name: string) => (isSecretName(name) ? `${name}=${GONE}` : pair))
    .replace(/[\w.-]{10,}/g, (word) => (isTokenLike(word) ? GONE : word));
  return { url, title: withoutCardNumbers(title) };
}
