// How a text field wants a card's expiry written. Only the field decides that, and never the value.
import type { Expiry } from '../../../protocol/model/expiry.ts';
import { namer } from '../dom/naming.ts';
import type { Steps } from '../forms/steps.ts';

/** "YY" as the languages of Europe write it. */
const YEAR = `(?:${[...'YJARГÅVÉ'].map((letter) => `${letter}{4}|${letter}{2}`).join('|')})`;
const MONTH = '(?:MM|ММ|KK|HH|LL)';
const SEPARATOR = '( ?[/.-] ?| ?)';
const word = (pattern: string): RegExp => new RegExp(`(?<![\\p{L}\\d_])${pattern}(?![\\p{L}\\d_])`, 'u');

const MONTH_FIRST = word(`${MONTH}${SEPARATOR}(${YEAR})`);
const YEAR_FIRST = word(`(${YEAR})${SEPARATOR}${MONTH}`);
/** An example or a mask, such as "12/2030" or "__/__". */
const EXAMPLE = word('[\\d_•#X]{2}( ?[/.-] ?)([\\d_•#X]{4}|[\\d_•#X]{2})');

/** The commonest first. */
const FORMATS = ['MM/YY', 'MM/YYYY', 'MM / YY', 'MM / YYYY', 'MMYY', 'MMYYYY', 'MM-YY', 'MM-YYYY', 'MM.YY', 'YYYY-MM'];

export function writeExpiry({ month = 0, year = 0 }: Expiry, format: string): string {
  return format.replace('MM', `${month}`.padStart(2, '0')).replace(/Y+/, ({ length }) => `${year}`.slice(-length));
}

/** The format that a text spells out, as in "Expiry (MM/JJ)". */
export function formatNamedIn(text: string): string | undefined {
  const [, between, last] = MONTH_FIRST.exec(text.toUpperCase()) ?? [];
  if (last) return `MM${between}${'Y'.repeat(last.length)}`;
  const [, first, after] = YEAR_FIRST.exec(text.toUpperCase()) ?? [];
  return first && `${'Y'.repeat(first.length)}${after}MM`;
}

function formatShownIn(text: string): string | undefined {
  const [, between, year] = EXAMPLE.exec(text.toUpperCase()) ?? [];
  return year && `MM${between}${'Y'.repeat(year.length)}`;
}

export const namesYear = (text: string): boolean => new RegExp(`^${YEAR}$`, 'u').test(text.trim().toUpperCase());
export const namesMonth = (text: string): boolean => new RegExp(`^${MONTH}$`, 'u').test(text.trim().toUpperCase());

function hintsOf(field: HTMLInputElement): string[] {
  const described = field.getAttribute('aria-describedby')?.match(/\S+/g) ?? [];
  // What a cleared field still holds is its mask.
  const own = [field.placeholder, field.value, namer()(field), field.title];
  return [...own, ...described.map((id) => document.getElementById(id)?.textContent ?? '')];
}

/** Whether the field's own limits let a date in this format through. */
function allows(field: HTMLInputElement, format: string): boolean {
  const trial = document.createElement('input');
  for (const name of ['type', 'pattern', 'min', 'max']) {
    const stated = field.getAttribute(name);
    if (stated !== null) trial.setAttribute(name, stated);
  }
  trial.value = writeExpiry({ month: 11, year: new Date().getFullYear() + 1 }, format);
  const fits = format.length >= field.minLength && (field.maxLength < 0 || format.length <= field.maxLength);
  return fits && trial.value !== '' && trial.validity.valid;
}

/**
 * The format of a cleared field for a whole expiry. `keptOf` types a text and gives what the field keeps of it, which
 * shows the length of a mask that the page does not describe.
 */
export async function* expiryFormatOf(field: HTMLInputElement, keptOf: (text: string) => Steps<string>): Steps<string> {
  if (field.type === 'month') return 'YYYY-MM';
  const hints = hintsOf(field);
  const stated = [...hints.map(formatNamedIn), ...hints.map(formatShownIn)].flatMap((format) => format ?? []);
  const [hinted] = stated
    .flatMap((format) => [format, format.replaceAll(' ', ''), format.replace(/\W/g, '')])
    .filter((one) => allows(field, one));
  if (hinted) return hinted;
  const allowed = FORMATS.filter((format) => allows(field, format));
  // These digits are no date that a form would accept: one is missing for a long year, and a short year is past.
  const kept = yield* keptOf('12203');
  const [, between, year = ''] = /^12(\D+)(\d+)/.exec(kept) ?? [];
  if (between) return `MM${between}${year.length > 2 ? 'YYYY' : 'YY'}`;
  return allowed.find(({ length }) => length === field.maxLength) ?? allowed[0] ?? 'MM/YY';
}

/** The format of a field for the year alone. HTML's own is four digits. */
export function yearFormatOf(field: HTMLInputElement): string {
  const hints = hintsOf(field).map((hint) => hint.toUpperCase());
  const named = hints.map((hint) => word(YEAR).exec(hint)?.[0]).find(Boolean);
  const { length } = named ?? /^(20)?\d\d$/.exec(field.placeholder)?.[0] ?? 'YYYY';
  return ['Y'.repeat(length), 'YYYY', 'YY'].find((format) => allows(field, format)) ?? 'YYYY';
}
