import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { TokenFacts } from '../../vault/token.ts';

const codeNotAuthorized = (): TabshotError =>
  new TabshotError(
    'CODE_NOT_AUTHORIZED',
    "A security code is filled once, after its card's number and in the same tab. Fill the number first.",
  );

/** Filling a card's number allows one fill of that card's security code. */
export class CardCode {
  #allowed: { card: string | undefined; tab: number; watch: AbortController } | undefined;
  #released = false;

  refuseWrongOrder({ kind, card }: TokenFacts, tab: number): void {
    const allowed = this.#allowed;
    if (kind === 'cc-csc' && !(allowed && allowed.card === card && allowed.tab === tab)) throw codeNotAuthorized();
    if (kind === 'cc-number' && allowed) {
      throw new TabshotError(
        'ALREADY_FILLED',
        'A card number is filled already. Fill its security code, or close the tab.',
      );
    }
  }

  /** `untilLeft` resolves when the tab closes or leaves the token's origins. */
  noteFill({ kind, card }: TokenFacts, tab: number, untilLeft: (signal: AbortSignal) => Promise<void>): void {
    if (kind === 'cc-csc') {
      this.#allowed?.watch.abort();
      this.#allowed = undefined;
    } else if (kind === 'cc-number') {
      const allowed = { card, tab, watch: new AbortController() };
      const release = (): void => {
        if (this.#allowed !== allowed) return;
        this.#allowed = undefined;
        this.#released = true;
      };
      this.#allowed = allowed;
      untilLeft(allowed.watch.signal).then(release, release);
    }
  }

  /** Whether the authorization has lapsed since the last call. */
  takeReleased(): boolean {
    const released = this.#released;
    this.#released = false;
    return released;
  }
}
