import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isTotalLabel, pageEvidence } from '../../native-host/host/blackout/page-evidence.ts';
import { fold } from '../../native-host/redact/readings.ts';
import { Scrubber } from '../../native-host/redact/scrubber.ts';
import data from '../../native-host/redact/vocabulary.json';
import { isVocabularyText, reduceText } from '../../native-host/redact/vocabulary.ts';
import { SPELLINGS } from '../pages/shop-spellings.ts';

const seeded = { seed: 20_260_105, numRuns: 300 };
const WORDS = Object.values(data.words).flatMap((groups) => Object.values(groups).flat().join(' ').split(' '));
const word = fc.constantFrom(...WORDS);
const words = (minLength = 0) => fc.array(word, { minLength, maxLength: 6 }).map((some) => some.join(' '));

function holding(value) {
  const scrubber = new Scrubber();
  scrubber.add(value);
  return scrubber;
}

describe('reduced text', () => {
  test.each([
    ['Card 4242 4242 is invalid', 'card … is invalid'],
    ['Card “4242-4242”, (12/28) is invalid!', 'card … is invalid'],
    ['E-Mail-Adresse *', 'e-mail-adresse'],
    ['STRASSE und Haus\u00adnummer:', 'straße und hausnummer'],
    ['J’accepte les conditions générales', 'accepte les conditions générales'],
    ['NUMERO DE TARJETA', 'numéro de tarjeta'],
    ['Country/Region*', 'country region'],
    ['Express delivery (1–2 working days) — €9.90', 'express delivery … working days …'],
    ['Côte d’Ivoire', 'côte ivoire'],
    ['We sent the code to an***@shop.de', 'we sent the code to …'],
    ['Welcome, A. B.', 'welcome …'],
    ['Visa ending four two, expires May', '… expires …'],
    ['', ''],
  ])('%s', (text, reduced) => expect(reduceText(text)).toBe(reduced));

  test('has only vocabulary words and single gaps, and is stable', () => {
    const known = new Set([...WORDS, '…']);
    const text = fc.array(fc.oneof(word, fc.string({ unit: 'binary' }), fc.string(), fc.constant(' ')));
    fc.assert(
      fc.property(text, (parts) => {
        const reduced = reduceText(parts.join(''));
        expect(reduced.split(' ').filter((each) => each && !known.has(each))).toEqual([]);
        expect(reduced).not.toContain('… …');
        expect(reduceText(reduced)).toBe(reduced);
      }),
      seeded,
    );
  });

  test('has no digit, single letter, number word or month', () => {
    const months = ['en', 'de', 'fr', 'es'].flatMap((language) =>
      ['long', 'short'].flatMap((month) =>
        Array.from({ length: 12 }, (_, index) => new Date(2030, index).toLocaleString(language, { month })),
      ),
    );
    const numbers = `zero oh one two three four five six seven eight nine ten eleven twelve twenty hundred thousand
      null ein eine eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf hundert
      un une deux trois quatre cinq sept huit neuf dix onze douze vingt cent mille
      cero uno una dos tres cuatro cinco seis siete ocho nueve diez once doce veinte cien mil`.split(/\s+/);
    expect([...months, ...numbers].filter(isVocabularyText)).toEqual([]);
    expect(WORDS.filter((each) => !/^\p{Ll}[\p{Ll}'-]+$/u.test(each))).toEqual([]);
  });
});

describe('an answer does not depend on the secret', () => {
  const secret = fc.oneof(
    words(1),
    fc.stringMatching(/^[!-~]{4,12}\d[!-~]{0,8}$/),
    fc.stringMatching(/^\d{4} \d{4} \d{4} \d{4}$/),
    fc.tuple(fc.nat(999), words(1)).map((parts) => parts.join(' ')),
    fc.constantFrom('!?!?', '🔑🔑', '(card)', 'Größe & Maß'),
  );

  test('an echo in any spelling reads as any unknown word does', () => {
    fc.assert(
      fc.property(secret, fc.constantFrom(...Object.values(SPELLINGS)), (value, spell) => {
        const read = reduceText(`Unfortunately ${spell(value)} qq was declined.`, holding(value));
        fc.pre(!/\b(was|declined)\b/.test(value));
        expect(read).toBe('… was declined');
        expect(reduceText(spell(value), holding(value))).toBe('…');
      }),
      seeded,
    );
  });

  test('a value glued to a word takes that word with it, whatever its first character', () => {
    for (const value of ['hunter2', '!hunter2', '-card', '/name', '. x9', '12 Main Street']) {
      expect(reduceText(`Your password${value} is wrong`, holding(value)), value).toBe('your … is wrong');
    }
  });

  test('a value inside a word, or across the edges of two, changes nothing', () => {
    fc.assert(
      fc.property(word, word, fc.nat(), fc.nat(), (first, second, from, to) => {
        fc.pre(/^\p{L}+$/u.test(first + second));
        const text = `${first} ${second}`;
        const start = 1 + (from % (first.length - 1));
        const value = text.slice(start, start + 1 + (to % (text.length - start)));
        fc.pre(fold(value) !== fold(second));
        expect(reduceText(text, holding(value))).toBe(reduceText(text));
      }),
      seeded,
    );
    expect(reduceText('Sign in or add card', holding('Nora'))).toBe('sign in or add card');
  });

  test('a right guess at a number reads as a wrong one does', () => {
    const code = fc.stringMatching(/^\d{2,16}$/);
    fc.assert(
      fc.property(code, code, words(), words(), fc.constantFrom('', ' ', ' - ', ': '), (value, other, a, b, glue) => {
        const page = [a, value, b].join(glue);
        expect(reduceText(page, holding(value))).toBe(reduceText(page, holding(other)));
      }),
      seeded,
    );
  });
});

test('a target may have vocabulary words and gaps, and nothing else', () => {
  expect(['Place order', 'Weiter zur Kasse', 'pay … now', 'Terms & conditions'].every(isVocabularyText)).toBe(true);
  expect(['', '…', '!', 'card 4', 'hunter', 'card4', 'pay …4', 'a'].filter(isVocabularyText)).toEqual([]);
});

describe('evidence', () => {
  const of = ({ headings = [], buttons = [], alerts = [] }) => {
    const reduce = (texts) => texts.map((text) => reduceText(text));
    return pageEvidence({ headings: reduce(headings), buttons: reduce(buttons), alerts: reduce(alerts) });
  };

  test('every phrase survives reduction', () => {
    const phrases = Object.values(data.phrases).flat().join(', ').split(', ');
    expect(phrases.filter((phrase) => !isVocabularyText(phrase))).toEqual([]);
  });

  test.each([
    [
      { headings: ['Thanks, Ada! Your order #1042 is confirmed.'], buttons: ['Sign out'] },
      ['confirmation', 'signed-in'],
    ],
    [{ headings: ['Vielen Dank für Ihre Bestellung'] }, ['confirmation']],
    [{ headings: ['Votre commande a bien été enregistrée'] }, ['confirmation']],
    [{ alerts: ['¡Gracias por tu compra!'] }, ['confirmation']],
    [{ headings: ['Confirm your order'], buttons: ['Complete order', 'Report a problem'] }, []],
    [{ alerts: ['You will receive an order confirmation by email'] }, []],
    [{ headings: ['Your order is not confirmed'] }, []],
    [{ headings: ['Order confirmation failed'] }, ['error']],
    [{ headings: ['Welcome back'], buttons: ['Sign in', 'Send a one-time code'] }, []],
    [{ headings: ['Two-factor authentication'], alerts: ['Wrong code'] }, ['challenge', 'error']],
    [{ headings: ['Je ne suis pas un robot'] }, ['challenge']],
    [{ alerts: ['La tarjeta 4242 no es válida'] }, ['error']],
    [{ buttons: ['Se déconnecter'] }, ['signed-in']],
  ])('%j', (page, kinds) => expect(of(page)).toEqual(kinds));

  test('a total is told from its parts', () => {
    const isTotal = (label) => isTotalLabel(reduceText(label));
    const totals = `Total|Order total:|Total (incl. VAT)|Amount due|Gesamtsumme inkl. MwSt.|Zu zahlen|Total TTC|Net à payer
      |Total (IVA incluido)|Importe a pagar|Total (3 items)|Total €12.00`;
    const parts = `Subtotal|Sub-total|Sub total|Items total|Total before tax|Total savings|Shipping|Zwischensumme|Summe netto
      |Sous-total|Total HT|Total sin IVA|incl. VAT|`;
    expect(totals.split('|').filter((label) => !isTotal(label))).toEqual([]);
    expect(parts.split('|').filter(isTotal)).toEqual([]);
  });
});
