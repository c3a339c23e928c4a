import { bare, GAP, layersOf, unspaced } from './readings.ts';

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

/** Holds the values that a session has filled, and finds them in text however they are spelt. */
export class FilledValues {
  // Private fields, so that logging or serialising a session shows none of them.
  readonly #unspaced = new Set<string>();
  readonly #bare = new Set<string>();

  add(value: string): void {
    // A value may itself look encoded, and is then decoded along with the text around it. Forms write + for a space.
    for (const layer of [...layersOf(value), ...layersOf(value.replaceAll(' ', '+'))]) {
      const [whole, letters] = [unspaced(layer), bare(layer)];
      if (whole) this.#unspaced.add(whole);
      // "!!no!!" is no spelling of the word "no".
      if (letters && letters.length * 2 >= whole.length) this.#bare.add(letters);
    }
    for (const letters of base64Cores(value).map(bare)) if (letters) this.#bare.add(letters);
  }

  areIn(text: string): boolean {
    const hasAny = (needles: Set<string>, reading: string): boolean =>
      [...needles].some((one) => reading.includes(one));
    return [...layersOf(text)].some(
      (layer) => hasAny(this.#unspaced, unspaced(layer)) || hasAny(this.#bare, bare(layer)),
    );
  }
}

/** For logs: the text without any run of twelve or more digits, however they are grouped. */
export function withoutCardNumbers(text: string): string {
  return text.replace(/\p{Nd}(?:(?:[\s\p{Pd}._+]|%20){0,3}\p{Nd}){11,}/gu, GAP);
}
