import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { TokenFacts } from '../../vault/token.ts';

const codeNotAuthorized = (): TabshotError =>
  new TabshotError(
    'CODE_NOT_AUTHORIZED',
    "A security code is filled once, after its card's number and in the same tab. Fill the number first.",
  );

/** Filling a card's number allows one fill of that card's security code. */
export class CardCode {
  #armed: { card: string | undefined; tab: number; watch: AbortController } | undefined;
  #released = false;

  refuseOutOfTurn({ kind, card }: TokenFacts, tab: number): void {
    const armed = this.#armed;
    if (kind === 'cc-csc' && !(armed && armed.card === card && armed.tab === tab)) throw codeNotAuthorized();
    if (kind === 'cc-number' && armed) {
      throw new TabshotError(
        'ALREADY_FILLED',
        'A card number is filled already. Fill its security code, or close the tab.',
      );
    }
  }

  /** `untilLeft` resolves when the tab closes or leaves the token's origins. */
  noteFill({ kind, card }: TokenFacts, tab: number, untilLeft: (signal: AbortSignal) => Promise<void>): void {
    if (kind === 'cc-csc') {
      this.#armed?.watch.abort();
      this.#armed = undefined;
    } else if (kind === 'cc-number') {
      const armed = { card, tab, watch: new AbortController() };
      const release = (): void => {
        if (this.#armed !== armed) return;
        this.#armed = undefined;
        this.#released = true;
      };
      this.#armed = armed;
      untilLeft(armed.watch.signal).then(release, release);
    }
  }

  /** Whether the authorization has lapsed since the last call. */
  takeReleased(): boolean {
    const released = this.#released;
    this.#released = false;
    return released;
  }
}
