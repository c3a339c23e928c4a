import { isAmount, isMoney } from '../../redact/money.ts';
import { reduceText } from '../../redact/vocabulary.ts';
import { isTotalLabel } from './page-evidence.ts';

const MAX_WORDS = 24;
const MAX_AMOUNT_WORDS = 4;

/** A row's amounts from left to right, each with the words around it. Tabs part the row's cells. */
function amountsIn(row: string): { amount: string; before: string; after: string }[] {
  const plain = row.replace(/\([^()]*\d[^()]*\)/g, ' ').replace(/(?<=\d)\s*\t\s*(?=\d)/g, ' | ');
  const words = plain.split(/\s+/).filter(Boolean).slice(0, MAX_WORDS);
  const found = [];
  for (let start = 0; start < words.length; start++) {
    for (let end = Math.min(words.length, start + MAX_AMOUNT_WORDS); end > start; end--) {
      const amount = words.slice(start, end).join(' ');
      if (!isAmount(amount)) continue;
      found.push({ amount, before: words.slice(0, start).join(' '), after: words.slice(end).join(' ') });
      start = end - 1;
      break;
    }
  }
  return found;
}

/** The amount of the last row that names the total. What follows a row's first amount is the tax that it includes. */
export function totalOf(rows: string[]): string | undefined {
  const totals = rows
    .flatMap((row) => amountsIn(row).slice(0, 1))
    .filter(({ before, after }) => isTotalLabel(reduceText(before || after)));
  const amount = totals.at(-1)?.amount;
  // The amount is not scrubbed, or an agent could test a security code by changing the basket. So one that has the
  // shape of a code or an expiry is left out, whatever the card's are.
  return amount && isMoney(amount) && !/^\D*\d{3,4}\D*$/.test(amount) ? amount : undefined;
}
