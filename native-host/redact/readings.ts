// The ways to read a text in search of a value.
import { decodeHTMLStrict } from 'entities';

/** What stands for a value, and for any other text that an agent may not read. */
export const GAP = '…';

/** A URL in JSON in an attribute. */
const MAX_LAYERS = 3;

const TAIL = '%[89ab][\\da-f]';
/** One character that is URL-, JSON- or HTML-encoded. */
const ESCAPE = new RegExp(
  [
    `%[0-7][\\da-f]|%[cd][\\da-f]${TAIL}|%e[\\da-f](?:${TAIL}){2}|%f[0-4](?:${TAIL}){3}`,
    String.raw`\\u[\da-f]{4}|\\x[\da-f]{2}|\\["'\\/bfnrt]`,
    '&#?[a-z\\d]{1,32};',
  ].join('|'),
  'gi',
);

function decode(escaped: string): string {
  if (escaped.startsWith('%')) return Buffer.from(escaped.replaceAll('%', ''), 'hex').toString();
  // Entity names have a letter case, which a page may have changed.
  if (escaped.startsWith('&')) {
    const character = decodeHTMLStrict(escaped);
    return character === escaped ? decodeHTMLStrict(escaped.toLowerCase()) : character;
  }
  if (escaped.length > 2) return String.fromCharCode(Number.parseInt(escaped.slice(2), 16));
  return /[a-z]/i.test(escaped) ? ' ' : escaped.slice(1);
}

/** Text without letter case, accents or compatibility forms. By way of upper case, so that ß is ss. */
export function fold(text: string): string {
  return text.normalize('NFKD').toLowerCase().toUpperCase().toLowerCase().replace(/\p{M}/gu, '');
}

/** The text as it stands, and again after each layer of encoding is undone. */
export function* layersOf(text: string): Generator<string> {
  let layer = text;
  yield layer;
  for (let depth = 0; depth < MAX_LAYERS; depth++) {
    const decoded = layer.replace(ESCAPE, decode);
    if (decoded === layer) return;
    layer = decoded;
    yield layer;
  }
}

/** A Greek sigma folds by its place in a word, and a value may stand anywhere in one. */
const foldedAnywhere = (text: string): string => fold(text).replaceAll('ς', 'σ');

/** Folded, without white space. */
export const unspaced = (text: string): string => foldedAnywhere(text).replace(/[\s\p{Cf}]/gu, '');

/** Folded, with only the letters and digits, so that no grouping or separator matters. */
export const bare = (text: string): string => foldedAnywhere(text).replace(/[^\p{L}\p{N}]/gu, '');
