// The one redactor: for addresses, titles, links, dialogs, the console and the trail. A value becomes "…" when its name
// (names.ts) or its shape (shapes.ts) says that it is a secret. All else stays as it was written.
//
// The vault does not rely on this. Its blackout is an allow-list, in native-host/redact.
import { isLoopback } from '../model/sites.ts';
import { NAMING_STEP, SECRET_STEP, secrecyOf } from './names.ts';
import { AUTHORIZATION, isPlain, KEY, looksRandom, replaceCards, USER_AND_PASSWORD, UUID } from './shapes.ts';

export const GAP = '…';

/** A shorter word has too little in it to be a key. */
const MIN_KEY = 16;
/** A shorter value is found in any text by chance. */
const MIN_VALUE = 3;
const MAX_NESTING = 3;

/** A whole address, or a path that stands on its own. Neither ends with the punctuation of the sentence around it. */
const ADDRESS = /((?:\b[a-z][a-z\d+.-]{0,30}:\/\/|(?<![^\s"'`(])\/(?=[\w@.-]+[/?]))[^\s"'`<>\\]*[^\s"'`<>\\.,;:)])/i;
/** A UUID, a git or database hash, a serial number or a product code. */
const ID = new RegExp(`^(${UUID.source}|([\\da-f]{7,24}|[\\da-f]{40})(\\.{2,3}[\\da-f]{7,40})?|[\\dA-Z]{10})$`);
/** A bundler puts a hash into these names. */
const BUNDLE = /\.([cm]?js|css|wasm|map|woff2?)$/;
const NAME = /([a-z][\w-]{0,40})(\\?["']?\s?[:=]\s?)/;
/** The names in an address are left to `cleanAddress`. */
const ADDRESS_OR_NAME = new RegExp(`${ADDRESS.source}|${NAME.source}`, 'gi');
/** In quotes, which JSON inside JSON escapes, or up to the next separator. */
const VALUE = /^(\\"(?:(?!\\").)*\\"|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[^\s,;&)}\]{[]+)/;

interface PageName {
  url: string;
  title: string;
}

interface Rules {
  /** Whether a word that looks random is only an id. */
  isId: (word: string) => boolean;
  /** The names of sensitive fields, which a form may have put into a query. */
  fieldNames?: ReadonlySet<string>;
  /** Collects what is taken out of an address. */
  taken?: string[];
  /** How many addresses this one is inside of. */
  depth?: number;
}

/** A developer's own servers are full of ids, which the developer's agent needs. */
const rulesAt = (url: string): Rules => ({ isId: () => isLoopback(url) });

const decoded = (text: string): string => new URLSearchParams(`v=${text.replaceAll('&', '%26')}`).get('v') ?? text;

function take(part: string, { taken }: Rules): string {
  taken?.push(part);
  return GAP;
}

/** Whether `name=value` is a secret by its name. */
function isNamedSecret(name: string, value: string): boolean {
  const secrecy = /^(true|false|null|undefined)$/.test(value) ? undefined : secrecyOf(name);
  return secrecy === 'either' ? /^[\w.~+/= -]+$/.test(value) && !isPlain(value) : secrecy !== undefined;
}

/** Sentences have colons too, as in "unexpected token: identifier", "code: 404" and "Reset password: Acme". */
function isNamedSecretInText(name: string, joint: string, written: string): boolean {
  const value = written.replace(/^\\?["']|\\?["']$/g, '');
  if (value.length < MIN_VALUE || !isNamedSecret(name, value)) return false;
  if (joint.includes('=')) return true;
  if (secrecyOf(name) === 'password') return !/^[A-Z][a-z]+$/.test(written);
  return secrecyOf(name) === 'secret' && !/^[a-z]+(-[a-z]+)*$/i.test(written);
}

/** A harmless value may be a query or a JSON text with names of its own, so the search goes on inside it. */
function withoutNamedValues(text: string): string {
  let kept = '';
  let from = 0;
  for (const { 0: start, 2: name = '', 3: joint = '', index } of text.matchAll(ADDRESS_OR_NAME)) {
    if (index < from || !secrecyOf(name)) continue;
    const at = index + start.length;
    const value = VALUE.exec(text.slice(at))?.[0] ?? '';
    if (!isNamedSecretInText(name, joint, value)) continue;
    kept += text.slice(from, at) + GAP;
    from = at + value.length;
  }
  return kept + text.slice(from);
}

/** Takes out what is a secret by its shape, from text that has no address in it. */
function cleanWords(text: string, { isId }: Rules): string {
  return replaceCards(text.replace(KEY, GAP), GAP).replace(/[\w+/-]+={0,2}(\.\w+$)?/g, (word) =>
    word.length >= MIN_KEY && !isId(word) && !BUNDLE.test(word) && looksRandom(word) ? GAP : word,
  );
}

function isSecretSegment(segment: string, before: string[], rules: Rules): boolean {
  if (cleanWords(segment, { isId: () => true }) !== segment) return true;
  const previous = before.at(-1) ?? '';
  // Some links name the user between the two, as in /reset/42/token.
  if (!before.slice(-2).some((step) => SECRET_STEP.test(step))) {
    const isId = rules.isId(segment) || BUNDLE.test(segment) || (NAMING_STEP.test(previous) && ID.test(segment));
    return !isId && (looksRandom(segment) || /\d{16}/.test(segment));
  }
  // A step of many words is the title of an article, as in /how-to-reset-your-router/2024.
  const isAnnounced = SECRET_STEP.test(previous) && !/[-_].*[-_].*[-_]/.test(previous);
  const isWords = isPlain(segment) && !/[A-Z]{2}/.test(segment);
  return looksRandom(segment) || (isAnnounced && !isWords && /^[\w.~=+-]+$/.test(segment));
}

function cleanValue(name: string, value: string, rules: Rules): string {
  const { fieldNames, depth = 0 } = rules;
  const plain = decoded(value);
  const isAddress = /^([a-z][a-z\d+.-]*:\/)?\//i.test(plain);
  if (fieldNames?.has(name) || isNamedSecret(name, plain) || (isAddress && depth === MAX_NESTING))
    return take(value, rules);
  // A "next" or "redirect" parameter carries an address with secrets of its own.
  const clean = (isAddress ? cleanAddress : cleanText)(plain, { ...rules, depth: depth + 1 });
  if (clean === plain) return value;
  return clean === GAP ? take(value, rules) : clean.split(GAP).map(encodeURIComponent).join(GAP);
}

function cleanPairs(text: string, rules: Rules): string {
  return text.replace(/[^&;]+/g, (pair) => {
    const [, name = '', value] = /^([^=]*)(?:=(.*))?$/s.exec(pair) ?? [];
    if (cleanWords(decoded(name), rules) !== decoded(name)) return take(pair, rules);
    return value ? `${name}=${cleanValue(decoded(name), value, rules)}` : pair;
  });
}

/** A path with a query. A fragment may be either, or both. */
function cleanRoute(route: string, rules: Rules): string {
  const [, path = '', query] = /^([^?]*)(?:\?(.*))?$/s.exec(route) ?? [];
  const segments = /^[^/]*=/.test(path) ? [path] : path.split('/');
  const cleaned = segments.map((segment, index) => {
    if (/=[^=]/.test(segment)) return cleanPairs(segment, rules);
    const before = segments.slice(Math.max(0, index - 2), index);
    return isSecretSegment(decoded(segment), before, rules) ? take(segment, rules) : segment;
  });
  return cleaned.join('/') + (query === undefined ? '' : `?${cleanPairs(query, rules)}`);
}

/** An address with a host is judged by that host, and a relative one by `around`. */
function cleanAddress(address: string, around: Rules): string {
  const whole = address.replace(USER_AND_PASSWORD, (part) => take(part, around));
  const [, site = '', route = '', fragment] = /^([a-z][a-z\d+.-]*:\/\/[^/?#]*)?([^#]*)(?:#(.*))?$/is.exec(whole) ?? [];
  const rules = site ? { ...around, ...rulesAt(site) } : around;
  // A key can stand where the user's name would.
  const shownSite = site.replace(/[^/]+(?=@)/, (user) => (looksRandom(user) ? take(user, rules) : user));
  return shownSite + cleanRoute(route, rules) + (fragment === undefined ? '' : `#${cleanRoute(fragment, rules)}`);
}

function cleanText(text: string, rules: Rules): string {
  // These go before the addresses are found, as they may have any sign in them.
  const unmarked = text.replace(KEY, GAP).replace(USER_AND_PASSWORD, GAP).replace(AUTHORIZATION, GAP);
  const parts = withoutNamedValues(unmarked).split(ADDRESS);
  const cleaned = parts.map((part, index) => {
    if (index % 2 === 0 || (rules.depth ?? 0) >= MAX_NESTING) return cleanWords(part, rules);
    // In a stack, an address ends with a line and a column.
    const [place = ''] = /(:\d{1,9}){1,2}$/.exec(part) ?? [];
    return cleanAddress(part.slice(0, part.length - place.length), rules) + place;
  });
  return cleaned.join('');
}

/** Matches each of the values, also in the spellings in which a page is likely to write it. */
export function patternOf(values: string[]): RegExp {
  const spellings = values.flatMap((value) => {
    const whole = value.replace(/\p{Cs}/gu, '\ufffd').slice(0, 5000);
    const inJson = JSON.stringify(whole).slice(1, -1);
    return [
      ...[whole, whole.trim(), whole.replace(/[\s-]/g, ''), decoded(whole)],
      ...[inJson, JSON.stringify(inJson).slice(1, -1)],
      ...[encodeURIComponent(whole), new URLSearchParams({ '': whole }).toString().slice(1)],
      btoa(String.fromCodePoint(...new TextEncoder().encode(whole))).replace(/=+$/, ''),
    ];
  });
  const longestFirst = spellings.filter(({ length }) => length >= MIN_VALUE).sort((a, b) => b.length - a.length);
  const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  // Servers differ in which signs they escape, in HTML and in JSON. A long key would make too large a pattern.
  const inAnyEscape = (sign: string): string =>
    sign === '\\' ? literal(sign) : `(?:&#?\\w{2,8};|\\\\u[\\da-f]{4}|\\\\?${literal(sign)})`;
  const patterns = longestFirst.map((text) =>
    text.length > 200 ? literal(text) : text.replace(/[^\w\s]/g, inAnyEscape),
  );
  return new RegExp(patterns.join('|') || '(?!)', 'gi');
}

/** Text that the page at `url` has written, such as a console message or a dialog's. */
export const redactText = (text: string, url: string): string => cleanText(text, rulesAt(url));

/** A value that has a name, such as a header or a member of an object. */
export const redactNamed = (name: string, value: string, url: string): string =>
  value && isNamedSecret(name, value) ? GAP : redactText(value, url);

/** A form as it is sent, which is written like a query. */
export const redactForm = (form: string, url: string, fieldNames?: ReadonlySet<string>): string =>
  cleanPairs(form, { ...rulesAt(url), fieldNames });

/** Text that was typed. A key that is typed into a page on loopback is as real as any other, so only a UUID passes for an id. */
export const redactTyped = (text: string): string => cleanText(text, { isId: (word) => UUID.test(word) });

/** One of tabshot's own errors or warnings. Only the addresses in it come from a page. */
export const redactMessage = (message: string): string =>
  message.replace(/\b(http|ws)s?:\/\/[^\s"'`<>]*[^\s"'`<>.,;:)]/g, (url) => cleanAddress(url, rulesAt(url)));

function cleanAnyAddress(address: string, rules: Rules): string {
  // Such an address is its own content, or a path on the user's disk.
  if (/^(data|file):/.test(address)) return address.slice(0, 5) + GAP;
  const [wrapper = ''] = /^(blob:|view-source:|filesystem:)+/.exec(address) ?? [];
  return wrapper ? wrapper + cleanAnyAddress(address.slice(wrapper.length), rules) : cleanAddress(address, rules);
}

/** An address, which may be relative to the page at `url`. */
export const redactAddress = (address: string, url: string, fieldNames?: ReadonlySet<string>): string =>
  cleanAnyAddress(address, { ...rulesAt(url), fieldNames });

/** A page's address and title. `fieldNames` are the names of sensitive fields. */
export function redactPage(page: PageName, fieldNames?: ReadonlySet<string>): PageName {
  const taken: string[] = [];
  const url = cleanAnyAddress(page.url, { ...rulesAt(page.url), fieldNames, taken });
  // A page without a title goes by its address, and some pages quote a part of that.
  if (url.endsWith(`:${GAP}`) && !url.includes('/')) return { url, title: '' };
  const isId = (word: string): boolean => isLoopback(url) || url.includes(word);
  return { url, title: cleanText(page.title.replace(patternOf(taken), GAP), { isId }) };
}

/** A tab that the session has not used is the user's own. It is told by its path alone, and no id in that is trusted. */
export function redactUnusedTab(page: PageName): PageName {
  const { protocol = '', host = '', pathname = '', search = '', hash = '' } = URL.parse(page.url) ?? {};
  const { title } = redactPage(page);
  if (!host) return protocol === 'about:' ? { url: protocol + pathname, title } : { url: protocol, title: '' };
  const taken = [search, hash]
    .flatMap((part) => [...new URLSearchParams(part.slice(1))].flat())
    .filter((value) => /^\S{12,}$|^(?=.*\d)\S{6,}$/.test(value));
  const path = cleanRoute(pathname, { isId: () => false, taken }).replace(/;.*/s, '');
  const ownWords = title.includes(host) ? title.replace(/[?#].*/s, '') : title;
  return { url: `${protocol}//${host}${path}`, title: ownWords.replace(patternOf(taken), GAP) };
}
