// Tells a field's own formatting of a text from a field that has lost or changed a part of it.

/** What masks put between the parts of a value, or show for the parts that are still to be typed. */
const SEPARATOR = String.raw`[\p{Pd}_.,:/()+·•]`;
const SEPARATORS = new RegExp(SEPARATOR, 'gu');
/** Between two letters such a sign is a part of the text, as in "john.doe". */
const LOOSE_SEPARATORS = new RegExp(String.raw`(?<!\p{L})${SEPARATOR}|${SEPARATOR}(?!\p{L})`, 'gu');

const SIGNS_OF_AMOUNT = /\p{Sc}|%/gu;
/** A currency's or a unit's letters, as in "R$ 5", "CHF 5" and "5 kg". */
const UNIT = /^\p{L}{1,3}(?=[\s\p{Sc}])|(?<=\s)\p{L}{1,3}\.?$/gu;
const MAY_BE_THOUSANDS = /^\D*[1-9]\d{0,2}[.,]\d{3}\D*$/;

const folded = (text: string): string =>
  text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .toUpperCase()
    .toLowerCase();

/** The numbers that a text can be read as, with a decimal point and with a decimal comma. */
function amountsIn(text: string): string[] {
  const bare = text.replace(SIGNS_OF_AMOUNT, '').replace('−', '-').trim();
  return [
    /^([+-]?)\s*(\d*|\d{1,3}(?:[,'’ ]\d{2,3})*[,'’ ]\d{3})(?:\.(\d*))?$/,
    /^([+-]?)\s*(\d*|\d{1,3}(?:[.'’ ]\d{3})+)(?:,(\d*))?$/,
  ].flatMap((form) => {
    const [, sign, whole, fraction = ''] = (/\d/.test(bare) && form.exec(bare)) || [];
    if (whole === undefined) return [];
    return `${sign === '-' ? '-' : ''}${whole.replace(/\D/g, '').replace(/^0+/, '')}.${fraction.replace(/0+$/, '')}`;
  });
}

/** The numbers of a date or a time such as "1/2/2030", with no leading zeros. */
const partsOf = (text: string): number[] =>
  /^\d{1,4}(?:[-./: ]+\d{1,4}){1,2}$/.test(text.trim()) ? (text.match(/\d+/g) ?? []).map(Number) : [];

function isSameDate(held: string, text: string): boolean {
  const [given, shown] = [partsOf(text), partsOf(held).join()];
  // Only a date that begins with its year says which number is the month.
  const [year, month, day] = /^\d{4}-\d\d-\d\d$/.test(text) ? given : [];
  const orders = year ? [given, [month, day, year], [day, month, year]] : [given];
  return shown !== '' && orders.some((order) => order.join() === shown);
}

/** A field may add or drop a country's prefix and the zero before an area code. */
export function isSamePhone(held: string, text: string): boolean {
  const digitsOf = (number: string): string => number.replace(/\D/g, '').replace(/^0+/, '');
  const addsPrefix = (long: string, short: string): boolean =>
    /^\s*(\+|00)/.test(long) && new RegExp(`^\\d{1,3}${digitsOf(short)}$`).test(digitsOf(long));
  if (digitsOf(held) === '') return false;
  return digitsOf(held) === digitsOf(text) || addsPrefix(held, text) || addsPrefix(text, held);
}

/** Whether `held` is `text`, or what a mask, trimming, a change of case or a format for amounts or dates makes of it. */
export function isFormattingOf(held: string, text: string): boolean {
  const [shown, given] = [folded(held), folded(text)];
  const looksLikePhone = /^\+[\d\s().-]+$/.test(shown) && /^[\d\s().-]{7,}$/.test(given);
  if (shown.trim() === given.trim() || (looksLikePhone && isSamePhone(shown, given))) return true;
  const [amounts, shownAmounts] = [amountsIn(given), amountsIn(shown.replace(UNIT, ''))];
  // A field that keeps "12" of "12,000" has taken the thousands for decimals.
  if (MAY_BE_THOUSANDS.test(given) && !shown.replace(/\D/g, '').includes(given.replace(/\D/g, ''))) return false;
  // "15" is no formatting of "1.5", though only a separator differs.
  if (amounts.length && shownAmounts.length) return amounts.some((amount) => shownAmounts.includes(amount));
  if (isSameDate(shown, given)) return true;
  const wanted = given.replace(/\s/g, '').replace(LOOSE_SEPARATORS, '');
  if (!wanted && given.trim()) return false;
  return [LOOSE_SEPARATORS, SEPARATORS].some((signs) => shown.replace(/\s/g, '').replace(signs, '') === wanted);
}

/** The lines of an editor's text. Indents count, and the ends of lines do not. */
export function linesOf(text: string, { blankLines }: { blankLines: boolean }): string[] {
  const lines = text
    .normalize()
    .replace(/[\u200b\ufeff]/g, '')
    .replaceAll('\u00a0', ' ')
    .trimEnd()
    .split(/\r?\n/);
  return lines.map((line) => line.trimEnd()).filter((line) => blankLines || line);
}
