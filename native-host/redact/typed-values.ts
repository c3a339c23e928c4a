// What the trail keeps of typed text. A secret that is typed key by key is in every value before the last, a character
// shorter each time, and what has been written once stays in the database's journal. So what may yet become a secret is
// held back until the field is left, and is then hidden in all values or in none.
import type { TypedValue } from '../../protocol/calls/recording.ts';
import { GAP, redactTyped } from '../../protocol/redact/redactor.ts';
import { withoutCardNumbers } from './filled-values.ts';

/** Keys mix signs in ways that words do not. */
const MAY_BECOME_KEY = /\w[A-Z_]|[a-z]\d|\d[a-z]/;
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

/** The values without any number that reaches twelve digits, since a card's may be mistyped. */
function withoutLongNumbers(values: TypedValue[], left: boolean): string[] {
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

const wordsIn = (text = ''): Set<string> => new Set(text.match(/\S+/g));

/** The values as the redactor leaves them, and without the beginnings of the words that it took out. */
function withoutKeys(values: TypedValue[], left: boolean): TypedValue[] {
  const redacted = values.map(({ text, byKey }) => ({ typed: wordsIn(text), text: redactTyped(text), byKey }));
  const keys = redacted.flatMap(({ typed, text }) => {
    const kept = wordsIn(text);
    return [...typed].filter((word) => !kept.has(word) && /\p{L}/u.test(word));
  });
  return redacted.map(({ typed, text, byKey }, index) => {
    const isUnfinished = (word: string): boolean => {
      if (!byKey || !typed.has(word) || redacted[index - 1]?.typed.has(word)) return false;
      const mayBeKey = MAY_BECOME_KEY.test(word);
      if (mayBeKey && !left) return true;
      // The last characters may be a slip.
      const start = mayBeKey && word.length > 8 ? word.slice(0, -2) : word;
      return (mayBeKey || index < values.length - 1) && keys.some((key) => key.startsWith(start));
    };
    return { text: text.replace(/\S+/g, (word) => (isUnfinished(word) ? GAP : word)), byKey };
  });
}

/** One field's values in order. `left` says that no more will be typed there. */
export const storedValues = (values: TypedValue[], left: boolean): string[] =>
  withoutLongNumbers(withoutKeys(values, left), left);

/** A text that came in one piece. */
export const storedText = (text: string): string => withoutCardNumbers(redactTyped(text));
