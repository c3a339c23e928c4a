// A card's number that is typed key by key is in every value before the last, a digit shorter each time. So each
// number is followed from value to value, and is hidden in all of them or in none.
import type { TypedValue } from '../../protocol/calls/recording.ts';
import { GAP } from './readings.ts';
import { withoutCardNumbers } from './scrubber.ts';

/** Digits however they are grouped, as `withoutCardNumbers` reads them. */
const DIGITS = /\p{Nd}(?:(?:[\s\p{Pd}._+]|%20){0,3}\p{Nd})*/gu;
/** A word after a number shows that the typing has moved on. One letter may be a slip. */
const WORD_FOLLOWS = /^\P{L}{0,3}\p{L}{2}/u;

/** One number through the values. */
interface TypedNumber {
  isLong: boolean;
  /** It was changed by keys, and nothing has shown yet that it is complete. */
  mayGrow: boolean;
  /** The number that it has become a part of. */
  joined?: TypedNumber;
}

interface Occurrence {
  digits: string;
  number: TypedNumber;
}

const latest = (number: TypedNumber): TypedNumber => (number.joined ? latest(number.joined) : number);

/** The numbers in a value. One that is not in the value before continues those that have gone from there. */
function numbersIn({ text, byKey }: TypedValue, before: Occurrence[]): Occurrence[] {
  const gone = [...before];
  const found = [...text.matchAll(DIGITS)].map(({ 0: digits, index }) => {
    const at = gone.findIndex((old) => old.digits === digits);
    return { digits, end: index + digits.length, number: at < 0 ? undefined : gone.splice(at, 1)[0]?.number };
  });
  const changed = found.filter(({ number }) => !number).length;
  return found.map(({ digits, end, number: unchanged }) => {
    const sources = unchanged || !byKey ? [] : gone.filter((old) => changed === 1 || digits.startsWith(old.digits));
    const [number = { isLong: false, mayGrow: false }, ...others] = unchanged
      ? [latest(unchanged)]
      : new Set(sources.map((old) => latest(old.number)));
    for (const other of others) other.joined = number;
    number.isLong ||= others.some(({ isLong }) => isLong) || withoutCardNumbers(digits) !== digits;
    number.mayGrow = unchanged ? number.mayGrow && !WORD_FOLLOWS.test(text.slice(end, end + 5)) : byKey;
    return { digits, number };
  });
}

/**
 * One field's values in order, without any number that reaches twelve digits. Until the field is `left`, also without
 * those that still might: what has been written once stays in the database's journal.
 */
export function withoutTypedCards(values: TypedValue[], left: boolean): string[] {
  const found: Occurrence[][] = [];
  for (const value of values) found.push(numbersIn(value, found.at(-1) ?? []));
  const remaining = new Set(found.at(-1)?.map(({ number }) => latest(number)));
  const sawLong = found.flat().some(({ number }) => number.isLong);
  // A number that was deleted again may be a first try at the long one.
  const isHidden = (number: TypedNumber): boolean =>
    number.isLong || (number.mayGrow && (!left || (sawLong && !remaining.has(number))));
  return values.map(({ text }, index) => {
    const hidden = found[index]?.map(({ number }) => isHidden(latest(number))) ?? [];
    return text.replace(DIGITS, (digits) => (hidden.shift() === false ? digits : GAP));
  });
}
