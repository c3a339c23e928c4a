import { inspect } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Scrubber, withoutCardNumbers } from '../../native-host/redact/scrubber.ts';
import { SPELLINGS } from '../pages/shop-spellings.ts';

const seeded = { seed: 20_260_105, numRuns: 100 };

function scrub(text, ...values) {
  const scrubber = new Scrubber();
  for (const value of values) scrubber.add(value);
  return scrubber.scrub(text);
}

const piece = fc.oneof(
  fc.stringMatching(/^[!-~]{1,4}$/),
  fc.constantFrom(' ', '%41', '&amp;', '\\n', '\\', '"', '+', 'ß', 'é', 'İ', 'ς', 'пароль', '密码', '🔑'),
);
const secret = fc
  .array(piece, { minLength: 4, maxLength: 10 })
  .map((pieces) => pieces.join('').trim())
  .filter((value) => value.length >= 6);

test.each(Object.keys(SPELLINGS))('removes any value spelt %s, and nothing around it', (name) => {
  fc.assert(
    fc.property(secret, (value) => {
      expect(scrub(`до ${SPELLINGS[name](value)} после`, 'another value', value)).toBe('до … после');
    }),
    seeded,
  );
});

test('removes a value from base64 at any offset, wrapped or not', () => {
  fc.assert(
    fc.property(secret, fc.uint8Array(), fc.uint8Array(), (value, before, after) => {
      const bytes = Buffer.concat([before, Buffer.from(value), after]);
      expect(scrub(bytes.toString('base64url'), value)).toBe('…');
      expect(scrub(bytes.toString('base64').replace(/.{8}/g, '$&\n'), value)).toContain('…');
    }),
    seeded,
  );
});

test.each([
  ['4242424242424242', 'card 4242.4242\u00a04242 – 4242 declined', 'card … declined'],
  ['4242 4242 4242 4242', 'pan=４２４２424242424242&x ok', '… ok'],
  ['12/28', 'expires 12 / 28 soon', 'expires … soon'],
  ['Müller', `hello MULLER ${btoa('Müller')} M&UUML;LLER bye`, 'hello … bye'],
  ['\\n a&b \\n', 'x \\n a&amp;b \\n y', 'x … y'],
  ['abab', 'x ab ab ab y', 'x … y'],
  ['!!no!!', 'no, not !!NO!!', 'no, not …'],
  ['hunter2', '%E0%A4%A &#xffffff; \\u12 hunter3', '%E0%A4%A &#xffffff; \\u12 hunter3'],
])('%s in %s', (value, text, scrubbed) => expect(scrub(text, value)).toBe(scrubbed));

test('gets through a page of near misses and overlapping matches', () => {
  const page = `${'a'.repeat(100_000)} %25%32%35 end`;
  expect(scrub(page, `${'a'.repeat(1000)}b`)).toBe(page);
  expect(scrub(page, 'a'.repeat(1000))).toBe('… %25%32%35 end');
});

test('shows no value when it is logged', () => {
  const scrubber = new Scrubber();
  scrubber.add('hunter2');
  expect(inspect(scrubber, { showHidden: true, depth: 9 }) + JSON.stringify(scrubber)).not.toContain('hunter');
});

test('logs lose anything shaped like a card number, and keep times and sizes', () => {
  const separator = fc.constantFrom('', ' ', '-', '.', ' - ', '%20', '+');
  fc.assert(
    fc.property(fc.stringMatching(/^\d{12,19}$/), separator, (digits, between) => {
      expect(withoutCardNumbers(`paid:${digits.match(/.{1,4}/g).join(between)}, ok`)).toBe('paid:…, ok');
    }),
    seeded,
  );
  const line = '2026-01-05T12:30:45.123Z [48211] 1280x720 in 350 ms';
  expect(withoutCardNumbers(line)).toBe(line);
});
