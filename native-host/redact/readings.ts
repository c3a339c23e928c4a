// The ways to read a text in search of a value. Each keeps, for every character, where in the text it came from.
import { decodeHTMLStrict } from 'entities';

/** What stands for a value, and for any other text that an agent may not read. */
export const GAP = '…';

export interface Reading {
  text: string;
  /** For each UTF-16 unit of `text`, the start and end of its source in the original. */
  starts: number[];
  ends: number[];
}

/** A URL in JSON in an attribute. */
const MAX_LAYERS = 3;

const TAIL = '%[89ab][\\da-f]';
/** One character that is URL-, JSON- or HTML-encoded; else any one character. */
const ESCAPE_OR_CHARACTER = new RegExp(
  [
    `%[0-7][\\da-f]|%[cd][\\da-f]${TAIL}|%e[\\da-f](?:${TAIL}){2}|%f[0-4](?:${TAIL}){3}`,
    String.raw`\\u[\da-f]{4}|\\x[\da-f]{2}|\\["'\\/bfnrt]`,
    '&#?[a-z\\d]{1,32};',
    '[^]',
  ].join('|'),
  'gi',
);

function decode(escaped: string): string {
  if (escaped.length === 1) return escaped;
  if (escaped.startsWith('%')) return Buffer.from(escaped.replaceAll('%', ''), 'hex').toString();
  // Entity names have a letter case, which a page may have changed.
  if (escaped.startsWith('&')) {
    const character = decodeHTMLStrict(escaped);
    return character === escaped ? decodeHTMLStrict(escaped.toLowerCase()) : character;
  }
  if (escaped.length > 2) return String.fromCharCode(Number.parseInt(escaped.slice(2), 16));
  return /[a-z]/i.test(escaped) ? ' ' : escaped.slice(1);
}

function rewrite(source: Reading, pieces: RegExp, change: (piece: string) => string): Reading {
  const parts: string[] = [];
  const starts: number[] = [];
  const ends: number[] = [];
  let at = 0;
  for (const piece of source.text.match(pieces) ?? []) {
    const changed = change(piece);
    parts.push(changed);
    for (let unit = 0; unit < changed.length; unit++) {
      starts.push(source.starts[at] ?? 0);
      ends.push(source.ends[at + piece.length - 1] ?? 0);
    }
    at += piece.length;
  }
  return { text: parts.join(''), starts, ends };
}

/** Text without letter case, accents or compatibility forms. By way of upper case, so that ß is ss. */
export function fold(text: string): string {
  return text.normalize('NFKD').toLowerCase().toUpperCase().toLowerCase().replace(/\p{M}/gu, '');
}

/** The text as it stands, and again after each layer of encoding is undone. */
export function* layersOf(text: string): Generator<Reading> {
  const starts = Array.from({ length: text.length }, (_, index) => index);
  let layer: Reading = { text, starts, ends: starts.map((start) => start + 1) };
  yield layer;
  for (let depth = 0; depth < MAX_LAYERS && /[%\\&]/.test(layer.text); depth++) {
    const decoded = rewrite(layer, ESCAPE_OR_CHARACTER, decode);
    if (decoded.text === layer.text) return;
    layer = decoded;
    yield layer;
  }
}

function foldedWithout(layer: Reading, dropped: RegExp): Reading {
  const known = new Map<string, string>();
  return rewrite(layer, /./gsu, (character) => {
    const folded = known.get(character) ?? fold(character).replace(dropped, '');
    known.set(character, folded);
    return folded;
  });
}

/** Folded, without white space. */
export const unspaced = (layer: Reading): Reading => foldedWithout(layer, /[\s\p{Cf}]/gu);

/** Folded, with only the letters and digits, so that no grouping or separator matters. */
export const bare = (layer: Reading): Reading => foldedWithout(layer, /[^\p{L}\p{N}]/gu);
