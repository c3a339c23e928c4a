// Finds filled values in a cookie. Sites wrap what they put there in layers: JSON, compressed, in base64, URL-encoded.
import { createHash } from 'node:crypto';
import { constants, inflateRawSync, unzipSync } from 'node:zlib';
import { FilledValues } from './filled-values.ts';
import { fold, layersOf } from './readings.ts';

const MAX_DEPTH = 3;
/** Past this much decoded text, a cookie counts as holding a value, since it cannot be shown not to. */
const MAX_DECODED_CHARS = 1_000_000;
/** A value with fewer letters and digits turns up by chance in a random session id, so it counts only as a word. */
const LEAST_DISTINCT_LENGTH = 4;

const INFLATING = { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength: MAX_DECODED_CHARS };

function inflated(bytes: Buffer): Buffer[] {
  return [unzipSync, inflateRawSync].flatMap((inflate) => {
    try {
      return [inflate(bytes, INFLATING)];
    } catch {
      // The bytes are not compressed in this way.
      return [];
    }
  });
}

/** The bytes of each run that may be base64 or hex. Other text may stand right before it, so each start is tried. */
function bytesIn(text: string): Buffer[] {
  const runs = (pattern: RegExp, encoding: BufferEncoding, starts: number[]): Buffer[] =>
    (text.match(pattern) ?? []).flatMap((run) => starts.map((start) => Buffer.from(run.slice(start), encoding)));
  return [...runs(/[\w+/-]{3,}/g, 'base64', [0, 1, 2, 3]), ...runs(/[\da-f]{4,}/gi, 'hex', [0, 1])];
}

/** Python's cookies have octal escapes, and JavaScript's `escape()` writes %uXXXX and Latin-1. */
function withoutOldEscapes(text: string): string {
  return text.replace(/\\([0-3][0-7]{2})|%u([\da-f]{4})|%([\da-f]{2})/gi, (_, octal, wide, narrow) =>
    String.fromCharCode(octal ? Number.parseInt(octal, 8) : Number.parseInt(wide ?? narrow, 16)),
  );
}

/** The text, and each text that can be decoded from it. */
function* decodings(text: string): Generator<string> {
  const depths = new Map([[text, 0]]);
  // A map's iterator also visits what is added meanwhile.
  for (const [outer, depth] of depths) {
    const unescaped = new Set([withoutOldEscapes(outer), ...layersOf(outer)]);
    yield* unescaped;
    if (depth === MAX_DEPTH) continue;
    for (const bytes of [...unescaped].flatMap(bytesIn).flatMap((some) => [some, ...inflated(some)])) {
      // Without its zero bytes, UTF-16 reads as Latin-1.
      for (const inner of [bytes.toString(), bytes.toString('latin1').replaceAll('\0', '')]) {
        if (!depths.has(inner)) depths.set(inner, depth + 1);
      }
    }
  }
}

const wordsOf = (text: string): string =>
  fold(text)
    .match(/[\p{L}\p{N}]+/gu)
    ?.join(' ') ?? '';

/** Gives a test of whether a text holds one of the values, in any common encoding or as its plain hash. */
export function valueFinder(values: string[]): (text: string) => boolean {
  const spellings = new FilledValues();
  const shortValues: string[] = [];
  for (const value of values) {
    if (value.replace(/[\s/-]/g, '').length < LEAST_DISTINCT_LENGTH) shortValues.push(` ${wordsOf(value)} `);
    else for (const spelling of [value, [...value].reverse().join('')]) spellings.add(spelling);
    for (const hash of ['md5', 'sha1', 'sha256']) spellings.add(createHash(hash).update(value).digest('hex'));
  }
  const hasShortValue = (text: string): boolean =>
    /^[ -~]*$/.test(text) && shortValues.some((words) => ` ${wordsOf(text)} `.includes(words));
  return (text) => {
    let length = 0;
    for (const decoded of decodings(text)) {
      length += decoded.length;
      if (length > MAX_DECODED_CHARS || hasShortValue(decoded) || spellings.areIn(decoded)) return true;
    }
    return false;
  };
}
