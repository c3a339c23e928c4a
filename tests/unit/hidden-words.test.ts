import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Blackout } from '../../native-host/host/blackout/blackout.ts';
import groups from '../../native-host/redact/hidden-words.json';
import { hiddenAfter, passwordFault } from '../../native-host/redact/hidden-words.ts';
import data from '../../native-host/redact/vocabulary.json';
import { reduceText } from '../../native-host/redact/vocabulary.ts';
import { TOKEN_KINDS } from '../../protocol/model/token-kinds.ts';
import { SPELLINGS } from '../pages/shop-spellings.ts';

const seeded = { seed: 20_260_105, numRuns: 200 };
const ORIGIN = 'https://shop.example';
const WORDS = Object.values(data.words).flatMap((language) => Object.values(language).flat().join(' ').split(' '));
const EVERY_WORD = WORDS.join(' ');
const word = fc.constantFrom(...WORDS);
const words = (minLength = 0) => fc.array(word, { minLength, maxLength: 4 }).map((some) => some.join(' '));

function after(kind, value, pageNames = []) {
  const blackout = new Blackout({ width: 1, height: 1 });
  blackout.beforeFill({ kind, value, origins: [ORIGIN], frameOrigins: [] }, pageNames);
  return blackout;
}

test('the groups have only words of the vocabulary, and no kind hides an essential one', () => {
  const { about, ...lists } = groups;
  const listed = Object.values(lists).flat().join(' ').split(' ');
  expect(listed.filter((each) => !WORDS.includes(each))).toEqual([]);
  const essential = groups.essential.join(' ');
  for (const kind of TOKEN_KINDS) expect(after(kind, 'x9').reduce(essential), kind).toBe(essential);
});

describe('an answer does not depend on the value', () => {
  test.each([
    ['name', ['Jordan Price', 'Georgia Page', 'Will Day', 'Juan de la Calle', 'Ursula von der Leyen', 'Zbigniew Kos']],
    ['cc-name', ['MR J PRICE', 'Adaline Quillfeather']],
    ['username', ['jordan', 'user', 'chad.cook77', 'quillcanary77']],
    ['email', ['info@shop.de', 'victoria.bill@mail.example', 'ada@order.example']],
    ['street-address', ['17 Victoria Street', 'Flat 2, Bank House', '4 rue de la Paix', 'Am Hang 3', '9 Elm Rd']],
    ['address-level2', ['New York City', 'Cape Town', 'Frankfurt am Main', 'Wexbridge']],
    ['address-level1', ['OR', 'IN', 'New Mexico', 'County Cork', 'Bayern']],
    ['country', ['DE', 'IN', 'Germany', 'France', 'New Zealand']],
    ['postal-code', ['1012 DE', '90817']],
    ['current-password', ['Zq9!7 0451-no-de&card', 'hunter two 2', 'Summer2024!']],
  ])('every word reads the same after any %s, and its echo is a gap', (kind, values) => {
    const [first, ...others] = values.map((value) => after(kind, value).reduce(EVERY_WORD));
    for (const [index, other] of others.entries()) expect(other === first, values[index + 1]).toBe(true);
    for (const value of values) expect(after(kind, value).reduce(`Hello, ${value}!`), value).toBe('hello …');
  });

  test('no word of any value shows, and values of one kind are told apart in three classes at most', () => {
    const sample = WORDS.filter((_, index) => index % 20 === 0).join(' ');
    for (const kind of ['name', 'street-address', 'current-password']) {
      const classes = new Set();
      fc.assert(
        fc.property(words(1), (value) => {
          const blackout = after(kind, value);
          for (const part of value.split(' ')) expect(blackout.reduce(part)).toBe('…');
          classes.add(blackout.reduce(sample));
        }),
        { ...seeded, numRuns: 100 },
      );
      expect(classes.size).toBeLessThanOrEqual(3);
    }
  });

  test('a value with a word that forms use leaves the essential words, unless it has one of those', () => {
    expect(after('street-address', '12 Market Place').reduce('Place order or sign out')).toBe('… order … sign out');
    expect(after('current-password', 'correct order').reduce('Place order or sign out')).toBe('…');
    expect(hiddenAfter({ kind: 'username', value: 'guest' }).isUsual).toBe(false);
  });

  // Groups of four are left out: a group can be a word by chance, and hiding it would confirm a guess.
  const { grouped, ...whole } = SPELLINGS;
  const password = fc
    .oneof(
      fc.stringMatching(/^[!-~]{4,12}\d[!-~]{0,8}$/),
      fc.stringMatching(/^\d{4} \d{4} \d{4} \d{4}$/),
      fc.constantFrom('Größe & Maß', '🔑x9🔑'),
    )
    .filter((value) => !passwordFault(value));

  test('an echo of a password in any spelling reads as any unknown word does', () => {
    fc.assert(
      fc.property(password, fc.constantFrom(...Object.values(whole)), (value, spell) => {
        const blackout = after('current-password', value);
        expect(blackout.reduce(`Unfortunately ${spell(value)} qq was declined.`)).toBe('… was declined');
        expect(blackout.reduce(spell(value))).toBe('…');
      }),
      seeded,
    );
  });

  test('an echo of a value of words in any spelling shows none of them', () => {
    const value = fc.oneof(
      words(1),
      fc.tuple(fc.nat(999), words(1)).map((parts) => parts.join(' ')),
      fc.constantFrom('(card)', 'was declined'),
    );
    fc.assert(
      fc.property(value, fc.constantFrom(...Object.values(whole)), (text, spell) => {
        expect(after('name', text).reduce(spell(text))).toBe('…');
      }),
      seeded,
    );
  });

  test('a value glued to a word takes that word with it', () => {
    for (const value of ['hunter2', '!hunter2', '12 Main Street'])
      expect(after('street-address', value).reduce(`Your password${value} is wrong`), value).toBe('your … is wrong');
    for (const value of ['-card', '/name', '. x9'])
      expect(after('current-password', value).reduce(`Your password${value} is wrong`), value).not.toMatch(/card|name/);
  });

  test('a right guess at a password reads as a wrong one does, however it is cut into words', () => {
    const guesses = 'sum mer 2023 or sum mer 2024 or password 122 or password 123';
    for (const value of ['Summer2024', 'Password123'])
      expect(after('current-password', value).reduce(guesses)).toBe(reduceText(guesses));
  });

  test('a value inside a word, across the edges of two, or of digits changes nothing', () => {
    expect(after('name', 'Nora').reduce('Sign in or add card')).toBe('sign in or add card');
    const code = fc.stringMatching(/^\d{2,16}$/);
    fc.assert(
      fc.property(code, words(), words(), fc.constantFrom('', ' ', ' - ', ': '), (value, a, b, glue) => {
        const page = [a, value, b].join(glue);
        expect(after('cc-csc', value).reduce(page)).toBe(reduceText(page));
      }),
      seeded,
    );
  });
});

test('a target with a hidden word is refused, unless that word is a particle', () => {
  const blackout = after('name', 'Ada Quill');
  const texts = ['Pay cash', 'Jordan', 'de', 'Numéro de carte', 'Street address', 'pay … now'];
  expect(texts.filter((text) => blackout.canMatch(text))).toEqual(texts.slice(3));
});

test('an id or class that came after the fill cannot be asked about the value', () => {
  const judge = (selector) => after('name', 'Ada Price', ['price', 'ada']).judgeSelector(selector);
  expect(judge('form .price#ada')).toEqual({ isNew: false, hasHiddenWord: false, closedOrigins: [] });
  for (const selector of ['.author-ada-price', '.author-chad']) expect(judge(selector).hasHiddenWord).toBe(true);
  for (const selector of ['.user_ada', '#byAda', '.adaprice']) expect(judge(selector).closedOrigins).toEqual([ORIGIN]);
  for (const selector of ['.user_eve', '#loadaddress']) expect(judge(selector).closedOrigins).toEqual([]);
});

test('a password is refused if a page that repeats it could show a word of it', () => {
  const weak = [
    'Password123',
    'Welcome1!',
    'mypassword',
    'correct order',
    'my horse 7',
    '(card)',
    '!?!?',
    '🔑🔑',
    '. x9',
  ];
  expect(weak.filter((value) => !passwordFault(value))).toEqual([]);
  const good = [
    'hunter2',
    'Tr0ub4dor &"käse" 7/x',
    'correct-horse-battery-staple',
    '482913',
    'canary-7Qx41',
    '48#ab19',
  ];
  expect(good.filter(passwordFault)).toEqual([]);
});
