import type { Size } from '../../../protocol/model/geometry.ts';
import { Scrubber } from '../../redact/scrubber.ts';
import { reduceText, withoutPlaces } from '../../redact/vocabulary.ts';
import type { Token } from '../../vault/token.ts';
import { CardCode } from './card-code.ts';

/** The state of a private browser from its first fill or handoff on. Nothing ends it but the browser's end. */
export class Blackout {
  readonly cardCode = new CardCode();
  readonly scrubber = new Scrubber();
  handoff: 'pending' | 'returned' | 'failed' | undefined;
  /** The origins that have been given a value. */
  readonly #trusted = new Set<string>();

  /** A page may spell a filled "DE" as "Germany", so then no such name shows. */
  #hidesPlaces = false;

  /** `viewport` is measured once, before any value is sent, so that no page has a say in the black picture's size. */
  constructor(readonly viewport: Size) {}

  /** The address's origin, if a filled token lists it. A site can make any other of a value, as in NAME.site.example. */
  listedOrigin(url: string): string | undefined {
    const origin = URL.parse(url)?.origin;
    return origin !== undefined && this.#trusted.has(origin) ? origin : undefined;
  }

  hold({ kind, value, origins, frameOrigins }: Token): void {
    this.scrubber.add(value);
    this.#hidesPlaces ||= kind === 'country' || kind === 'address-level1';
    for (const origin of [...origins, ...frameOrigins]) this.#trusted.add(origin);
  }

  /**
   * Page text as an agent may read it. Text of any other origin is only reduced, never scrubbed: it may be the
   * agent's own page, and what the scrubber took out of it would tell which of its guesses is right.
   */
  reduce(text: string, origin: string): string {
    const reduced = reduceText(text, this.#trusted.has(origin) ? this.scrubber : undefined);
    return this.#hidesPlaces ? withoutPlaces(reduced) : reduced;
  }
}
