import { describe, expect, test } from 'vitest';
import { BROWSERS, usePage } from '../rig/in-page.ts';
import { installFillSecret } from './fill-secret.ts';

const PASSWORD = '<input id="pass" type="password" autocomplete="current-password">';
const ELSEWHERE = 'https://elsewhere.example';

describe.each(BROWSERS)('%s', (name) => {
  const world = usePage(name, {
    secrets: 'content/secrets/write-secret.ts',
    forwarding: 'content/secrets/forwarding.ts',
  });
  async function open(html) {
    const page = await world.open(html);
    await page.evaluate(installFillSecret, name === 'chrome');
    return page;
  }

  /** For each body in turn: whether `#pass` takes a value of this kind, or else the code of the refusal. */
  async function fillEach(bodies, kind = 'current-password') {
    const page = await open('<!doctype html><body>');
    const outcomes = await page.evaluate(
      async (bodies, kind) => {
        const outcomeOf = async (body) => {
          document.body.innerHTML = body.replaceAll('OWN', origin);
          const field = document.querySelector('#pass');
          try {
            await fillSecret(field, { kind, origin, origins: [origin], frameOrigins: ['https://pay.example'] }, 'x9');
            return field.value === 'x9' ? 'filled' : 'lost';
          } catch (error) {
            return field.value === '' ? error.code : 'typed';
          }
        };
        const outcomes = [];
        for (const body of bodies) outcomes.push(await outcomeOf(body));
        return outcomes;
      },
      bodies,
      kind,
    );
    return bodies.map((body, index) => [body, outcomes[index]]);
  }
  const expectAll = async (outcome, bodies, kind) =>
    expect(await fillEach(bodies, kind)).toEqual(bodies.map((body) => [body, outcome]));

  test('a field of another purpose, or one that a person cannot see, takes no secret', async () => {
    await expectAll('FIELD_NOT_ALLOWED', [
      '<input id="pass" type="search" autocomplete="current-password">',
      '<textarea id="pass" autocomplete="current-password"></textarea>',
    ]);
    await expectAll('TARGET_NOT_ACTIONABLE', [
      `<p style="opacity:0.01">${PASSWORD}`,
      `${PASSWORD}<p style="position:fixed;inset:0;margin:0;background:white">`,
    ]);
  });

  test('a form that posts to an unlisted origin takes no secret', async () => {
    await expectAll('ORIGIN_NOT_ALLOWED', [
      `<form action="${ELSEWHERE}/in">${PASSWORD}</form>`,
      `<form action="//elsewhere.example"><input name="action" type="hidden">${PASSWORD}</form>`,
      `<form action="mailto:a@elsewhere.example">${PASSWORD}</form>`,
      `<base href="${ELSEWHERE}"><form action="in">${PASSWORD}</form>`,
      `<form>${PASSWORD}<button formaction="${ELSEWHERE}">Go</button></form>`,
      `<form id="f">${PASSWORD}</form><input type="image" form="f" formaction="${ELSEWHERE}">`,
      `<form id="f" action="${ELSEWHERE}"></form><input id="pass" type="password" form="f">`,
    ]);
    const card = (action) => [`<form action="${action}"><input id="pass" autocomplete="cc-number"></form>`];
    await expectAll('ORIGIN_NOT_ALLOWED', card(ELSEWHERE), 'cc-number');
    await expectAll('filled', card('https://pay.example/charge'), 'cc-number');
  });

  test('a password is refused beside an address', async () => {
    const addresses = [`${ELSEWHERE}/log`, 'elsewhere.example', '10.0.0.7:8080', 'git@elsewhere.example:a/b.git'];
    await expectAll('ORIGIN_NOT_ALLOWED', [
      ...[...addresses, '//elsewhere', 'db:5432', 'OWN@elsewhere.example', `OWN/?to=${ELSEWHERE}`].map(
        (address) => `<label>Źródło <input value="${address}"></label>${PASSWORD}`,
      ),
      `<label>Clone from URL <input></label>${PASSWORD}`,
      `<form><input name="smtpHost" value="intranet">${PASSWORD}</form>`,
      `<form><label>Email server <input value="smtp.elsewhere.example"></label>${PASSWORD}</form>`,
      `<form><p hidden><textarea>${ELSEWHERE}</textarea></p>${PASSWORD}</form>`,
      `<input type="url" value="${ELSEWHERE}"><form>${PASSWORD}</form>`,
      `<input autocomplete="username" value="${ELSEWHERE}">${PASSWORD}`,
    ]);
  });

  test('ordinary sign-in forms take a password', () =>
    expectAll('filled', [
      ...['', '#', '/session', 'OWN/in', 'javascript:void(0)'].map((to) => `<form action="${to}">${PASSWORD}</form>`),
      `<form><input name="username" value="j.doe"><input type="hidden" name="url" value="${ELSEWHERE}">${PASSWORD}</form>`,
      `<label>Adres <input value="j.doe@mail.example"></label><label>Firma <input value="Acme 7"></label>${PASSWORD}`,
      `<form action="${ELSEWHERE}"><input name="url" value="${ELSEWHERE}"></form><form>${PASSWORD}</form>`,
      `<input type="search" value="node.js"><input type="url"><form>${PASSWORD}</form>`,
      `<form><label>Server <input value="OWN"></label>${PASSWORD}</form>`,
    ]));

  test('while a form holds a password, it takes no address and is not sent to one', async () => {
    const page = await open(`<!doctype html><form><input id="other">${PASSWORD}</form>`);
    const seen = await page.evaluate(async (elsewhere) => {
      const typing = (text) => forwarding.wouldForward({ into: other, text });
      const before = typing(elsewhere);
      const destination = { kind: 'current-password', origin, origins: [origin], frameOrigins: [] };
      await fillSecret(pass, destination, 'x9');
      const filled = [typing(elsewhere), typing('Acme'), forwarding.wouldForward()];
      document.forms[0].action = elsewhere;
      const redirected = forwarding.wouldForward();
      pass.remove();
      return { before, filled, redirected, signedIn: [typing(elsewhere), forwarding.wouldForward()] };
    }, ELSEWHERE);
    expect(seen).toEqual({ before: false, filled: [true, false, false], redirected: true, signedIn: [false, false] });
  });
});
