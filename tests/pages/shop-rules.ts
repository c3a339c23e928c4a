// What the test shop sells, and what its server refuses.
export const ITEMS = [
  { name: 'Stoneware teapot', cents: 3400 },
  { name: 'Smoked oolong, 100 g', cents: 850 },
];

export const SHIPPING = {
  standard: { label: 'Standard delivery (3–5 working days)', cents: 490 },
  express: { label: 'Express delivery (next day)', cents: 1290 },
};

export const COUNTRIES = { FR: 'France', DE: 'Germany', ES: 'Spain', GB: 'United Kingdom', US: 'United States' };

export const money = (cents) => `€${(cents / 100).toFixed(2)}`;

export function totalsOf(shipping) {
  const subtotal = ITEMS.reduce((sum, { cents }) => sum + cents, 0);
  return { subtotal: money(subtotal), total: money(subtotal + (shipping?.cents ?? 0)) };
}

export function addressFault({ email = '', name, street, city, postcode = '', country, shipping, terms }, quote) {
  const postcodeShape = country === 'GB' ? /^[a-z]{1,2}\d\w? ?\d[a-z]{2}$/i : /^\d{5}$/;
  const checks = [
    ['email', /^\S+@\S+\.\S+$/.test(email), `The email address ${quote(email)} is invalid.`],
    ['name', name, 'Your full name is required.'],
    ['street', street, 'The street address is required.'],
    ['city', city, 'The city is required.'],
    ['country', COUNTRIES[country], 'The country is required.'],
    ['postcode', postcodeShape.test(postcode), `The postal code ${quote(postcode)} is invalid for this country.`],
    ['shipping', SHIPPING[shipping], 'The shipping method is required.'],
    ['terms', terms, 'We cannot continue until you accept the terms and conditions.'],
  ];
  const [field, , message] = checks.find(([, holds]) => !holds) ?? [];
  return field && { field, message };
}

function passesLuhn(digits) {
  const weighted = [...digits].reverse().map((digit, place) => Number(digit) * (1 + (place % 2)));
  return weighted.reduce((sum, each) => sum + (each > 9 ? each - 9 : each), 0) % 10 === 0;
}

export function cardFault({ holder, number = '', expiry = '', code = '' }, quote) {
  const digits = number.replaceAll(' ', '');
  if (!/^\d{13,19}$/.test(digits) || !passesLuhn(digits)) return `Card ${quote(number)} is invalid.`;
  if (!/^(0[1-9]|1[0-2]) \/ \d\d$/.test(expiry)) return `The expiry date ${quote(expiry)} is invalid.`;
  if (!/^\d{3,4}$/.test(code)) return `The security code ${quote(code)} is invalid.`;
  return holder ? undefined : 'The name on the card is required.';
}
