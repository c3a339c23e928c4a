// What a secret looks like, whatever it is called.

/** A valid check digit alone would also fit one in ten timestamps and serial numbers. */
const CARD_NUMBER = /^(4\d{15}|(5[0-8]|2[2-7]|35)\d{14}|3[47]\d{13}|3[068]\d{12}|[46]\d{15,18})$/;

/** Whether the digits are a card's number, by its issuer, length and check digit. */
export function isCardNumber(digits: string): boolean {
  if (!CARD_NUMBER.test(digits)) return false;
  const weighed = [...digits].reverse().map((digit, place) => Number(digit) * (1 + (place % 2)));
  return weighed.reduce((sum, part) => sum + (part > 9 ? part - 9 : part), 0) % 10 === 0;
}

/** Digits in the groups that cards are written in. */
const CARD_LIKE =
  /(?<![a-z\d]|\d[.-])[2-6]\d{3}(?:\d{10,15}|([\s+.-]{1,3})(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5}))(?![a-z\d])/gi;

export const replaceCards = (text: string, gap: string): string =>
  text.replace(CARD_LIKE, (digits) => (isCardNumber(digits.replace(/\D/g, '')) ? gap : digits));

/** The body ends where the text does if the key was cut, or is still being typed. JSON writes a line break as `\n`. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?:[\w\s+/=\\:,.()]|-(?!----))*[\w+/=](?:\s*-----END [A-Z ]{0,40}-----)?/;

/** How issuers mark their keys. Words can begin alike, as in "sk-learn-tutorial", so a digit or a capital must follow. */
const KEY_PREFIX =
  '[sr]k_(?:live|test)_|sk-|whsec_|gh[pousr]_|github_pat_|gl(?:pat|sa|c)[_-]|xox[a-z]-|xapp-|npm_|pypi-|hf_|gsk_|shpat_|do[por]_v1_|AIza|GOCSPX-|ya29\\.|SG\\.|AGE-SECRET-KEY-';
const MARKED_KEY = `(?:${KEY_PREFIX})(?=[\\w.-]{0,40}[A-Z\\d])(?=[\\w.-]{0,30}[a-zA-Z\\d]{12})[\\w.-]*[\\w-]|A[KS]IA[A-Z\\d]{16}`;
const JWT = 'eyJ[\\w-]{8,}\\.[\\w.-]*[\\w-]';

/** A key that says what it is. Unlike a random word, it is never an id. */
export const KEY = new RegExp(`${PRIVATE_KEY.source}|(?<![a-zA-Z\\d])(?:${MARKED_KEY}|${JWT})`, 'g');

/** The name and password in an address, up to its last `@`, or as far as they have been typed. A port is no password. */
export const USER_AND_PASSWORD =
  /(?<=\w:\/\/)[^\s/?#:["'<>]{0,200}:(?!\d*(?:[/?#\s"'<>),;]|[.:]\s|[.:]?$))(?:[^\s/?#"<>]{1,200}(?=@)|[^\s@"<>]{1,200}(?=@)|[^\s/]{1,200}$)/g;

/** Finds where one of the two above may be, also in a text whose blocks have run together. */
export const KEY_HINT = new RegExp(`PRIVATE KEY|${MARKED_KEY}|${JWT}|://[^\\s/]{0,200}:[^\\s@]{1,200}@`);

/** The value of an Authorization header. "Basic" also begins sentences, so a word after it stays. */
export const AUTHORIZATION = /(?<=\b(?:Bearer|Basic) )(?=[\w.~+/-]{0,200}(?:[\d=]|[a-z][A-Z]{2}))[\w.~+/=-]{6,}/g;

export const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;

const isPronounceable = (word: string): boolean => /[aeiouy]/i.test(word) && !/[^aeiouy]{5}/i.test(word);

/** Whether a run of letters and digits is a name such as `sha256HmacSigner`. */
function isMadeOfWords(run: string): boolean {
  const words = run.match(/[A-Z]?[a-z]{2,14}(?![a-z])/g)?.filter(isPronounceable) ?? [];
  const share = words.join('').length / run.length;
  const long = words.filter(({ length }) => length >= 4).length;
  return /[A-Z]/.test(run) && ((words.length > 1 && share >= 0.8) || (long > 1 && share >= 0.6));
}

function isRandomRun(run: string): boolean {
  if (run.length < 10 || isMadeOfWords(run)) return false;
  const switches = run.match(/\d(?=[a-z])|[a-z](?=\d)/gi)?.length ?? 0;
  const humps = run.match(/[a-z](?=[A-Z])/g)?.length ?? 0;
  if (run.length >= 32 || switches >= 3) return true;
  return run.length >= 16 && (switches >= 1 || humps > run.length / 5 || /^([A-Z]+|[a-f]+)$/.test(run));
}

/** Whether a word may be a key without a mark. Ids and hashes look the same. */
export function looksRandom(word: string): boolean {
  const runs = word.split(/[^a-z\d]+/i);
  // The few signs in base64 can cut a key into runs that are too short to judge.
  const isBase64 =
    word.length >= Math.max(20, 5 * runs.length) && word.split(/[a-z][A-Z]/).length > 2 && /[A-Z][A-Z\d]/.test(word);
  return UUID.test(word) || runs.some(isRandomRun) || (isBase64 && isRandomRun(runs.join('')));
}

const PLAIN_PART = /^([A-Z]?[a-z]{1,15}([A-Z][a-z]{2,15}|By|Id|To|Up|API|V\d)*\d?|[A-Z]{1,15}|[A-Z]\d{1,4}|\d{1,3})$/;

/** Whether a value is one that a person would choose, such as `open`, `ArrowDown`, `E42` or `ABC-1234`. */
export function isPlain(value: string): boolean {
  if (/^[A-Z]{2,6}-\d{1,6}$/.test(value)) return true;
  const parts = value.split(/[-_.,\s]+/).filter(Boolean);
  return parts.every((part) => PLAIN_PART.test(part) && !/[^aeiouy\d]{5}/i.test(part)) && !looksRandom(value);
}
