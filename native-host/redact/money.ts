const CODES =
  'AED ARS AUD BGN BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR ISK JPY KRW MXN MYR NGN NOK NZD ' +
  'PEN PHP PKR PLN RON RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR';
const CURRENCY = `(?:(?:US|CA|AU|NZ|HK|MX|NT|[ACRS])?\\$|\\p{Sc}|${CODES.replaceAll(' ', '|')}|kr\\.?|zł|Kč|Ft|Fr\\.|Rs\\.?|円|元)`;

/** Nine digits at most, so that no card number fits, however it is grouped. */
const WHOLE = "(?:0|[1-9]\\d{0,8}|[1-9]\\d{0,2}(?:[.,'’ ]\\d{3}){1,2}|[1-9]\\d?(?:,\\d{2}){1,2},\\d{3})";
const AMOUNT = `${WHOLE}(?:[.,]\\d{1,2}|[.,]-)?`;

const MONEY = new RegExp(
  `^-?(?:${CURRENCY} ?-?${AMOUNT}(?: ?${CURRENCY})?|${AMOUNT} ?${CURRENCY}|${WHOLE}[.,]\\d{2})$`,
  'u',
);

/** A month and a year, as some pages write a card's expiry. */
const EXPIRY = /^(?:[1-9]|1[0-2])[.,][2-5]\d$/;

/**
 * Whether `text` has the form of an amount and nothing else: a number with a currency, or one with two decimals.
 * A bare whole number has not, because it could be a security code, a PIN or a postal code.
 */
export function isAmount(text: string): boolean {
  return text.length <= 32 && MONEY.test(text.trim().replace(/[\u00a0\u2009\u202f]/g, ' '));
}

/** Whether `text` is an amount that cannot be a card's expiry, as a bare "12.29" can. */
export const isMoney = (text: string): boolean => isAmount(text) && !EXPIRY.test(text.trim());
