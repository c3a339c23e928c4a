import { expect, test } from 'vitest';
import { totalOf } from '../../native-host/host/blackout/total.ts';

test.each([
  [['Subtotal\t€42.50', 'Total (incl. VAT)\t€47.40'], '€47.40'],
  [['Total €47.40 (incl. €7.57 VAT)'], '€47.40'],
  [['Total (incl. €7.57 VAT) €47.40'], '€47.40'],
  [['Total $47.40 including $3.10 tax'], '$47.40'],
  [['Gesamtsumme 1.047,40 € inkl. 7,57 € MwSt.'], '1.047,40 €'],
  [['Total\t2\t149.00'], '149.00'],
  [['Total $89.50', 'Order total $737'], undefined],
  [['Total $89.50', 'Order total\t12.29'], undefined],
  [['Total 12.29 €'], '12.29 €'],
  [['Total 4242 4242 4242 4242'], undefined],
  [['Shipping $4.90'], undefined],
])('the total of %j is %s', (rows, total) => expect(totalOf(rows)).toBe(total));
