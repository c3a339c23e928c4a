import { expect, test } from 'vitest';
import { describeValue } from '../../extension/messages/page-events/describe-value.ts';

test('nested data is shown, and no getter runs', () => {
  const order = {
    errors: [{ detail: { got: { postalCode: 1 } } }],
    seen: new Map([['a', new Set([1n])]]),
    cause: new TypeError('bad'),
    get total() {
      throw new Error('A getter has run.');
    },
  };
  order.self = order;
  expect(describeValue(order)).toBe(
    '{errors: [{detail: {got: {postalCode: 1}}}], seen: Map {"a": Set {1}}, cause: TypeError: bad, total: (getter), self: (circular)}',
  );
});

test('a huge value is left off, and says so', () => {
  const wide = (depth) => (depth ? Array(1000).fill(wide(depth - 1)) : 'word');
  const text = describeValue(wide(7));
  expect([text.length < 10_000, text.endsWith('…]')]).toEqual([true, true]);
});
