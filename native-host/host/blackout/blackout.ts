import type { Size } from '../../../protocol/model/geometry.ts';
import { FilledValues } from '../../redact/filled-values.ts';
import { hasAmount, hiddenAfter, isParticle } from '../../redact/hidden-words.ts';
import { type Hides, isVocabularyText, reduceText } from '../../redact/vocabulary.ts';
import type { Observation } from '../../tools/context.ts';
import type { Token, TokenFacts } from '../../vault/token.ts';
import type { Filled } from './amounts.ts';
import { CardCode } from './card-code.ts';
import type { EarlierLabels } from './earlier-labels.ts';
import { Progress } from './progress.ts';
import { namesIn, spellsValue, wordsOfName } from './selector.ts';

interface Fill {
  token: Token;
  hides: Hides;
  /** The ids and classes that were seen before the value was sent, so that no page can have made them of it. */
  earlierNames: Set<string>;
}

/** The state of a private browser from its first fill or handoff on. Nothing ends it but the browser's end. */
export class Blackout {
  readonly cardCode = new CardCode();
  /** For the log only. An answer that left out a value would tell an agent which of its guesses is right. */
  readonly values = new FilledValues();
  handoff: 'pending' | 'returned' | 'failed' | undefined;
  /** Hears of each observation, and gives its `next`. */
  onObservation: ((observation: Observation) => string | undefined) | undefined;
  /** The origins on which a password's form has led to a signed-in page. */
  readonly signedInAt = new Set<string>();
  readonly #progress = new Map<number, Progress>();
  readonly #listedOrigins = new Set<string>();
  readonly #fills: Fill[] = [];

  /** `viewport` is measured once, before any value is sent, so that no page has a say in the black picture's size. */
  constructor(
    readonly viewport: Size,
    readonly earlierLabels: EarlierLabels,
  ) {}

  progressIn(tab: number): Progress {
    const progress = this.#progress.get(tab) ?? new Progress((text) => this.reduce(text));
    this.#progress.set(tab, progress);
    return progress;
  }

  get filled(): Filled {
    return { kinds: this.#fills.map(({ token }) => token.kind), reduce: (text) => this.reduce(text) };
  }

  /** An expiry is written in its field's format, so how it was stored does not count. */
  get hidesAmounts(): boolean {
    return this.#fills.some(({ token }) => token.kind !== 'cc-exp' && hasAmount(token));
  }

  addListedOrigins(tokens: TokenFacts[]): void {
    for (const origin of tokens.flatMap(({ origins }) => origins)) this.#listedOrigins.add(origin);
  }

  /** The address's origin, if a token lists it. A site can make any other of a value, as in NAME.site.example. */
  listedOrigin(url: string): string | undefined {
    const origin = URL.parse(url)?.origin;
    return origin !== undefined && this.#listedOrigins.has(origin) ? origin : undefined;
  }

  /** Call it before the token's value is sent. `pageNames` are the ids and classes that its page has then. */
  beforeFill(token: Token, pageNames: string[]): void {
    this.values.add(token.value);
    this.addListedOrigins([token]);
    const earlierNames = new Set([...(this.#fills.at(-1)?.earlierNames ?? []), ...pageNames]);
    this.#fills.push({ token, hides: hiddenAfter(token).hides, earlierNames });
  }

  readonly #hides: Hides = (word, run) => this.#fills.some(({ hides }) => hides(word, run));

  /** Page text as an agent may read it. */
  reduce(text: string): string {
    return reduceText(text, this.#hides);
  }

  /** Whether a target's text can be matched. With a hidden word, "pay cash" would also match "Pay €47". */
  canMatch(text: string): boolean {
    const needed = reduceText(text, (word, run) => this.#hides(word, run) && !isParticle(word, run));
    return isVocabularyText(text) && needed === reduceText(text) && isVocabularyText(this.reduce(text));
  }

  /**
   * What a selector's ids and classes could tell, as a site may make `.author-jordan-price` of a value. `isNew`: one
   * came after a fill. `hasHiddenWord`: such a name has a hidden word. `closedOrigins`: where such a name could spell
   * a value, so that the selector must match nothing there.
   */
  judgeSelector(selector: string): { isNew: boolean; hasHiddenWord: boolean; closedOrigins: string[] } {
    const later = this.#fills.flatMap((fill) =>
      namesIn(selector).flatMap((name) => (fill.earlierNames.has(name) ? [] : { name, ...fill })),
    );
    const hidesPart = ({ name, hides }: (typeof later)[number]): boolean =>
      wordsOfName(name).some((word) => reduceText(word, hides) !== reduceText(word));
    return {
      isNew: later.length > 0,
      hasHiddenWord: later.some(hidesPart),
      closedOrigins: later.flatMap(({ name, token }) =>
        spellsValue(name, token) ? [...token.origins, ...token.frameOrigins] : [],
      ),
    };
  }
}
