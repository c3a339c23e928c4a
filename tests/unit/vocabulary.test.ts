import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isTotalLabel, pageEvidence } from '../../native-host/host/blackout/page-evidence.ts';
import data from '../../native-host/redact/vocabulary.json';
import { isVocabularyText, reduceText } from '../../native-host/redact/vocabulary.ts';

const seeded = { seed: 20_260_105, numRuns: 300 };
const WORDS = Object.values(data.words).flatMap((groups) => Object.values(groups).flat().join(' ').split(' '));
const word = fc.constantFrom(...WORDS);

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
