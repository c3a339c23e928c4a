import { bare, GAP, layersOf, type Reading, unspaced } from './readings.ts';

/** A part of a text, from `start` up to `end`. */
type Span = [start: number, end: number];

/** Knuth–Morris–Pratt: `indexOf` is not linear on a page of near misses or overlapping matches. */
function* occurrences(needle: string, { text, starts, ends }: Reading): Generator<Span> {
  const fallback = new Uint32Array(needle.length);
  const advance = (matched: number, unit: number): number => {
    let length = matched;
    while (length > 0 && needle.charCodeAt(length) !== unit) length = fallback[length - 1] ?? 0;
    return needle.charCodeAt(length) === unit ? length + 1 : 0;
  };
  for (let at = 1; at < needle.length; at++) fallback[at] = advance(fallback[at - 1] ?? 0, needle.charCodeAt(at));
  for (let at = 0, matched = 0; at < text.length; at++) {
    matched = advance(matched, text.charCodeAt(at));
    if (matched === needle.length) yield [starts[at + 1 - matched] ?? 0, ends[at] ?? 0];
  }
}

/** For each of the three alignments, the base64 characters that the value alone decides. */
function base64Cores(value: string): string[] {
  // btoa() encodes Latin-1.
  const encodings: BufferEncoding[] = /^[ -ÿ]*$/.test(value) ? ['utf8', 'latin1'] : ['utf8'];
  return encodings.flatMap((encoding) =>
    [0, 1, 2].map((shift) => {
      const bytes = Buffer.concat([Buffer.alloc(shift), Buffer.from(value, encoding)]);
      return bytes.toString('base64').slice(Math.ceil((shift * 4) / 3), Math.floor((bytes.length * 4) / 3));
    }),
  );
}

/** Tells whether any of the spans reaches into a part of the text. Linear, however the spans overlap. */
function coverage(length: number, spans: Iterable<Span>): (start: number, end: number) => boolean {
  const reach = new Uint32Array(length + 1);
  for (const [start, end] of spans) reach[start] = Math.max(reach[start] ?? 0, end);
  for (let at = 1; at <= length; at++) reach[at] = Math.max(reach[at] ?? 0, reach[at - 1] ?? 0);
  return (start, end) => (reach[end - 1] ?? 0) > start;
}

/** A word such as `\n` or `%20`. At a value's edge it is decoded to nothing, so it lies outside the match. */
const isEncodedSpace = (word: string): boolean => [...layersOf(word)].some((layer) => unspaced(layer).text === '');

/** Holds the values that a session has filled, and finds them in text however they are spelt. */
export class Scrubber {
  // Private fields, so that logging or serialising a session shows none of them.
  readonly #unspaced = new Set<string>();
  readonly #bare = new Set<string>();
  readonly #base64 = new Set<string>();

  add(value: string): void {
    // A value may itself look encoded, and is then decoded along with the text around it. Forms write + for a space.
    for (const layer of [...layersOf(value), ...layersOf(value.replaceAll(' ', '+'))]) {
      const [whole, letters] = [unspaced(layer).text, bare(layer).text];
      if (whole) this.#unspaced.add(whole);
      // "!!no!!" is no spelling of the word "no".
      if (letters && letters.length * 2 >= whole.length) this.#bare.add(letters);
    }
    for (const [layer] of base64Cores(value).map(layersOf)) {
      const letters = layer && bare(layer).text;
      if (letters) this.#base64.add(letters);
    }
  }

  /** The text with one gap for each run of words that holds a value. Whole words go, so no edge of a value stays. */
  scrub(text: string): string {
    const spans = [...this.#find(text)];
    if (spans.length === 0) return text;
    const holdsValue = coverage(text.length, spans);
    return text
      .replace(/\S+/g, (word, start: number) =>
        holdsValue(start, start + word.length) || isEncodedSpace(word) ? GAP : word,
      )
      .replace(/…\s+(?=…)/g, '');
  }

  *#find(text: string): Generator<Span> {
    if (this.#unspaced.size === 0) return;
    for (const layer of layersOf(text)) {
      const [whole, letters] = [unspaced(layer), bare(layer)];
      for (const needle of this.#unspaced) yield* occurrences(needle, whole);
      for (const needle of [...this.#bare, ...this.#base64]) yield* occurrences(needle, letters);
    }
  }
}

/** For logs: the text without any run of twelve or more digits, however they are grouped. */
export function withoutCardNumbers(text: string): string {
  return text.replace(/\p{Nd}(?:(?:[\s\p{Pd}._+]|%20){0,3}\p{Nd}){11,}/gu, GAP);
}
