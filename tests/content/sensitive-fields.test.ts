import { describe, expect, test } from 'vitest';
import { BROWSERS, usePage } from '../rig/in-page.ts';

const times = (count, markup) => Array.from({ length: count }, (_, i) => markup(i + 1)).join('');

const HARMLESS = [
  ...['Token limit', 'Secret name', 'API key name', 'Expiration', 'Expires', 'Coupon expiry date', 'PIN code (postal)'],
  ...['Pin number (GPIO)', 'Boarding pass', 'Minimum password length', 'Pass mark', 'Secret Santa budget'],
];

/** Each is a form of its own, in which every field is sensitive but those of class `plain`. */
const FORMS = {
  'a card under a legend': `<fieldset><legend>Card number</legend>${times(4, (i) => `<input name=part${i}>`)}</fieldset>`,
  'a card known by its shape': `Numer karty ${[4, 6, 5].map((length) => `<input maxlength=${length}>`).join(' - ')}`,
  'a code known by its shape': times(6, () => '<div><span><input maxlength=1></span></div>'),
  'a code in two halves': '<p>Enter the verification code</p><input maxlength=3>–<input maxlength=3>',
  'a code whose first box alone says so': `<input size=1 autocomplete=one-time-code>${times(5, () => '<input size=1>')}`,
  'a code with a label for each box': `<h2>Your PIN</h2>${times(3, (i) => `<label>Digit ${i}<input size=1></label>`)}`,
  'a code in web components': times(
    4,
    () => '<x-box><template shadowrootmode=open><input maxlength=1></template></x-box>',
  ),
  'a field with a caption and no label': '<div>Card number</div><input><div>Town</div><input class=plain>',
  'a password unmasked beside an eye': '<p><input name=k><i class="fa fa-eye-slash"></i></p>',
  'a password unmasked after a username': '<input class=plain autocomplete=username><label>Hasło <input></label>',
  'a postal code beside a security code': '<input name=cvc maxlength=4><input class=plain name=zip maxlength=5>',
  'a phone number': `Phone ${[3, 3, 4].map((length) => `<input class=plain maxlength=${length}>`).join('')}`,
  'a date': `Date of birth ${[2, 2, 4].map((length) => `<input class=plain maxlength=${length}>`).join('/')}`,
  'a row of a puzzle': times(9, () => '<input class=plain maxlength=1>'),
  'a search of passwords': '<input class=plain type=search placeholder="Search passwords">',
  'a code in boxes of no stated length': `<p>Enter the code that we sent to <b>ada</b>.</p>${times(6, () => '<input size=1>')}`,
  'a code in boxes, in another language': `<p>Wpisz kod</p>${times(5, () => '<input size=1>')}`,
  'a code that was sent': '<label>The code that we sent <input></label>',
  'a code after a sentence': '<p>We have texted you a code.</p><label>Code <input></label>',
  'a security code in other languages': [
    'Kod bezpieczeństwa',
    'Codice di sicurezza',
    'セキュリティコード',
    'Код безопасности',
  ]
    .map((label) => `<label>${label} <input></label>`)
    .join(''),
  'a security code in any language, after a card': `<label>Upphæð <input class=plain value=100></label>
    <input autocomplete=cc-number><label>Nafn <input class=plain></label><label>Öryggisnúmer <input value=737></label>`,
  'a security code after lists for the expiry': `<input autocomplete=cc-number>
    ${times(2, () => `<select>${times(20, (i) => `<option>${i}`)}</select>`)}<label>Öryggisnúmer <input maxlength=3></label>`,
  "an account's expiry": '<label>Account expires <input class=plain></label>',
  "a card's expiry": '<label>Card number <input></label><label>Expires <input></label>',
  "a card's expiry in a frame of its own": '<input aria-label=Expiry placeholder="MM / YY">',
  'a token, with words about it':
    '<label>Token name <input class=plain id=token></label><label>Token for CI <input></label>',
  'words about secrets': HARMLESS.map((label) => `<p><label>${label} <input class=plain value=12></label>`).join(''),
  'a sort code': `Sort code ${times(3, () => '<input class=plain maxlength=2>')}`,
  'a secretary': '<label>Secretary <input class=plain></label>',
};

describe.each(BROWSERS)('%s', (name) => {
  const { open } = usePage(name, { fields: 'content/sensitive/sensitive-fields.ts', tree: 'content/dom/tree.ts' });

  test('a field is sensitive by its group, its caption or the signs of an unmasked password, and else not', async () => {
    const forms = Object.entries(FORMS).map(
      ([title, form]) => `<form title="${title}">${form}</form><select></select>${times(4, () => '<input type=date>')}`,
    );
    const page = await open(`<!doctype html><meta charset=utf-8>${forms.join('')}`);
    const misjudged = await page.evaluate(() =>
      [...document.forms].flatMap((form) => {
        const inputs = [];
        tree.walk(form, (element) => void (element.matches('input') && inputs.push(element)));
        return inputs.some((input) => fields.isSensitive(input) === input.matches('.plain')) ? form.title : [];
      }),
    );
    expect(misjudged).toEqual([]);
  });

  test('a password field that is added and unmasked between two calls stays sensitive', async () => {
    const page = await open('<!doctype html><body>');
    const sensitive = await page.evaluate(() => {
      fields.noteMaskedFields();
      const field = document.body.appendChild(Object.assign(document.createElement('input'), { type: 'password' }));
      field.type = 'text';
      return fields.isSensitive(field);
    });
    expect(sensitive).toBe(true);
  });
});
