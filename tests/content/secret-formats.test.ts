import { describe, expect, test } from 'vitest';
import { ownSelect } from '../pages/own-select.ts';
import { BROWSERS, usePage } from '../rig/in-page.ts';
import { installFillSecret } from './fill-secret.ts';

const YEAR = new Date().getFullYear() + 3;
const YY = `${YEAR}`.slice(2);
const NUMBER = '<input autocomplete="cc-number">';
const mask = (digits) => `oninput="value=value.replace(/\\D/g,'').slice(0,${digits}).replace(/(..)(.)/,'$1/$2')"`;
const expiry = (attributes) => `<input id="to" autocomplete="cc-exp" ${attributes}>`;
const options = (labels, values = labels) =>
  labels.map((label, at) => `<option value="${values[at]}">${label}`).join('');
const twelve = (spell) => Array.from({ length: 12 }, (_, index) => spell(index));
const MONTHS = options(twelve((index) => index + 1));
const YEARS = options(twelve((index) => YEAR - 3 + index));
const row = (count, attributes) => `<input id="to" ${attributes}>${`<input ${attributes}>`.repeat(count - 1)}`;

describe.each(BROWSERS)('%s', (name) => {
  const world = usePage(name, {
    secrets: 'content/secrets/write-secret.ts',
    purposes: 'content/secrets/purpose.ts',
    seeing: 'content/secrets/observe.ts',
  });
  async function open(html) {
    const page = await world.open(html);
    await page.evaluate(installFillSecret, name === 'chrome');
    return page;
  }

  const write = (page, kind, value, selector = '#to') =>
    page.evaluate(
      async (kind, value, selector) => {
        const destination = { kind, origin, origins: [origin], frameOrigins: [] };
        const kept = await fillSecret(document.querySelector(selector), destination, value);
        const held = [...document.querySelectorAll('input, select')].map((field) => field.value).filter(Boolean);
        return `${kept ? '' : 'failed '}${held.join('|')}`.trim();
      },
      kind,
      value,
      selector,
    );

  /** Each case is a page's body, a value, and what its fields hold afterwards. */
  async function expectHeld(kind, cases) {
    const page = await open('<!doctype html><html lang="pl"><body>');
    const held = [];
    for (const [body, value] of cases) {
      await page.evaluate((body) => void Object.assign(document.body, { innerHTML: body }), body);
      held.push([body, value, await write(page, kind, value)]);
    }
    expect(held).toEqual(cases);
  }

  test("an expiry is written in the field's format, however it is stored", () =>
    expectHeld('cc-exp', [
      [expiry(`placeholder="MM/YY" ${mask(4)}`), '12/2030', '12/30'],
      [expiry('placeholder="MM/YY" maxlength="5"'), '2030-12', '12/30'],
      [expiry('placeholder="mm / jjjj"'), '3/30', '03 / 2030'],
      [expiry('placeholder="MM / YY" maxlength="5"'), '03/2030', '03/30'],
      [expiry('placeholder="YY/MM"'), '03/30', '30/03'],
      [expiry('aria-label="Ważna do (MM-RR)"'), '032030', '03-30'],
      [expiry('placeholder="12/2025"'), '03/30', '03/2030'],
      [expiry('maxlength="4"'), '03/2030', '0330'],
      [expiry('pattern="\\d\\d/\\d{4}"'), '03/30', '03/2030'],
      [expiry('type="month" placeholder="YYYY-MM"'), '03/30', '2030-03'],
      [expiry(mask(4)), '03/2030', '03/30'],
      [expiry(mask(6)), '03/30', '03/2030'],
      [expiry(''), '03/2030', '03/30'],
    ]));

  test('a month or a year takes its part of an expiry', () => {
    const named = twelve((index) => new Date(2001, index).toLocaleString('pl', { month: 'long' }));
    const month = (inner) => `<select id="to" autocomplete="cc-exp-month">${inner}</select>`;
    return expectHeld('cc-exp', [
      [month(MONTHS), '03/30', '3'],
      [month(options(named, twelve(Number))), '03/30', '2'],
      [
        month(
          options(
            twelve((index) => `${index + 1}`.padStart(2, '0')),
            twelve(Number),
          ),
        ),
        '11/30',
        '10',
      ],
      [`<select id="to" autocomplete="cc-exp-year">${options(['2029', '2030'], ['29', '30'])}</select>`, '03/30', '30'],
      ['<input id="to" autocomplete="cc-exp-year" maxlength="2">', '03/2030', '30'],
      ['<input id="to" autocomplete="cc-exp-year" placeholder="YYYY">', '03/30', '2030'],
      ['<label>Year (YY) <input id="to" autocomplete="cc-exp-year"></label>', '03/2030', '30'],
      ['<label>Expiry <input id="to" maxlength="2"> / <input maxlength="2"></label>', '3/2030', '03'],
      [`${NUMBER}<select>${MONTHS}</select><select id="to">${YEARS}</select>`, `03/${YY}`, `1|${YEAR}`],
    ]);
  });

  test('a code goes into one box or a row of them, also where the page moves the focus', async () => {
    const advances = 'maxlength="1" oninput="nextElementSibling?.focus()"';
    const byKeys = `size="1" onkeydown="if(/^\\d$/.test(event.key))value=event.key;event.preventDefault()"`;
    await expectHeld('one-time-code', [
      ['<input id="to" autocomplete="one-time-code">', '013579', '013579'],
      [row(6, advances), '013579', '0|1|3|5|7|9'],
      [row(6, `${advances} value="8"`), '013579', '0|1|3|5|7|9'],
      [row(6, byKeys), '013579', '0|1|3|5|7|9'],
      [row(2, 'maxlength="3" autocomplete="one-time-code"'), '013579', '013|579'],
      [`<p oninput="if(lastChild.value)for(const box of children)box.value=''">${row(6, advances)}</p>`, '013579', ''],
      [`${row(6, advances)}<input maxlength="6" autocomplete="one-time-code">`, '013579', '0|1|3|5|7|9'],
      [row(4, advances), '013579', 'failed'],
      [row(8, advances), '013579', 'failed'],
    ]);
    await expectHeld('cc-number', [
      [`${row(4, 'maxlength="4"')}<p>Do <input placeholder="MM/RR">`, '4000 0566 5566 5556', '4000|0566|5566|5556'],
    ]);
  });

  test('a field that does not keep the value fails and is left empty, and one that reformats it passes', async () => {
    const field = (purpose, attributes) => `<input id="to" autocomplete="${purpose}" ${attributes}>`;
    await expectHeld('current-password', [
      [field('current-password', 'maxlength="4"'), 'x9-long', 'failed'],
      [field('current-password', 'oninput="value=value.toUpperCase()"'), 'x9', 'failed'],
      [field('current-password', `oninput="setTimeout(()=>value='')"`), 'x9', 'failed'],
    ]);
    await expectHeld('name', [[field('name', 'oninput="value=value.toUpperCase()"'), 'Zoë Quill', 'ZOË QUILL']]);
    await expectHeld('tel', [
      [field('tel', `oninput="value=value&&'+49 '+value.replace(/^0/,'')"`), '0170 555', '+49 170 555'],
      [field('tel', 'oninput="value=value.slice(0,6)"'), '0170 555', 'failed'],
    ]);
    await expectHeld('country', [
      [`<select id="to">${options(['Francja', 'Niemcy', 'Polska'], [1, 2, 3])}</select>`, 'Germany', '2'],
      [`<select id="to">${options(['Francja', 'Niemcy', 'Polska'], [1, 2, 3])}</select>`, 'SE', 'failed 1'],
    ]);
  });

  test('a field that keeps a guess fails whether or not the guess is right', () => {
    const stuck = `<input id="to" type="password" value="x9" oninput="value='x9'">`;
    const late = `<input id="to" type="password" value="x9" oninput="setTimeout(()=>value='x9',20)">`;
    return expectHeld('current-password', [
      [stuck, 'x9', 'failed x9'],
      [stuck, 'y8', 'failed x9'],
      [late, 'x9', 'failed x9'],
      [late, 'y8', 'failed x9'],
    ]);
  });

  test('a field that only ignores being emptied passes whether or not the guess is right', () => {
    const stubborn = `<input id="to" type="password" value="x9" oninput="title=value=value||title" title="x9">`;
    return expectHeld('current-password', [
      [stubborn, 'x9', 'x9'],
      [stubborn, 'y8', 'y8'],
    ]);
  });

  test.each([false, true])("a country is picked in a page's own select (filters: %s)", async (filters) => {
    const page = await open(`<!doctype html>${ownSelect({ filters })}`);
    const control = () => page.evaluate(() => seeing.observe().controls[0]);
    expect(await control()).toMatchObject({ role: 'combobox', purpose: 'country', empty: true });
    for (const [value, code] of [
      ['SE', 'SE'],
      ['Niger', 'NE'],
    ]) {
      expect(await write(page, 'country', value, '#country')).not.toMatch(/failed/);
      expect(await page.evaluate(() => picked)).toBe(code);
    }
    expect(await control()).toMatchObject({ empty: false });
    if (filters) return;
    expect(await write(page, 'country', 'PE', '#country')).toBe('failed');
    await page.click('#box');
    const rows = await page.evaluate(() => seeing.observe().controls.filter(({ role }) => role === 'option'));
    expect(rows.length).toBeGreaterThan(3);
  });

  test('purposes come from the shape of a form, in any language', async () => {
    const PASS = '<label>Hasło <input type="password"></label>';
    const field = (label, attributes = '') => `<label>${label} <input ${attributes}></label>`;
    const card = field('Numer karty', 'placeholder="0000 0000 0000 0000"');
    const cases = [
      [`<form>${field('Szukaj')}</form><form>${field('Użytkownik')}${PASS}</form>`, '- username current-password'],
      [`<div>${field('ユーザー')}${PASS}</div>`, 'username current-password'],
      [`<form>${field('Name')}${PASS}</form>`, 'username current-password'],
      [`<form>${field('Firma')}${field('Konto')}${PASS}</form>`, '- - current-password'],
      [`<form>${field('Konto')}${PASS}${PASS}</form>`, '- current-password current-password'],
      [`<form>${field('Server')}${PASS}</form>`, '- current-password'],
      [`<form>${field('Comment')}${PASS}</form>`, '- current-password'],
      [
        `<form>${card}${field('Do', 'placeholder="MM/RR"')}${field('Kod', 'type="password" maxlength="3"')}</form>`,
        'cc-number cc-exp cc-csc',
      ],
      [`<form>${card}${field('Kod', 'maxlength="4"')}</form>`, '- -'],
      [`<form>${NUMBER}${field('Data', 'placeholder="DD/MM/RRRR"')}</form>`, 'cc-number -'],
      [`<form><select>${MONTHS}</select><select>${YEARS}</select></form>`, '- -'],
    ];
    const page = await open('<!doctype html><body>');
    const seen = await page.evaluate(
      (cases) =>
        cases.map(([body]) => {
          document.body.innerHTML = body;
          const read = [...document.querySelectorAll('input, select')].map(purposes.purposeReader());
          return [body, read.map((purpose) => purpose ?? '-').join(' ')];
        }),
      cases,
    );
    expect(seen).toEqual(cases);
  });

  test('boxes that may tell of an error are known by role and style, and a way out by its address', async () => {
    const page = await open(`<!doctype html><p role="alert">A<p role="alert" class="alert-info">B</p>
      <div class="flash-error">C <button>×</button></div><div class="error"><button>Delete</button></div>
      <label class="error">D</label><input aria-invalid="true" aria-describedby="e"><p id="e">E</p>
      <p style="color:#d32f2f">G</p><p style="color:darkorange">H</p>
      <p role="alert">News? <button>Yes</button></p><p hidden><a href="/doku.php?id=start&do=logout">F</a>`);
    expect(await page.evaluate(() => seeing.observe())).toMatchObject({
      errors: [
        { kind: 'announcement', text: 'A' },
        { kind: 'message', text: 'C ×' },
        { kind: 'section', text: 'Delete' },
        { kind: 'message', text: 'E' },
        { kind: 'red', text: 'G' },
        { kind: 'section', text: 'News? Yes' },
      ],
      notices: ['B'],
      hasSignOut: true,
      hasSignIn: false,
    });
  });
});
