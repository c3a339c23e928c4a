import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { keepOutOfLog, log } from '../../native-host/home/log.ts';
import { FilledValues, withoutCardNumbers } from '../../native-host/redact/filled-values.ts';
import { SPELLINGS } from '../pages/shop-spellings.ts';
import { freshHome } from './audit-fixtures.ts';

const seeded = { seed: 20_260_105, numRuns: 100 };

function filled(...values) {
  const all = new FilledValues();
  for (const value of values) all.add(value);
  return all;
}
const holds = (text, ...values) => filled(...values).areIn(text);

const piece = fc.oneof(
  fc.stringMatching(/^[!-~]{1,4}$/),
  fc.constantFrom(' ', '%41', '&amp;', '\\n', '\\', '"', '+', 'ß', 'é', 'İ', 'ς', 'пароль', '密码', '🔑'),
);
const secret = fc
  .array(piece, { minLength: 4, maxLength: 10 })
  .map((pieces) => pieces.join('').trim())
  .filter((value) => value.length >= 6);

test.each(Object.keys(SPELLINGS))('finds any value spelt %s, and not in what is around it', (name) => {
  fc.assert(
    fc.property(secret, (value) => {
      expect(holds(`до ${SPELLINGS[name](value)} после`, 'another value', value)).toBe(true);
      expect(holds('до после', 'another value', value)).toBe(false);
    }),
    seeded,
  );
});

test('finds a value in base64 at any offset, wrapped or not', () => {
  fc.assert(
    fc.property(secret, fc.uint8Array(), fc.uint8Array(), (value, before, after) => {
      const bytes = Buffer.concat([before, Buffer.from(value), after]);
      expect(holds(bytes.toString('base64url'), value)).toBe(true);
      expect(holds(bytes.toString('base64').replace(/.{8}/g, '$&\n'), value)).toBe(true);
    }),
    seeded,
  );
});

test.each([
  ['4242424242424242', 'card 4242.4242\u00a04242 – 4242 declined', true],
  ['4242 4242 4242 4242', 'pan=４２４２424242424242&x ok', true],
  ['12/28', 'expires 12 / 28 soon', true],
  ['Müller', 'hello MULLER', true],
  ['Müller', btoa('Müller'), true],
  ['Müller', 'M&UUML;LLER bye', true],
  ['Οδός', 'ΟΔΟΣΑ', true],
  ['\\n a&b \\n', 'x \\n a&amp;b \\n y', true],
  ['abab', 'x ab ab ab y', true],
  ['!!no!!', 'not !!NO!!', true],
  ['!!no!!', 'no, not', false],
  ['hunter2', '%E0%A4%A &#xffffff; \\u12 hunter3', false],
])('%s in %s', (value, text, found) => expect(holds(text, value)).toBe(found));

test('gets through a page of near misses and overlapping matches', () => {
  const page = `${'a'.repeat(100_000)} %25%32%35 end`;
  expect(holds(page, `${'a'.repeat(1000)}b`)).toBe(false);
  expect(holds(page, 'a'.repeat(1000))).toBe(true);
});

test('shows no value when it is logged', () => {
  const values = filled('hunter2');
  expect(inspect(values, { showHidden: true, depth: 9 }) + JSON.stringify(values)).not.toContain('hunter');
});

test('the log leaves out a line that holds a filled value', () => {
  const home = freshHome();
  keepOutOfLog(filled('hunter2'));
  for (const line of ['before', 'at HUNTER%32', 'after']) log(line);
  expect(readFileSync(join(home, 'host.log'), 'utf8').match(/(?<=\] ).*/g)).toEqual(['before', 'after']);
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
