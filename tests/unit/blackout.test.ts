import { expect, test } from 'vitest';
import { Blackout } from '../../native-host/host/blackout/blackout.ts';
import { totalOf } from '../../native-host/host/blackout/total.ts';
import { reduceText } from '../../native-host/redact/vocabulary.ts';

test.each([
  [['Subtotal\t€42.50', 'Total (incl. VAT)\t€47.40'], '€47.40'],
  [['Total €47.40 (incl. €7.57 VAT)'], '€47.40'],
  [['Total (incl. €7.57 VAT) €47.40'], '€47.40'],
  [['Total $47.40 including $3.10 tax'], '$47.40'],
  [['Gesamtsumme 1.047,40 € inkl. 7,57 € MwSt.'], '1.047,40 €'],
  [['Total\t2\t149.00'], '149.00'],
  [['Total $89.50', 'Order total $737'], undefined],
  [['Total 4242 4242 4242 4242'], undefined],
  [['Shipping $4.90'], undefined],
])('the total of %j is %s', (rows, total) => expect(totalOf(rows, reduceText)).toBe(total));

test('after a country is filled, no country shows, so its gap names none', () => {
  const origin = 'https://shop.example';
  for (const value of ['DE', 'Germany', 'France']) {
    const blackout = new Blackout({ width: 1, height: 1 });
    blackout.hold({ kind: 'country', value, origins: [origin], frameOrigins: [] });
    expect(blackout.reduce('Shipping to Germany France Spain today', origin)).toBe('shipping to … today');
  }
});
