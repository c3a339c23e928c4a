import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseRestrictedSelector } from '../../native-host/host/blackout/selector.ts';

const seeded = { seed: 20_260_105, numRuns: 500 };
const refusal = expect.objectContaining({ code: 'SELECTOR_REFUSED' });

const name = fc.stringMatching(/^[a-zA-Z][a-zA-Z-]{0,6}$/);
const compound = fc
  .tuple(fc.constantFrom('', '#', '.'), name, fc.array(fc.tuple(fc.constantFrom('#', '.'), name), { maxLength: 3 }))
  .map((parts) => parts.flat(2).join(''));
const compounds = fc.array(compound, { minLength: 1, maxLength: 4 });

test('takes tags, ids, classes and descendants', () => {
  fc.assert(
    fc.property(compounds, fc.constantFrom(' ', '  ', '\n\t'), (parts, space) => {
      expect(parseRestrictedSelector(space + parts.join(space))).toBe(parts.join(' '));
    }),
    seeded,
  );
  expect(parseRestrictedSelector('pay-form .btn__pay.btn--big')).toBe('pay-form .btn__pay.btn--big');
});

test('refuses any other character, anywhere', () => {
  const other = fc
    .oneof(fc.constantFrom(...'0123456789[]:()>+~*,|\\"=&/'), fc.string({ unit: 'binary', minLength: 1, maxLength: 1 }))
    .filter((char) => !/[a-zA-Z_#. \t\r\n-]/.test(char));
  fc.assert(
    fc.property(compounds, other, fc.nat(), (parts, char, place) => {
      const selector = parts.join(' ');
      const at = place % (selector.length + 1);
      expect(() => parseRestrictedSelector(selector.slice(0, at) + char + selector.slice(at))).toThrow(refusal);
    }),
    seeded,
  );
});

test.each(['', ' ', '#', 'a.', 'a..b', '.-', '-a', 'h1', 'input[value^=a]', 'a:has(b)', '.\\34 a', 'a '.repeat(200)])(
  'refuses %j',
  (selector) => expect(() => parseRestrictedSelector(selector)).toThrow(refusal),
);
