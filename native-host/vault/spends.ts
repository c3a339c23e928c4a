// A card number's limit. Its spends are kept with the token, so they bind every host and outlast the trail.
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { changeToken } from './store.ts';
import { recentSpends, spendsLeft, type Token } from './token.ts';

export function refuseSpent(token: Token): void {
  if (spendsLeft(token) !== 0) return;
  throw new TabshotError(
    'SPEND_LIMIT',
    `The card's limit of ${token.maxSpends} in 24 hours is used up. Only the user can raise it, with \`tabshot vault add --replace --max-spends\`.`,
  );
}

/**
 * Call it before the number is sent. It checks and counts under the vault's lock, so two hosts cannot share a last spend.
 * The function that it gives takes the spend back, for a number that was certainly not sent.
 */
export async function countSpend({ name, maxSpends }: Token): Promise<() => Promise<void>> {
  if (maxSpends === undefined) return async () => {};
  const at = Date.now();
  await changeToken(name, (token) => {
    refuseSpent(token);
    return { ...token, spends: [...recentSpends(token), at] };
  });
  return () =>
    changeToken(name, (token) => {
      const spends = recentSpends(token);
      // Another host's spend can have the same time.
      const own = spends.indexOf(at);
      return { ...token, spends: spends.filter((_, index) => index !== own) };
    });
}
