import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isMoney } from '../../native-host/redact/money.ts';

test.each([
  ...['$42', '$1,234.50', '42.00', '1.234,56 €', '1\u202f234,56\u00a0€', 'EUR 12', '12.50 USD', "CHF 1'250.00"],
  ...[
    '£0.99',
    '$12.29',
    '9.99',
    '¥1200',
    'R$ 59,90',
    '₹1,23,456.00',
    '249,- kr',
    '-$5.00',
    'US$ 20',
    '$19.99 CAD',
    ' $5 ',
  ],
])('%s is money', (text) => expect(isMoney(text)).toBe(true));

test.each([
  ...['', '123', '1234', '94107', 'ada@example.com', 'Ada Lovelace', 'ADA 123', 'CVC 123', '$', '$12 hunter2'],
  ...[
    '12/29',
    '12/2029',
    '12-29',
    '04.29',
    '12.29',
    '4,31',
    '12.2029',
    '4242424242424242',
    '$4242424242424242',
    '$4242 4242 4242 4242',
  ],
  ...['$378,282,246,310,005', '+1 415 555 0100', '$5\n$6', '1e5 USD'],
])('%j is not money', (text) => expect(isMoney(text)).toBe(false));

test('no grouping or currency makes a card number money', () => {
  const digit = fc.tuple(fc.nat(9), fc.constantFrom('', '', '', ' ', ',', '.')).map((pair) => pair.join(''));
  fc.assert(
    fc.property(fc.array(digit, { minLength: 12, maxLength: 19 }), fc.constantFrom('', '$', 'EUR '), (digits, sign) => {
      expect(isMoney(sign + digits.join(''))).toBe(false);
    }),
    { seed: 4, numRuns: 2000 },
  );
});
