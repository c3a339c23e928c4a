// Staying signed in: which cookies are sealed, and what a later session gets.
import { describe, expect, test } from 'vitest';
import { changeToken, listTokens, readToken, removeToken } from '../../native-host/vault/store.ts';
import { until } from '../rig/until.ts';
import { add, addCard, ORIGIN, privateBrowser } from './stand-in-private-browser.ts';

const PASSWORD = 'vX7#qLm2-tz9';

const cookie = (name, value, more) => ({
  name,
  value,
  domain: '127.0.0.1',
  path: '/',
  secure: false,
  httpOnly: true,
  ...more,
});

const addPassword = (name = 'pass', facts = {}) =>
  add(name, 'current-password', PASSWORD, { staySignedIn: true, ...facts });
const sealed = async (name = 'pass') =>
  (await readToken(name)).signIn?.cookies.map(({ name, value }) => `${name}=${value}`);

async function signInOnce(cookies = [cookie('sid', 'first')]) {
  await addPassword();
  const browser = await privateBrowser();
  await browser.signIn(cookies);
  return browser.end();
}

describe('when a session that filled the password ends', () => {
  test("the cookies of the token's origins are sealed, and the list tells only that", async () => {
    const underOtherSite = { partition: { topLevelSite: 'https://other.example', hasCrossSiteAncestor: true } };
    const others = [cookie('a', '1', { domain: 'other.example' }), cookie('b', '1', underOtherSite)];
    expect(await signInOnce([cookie('sid', 'first'), ...others])).toEqual({ signedIn: ['pass'], warnings: [] });
    expect(await sealed()).toEqual(['sid=first']);
    expect((await (await privateBrowser()).call('vault_list')).tokens).toEqual([
      {
        token: 'pass',
        kind: 'current-password',
        origins: [ORIGIN],
        frameOrigins: [],
        staySignedIn: true,
        signedIn: true,
      },
    ]);
  });

  test('they are sealed also when the client just goes', async () => {
    await addPassword();
    const browser = await privateBrowser();
    await browser.signIn([cookie('sid', 'first')]);
    browser.close();
    expect(await until('the sign-in', sealed)).toEqual(['sid=first']);
  });

  test('nothing is kept for a token that does not stay signed in, and it cannot start a session', async () => {
    await addPassword('pass', { staySignedIn: undefined });
    const browser = await privateBrowser();
    await browser.signIn([cookie('sid', 'first')]);
    expect([await browser.end(), await sealed()]).toEqual([{ signedIn: [], warnings: [] }, undefined]);
    await expect(privateBrowser({ signedIn: 'pass' })).rejects.toThrow('--stay-signed-in');
  });

  test('a cookie with any filled value is left out, and no answer tells whether there was one', async () => {
    const answers = [];
    for (const guess of ['zofia.k', 'marek.w']) {
      await addPassword();
      await add('user', 'username', 'zofia.k');
      const browser = await privateBrowser();
      await browser.fill('user');
      await browser.signIn([cookie('guess', btoa(guess))]);
      answers.push([await browser.end(), await listTokens(), (await privateBrowser({ signedIn: 'pass' })).state]);
      expect(await sealed()).toHaveLength(guess === 'zofia.k' ? 0 : 1);
    }
    expect(answers[0]).toEqual(answers[1]);
  });

  test.each([
    ['a card', () => addCard(), 'visa'],
    ['a card', () => add('holder', 'cc-name', 'Zofia Kowalska'), 'holder'],
    ['another password', () => addPassword('admin', { staySignedIn: undefined }), 'admin'],
    ['another password', () => addPassword('admin', { staySignedIn: undefined, origin: [`${ORIGIN}:81`] }), 'admin'],
  ])('nothing is kept if %s was filled too, and the earlier sign-in stays', async (words, addOther, other) => {
    await signInOnce();
    await addOther();
    const browser = await privateBrowser();
    await browser.fill(other);
    await browser.signIn([cookie('sid', 'second')]);
    expect(await browser.end()).toEqual({ signedIn: [], warnings: [expect.stringContaining(words)] });
    expect(await sealed()).toEqual(['sid=first']);
  });

  test('of two accounts on one origin, the one that signed in last has the cookies', async () => {
    await addPassword();
    await addPassword('admin');
    const browser = await privateBrowser();
    await browser.signIn([cookie('sid', 'first')]);
    await browser.signIn([cookie('sid', 'second')], 'admin');
    await browser.end();
    expect([await sealed(), await sealed('admin')]).toEqual([undefined, ['sid=second']]);
  });

  test('a sign-in that failed or was given up leaves the earlier one and says so, and one that worked replaces it', async () => {
    await signInOnce();
    const failed = { jar: [cookie('sid', 'wrong-password')] };
    const givenUp = { controls: [] };
    for (const outcome of [failed, givenUp]) {
      const browser = Object.assign(await privateBrowser(), { jar: [cookie('sid', 'visitor')] });
      await browser.fill('pass');
      await Object.assign(browser, outcome).call('page_observe');
      expect((await browser.end()).warnings).toEqual([expect.stringContaining('the earlier one stays')]);
      expect(await sealed()).toEqual(['sid=first']);
    }
    await signInOnce([cookie('sid', 'second')]);
    expect(await sealed()).toEqual(['sid=second']);
  });

  test('a token that was replaced or removed meanwhile gets no cookies', async () => {
    for (const change of [
      () => add('pass', 'current-password', 'n3w-Qq8!', { staySignedIn: true }),
      () => removeToken('pass'),
    ]) {
      await addPassword();
      const browser = await privateBrowser();
      await browser.signIn([cookie('sid', 'first')]);
      await change();
      expect(await browser.end()).toEqual({ signedIn: [], warnings: [expect.stringContaining('pass')] });
      expect((await listTokens()).filter(({ signedIn }) => signedIn)).toEqual([]);
    }
  });
});

describe('a session that starts signed in', () => {
  test('can see, and gets no cookie that has expired', async () => {
    await signInOnce([cookie('sid', 'first'), cookie('old', '1', { expires: Date.now() - 1 })]);
    const browser = await privateBrowser({ signedIn: 'pass' });
    expect([browser.state, browser.jar]).toEqual(['restored', [cookie('sid', 'first')]]);
    expect((await browser.call('page_screenshot')).redaction).toBe('none');
  });

  test('is told of a sign-in that has expired or is not there', async () => {
    await addPassword();
    expect((await privateBrowser({ signedIn: 'pass' })).state).toBe('none');
    await signInOnce([cookie('sid', 'first', { expires: Date.now() - 1 })]);
    expect([(await privateBrowser({ signedIn: 'pass' })).state, (await listTokens())[0].signedIn]).toEqual([
      'expired',
      false,
    ]);
  });

  test('keeps what the site rotates, adds nothing, and yields to a session that has rotated first', async () => {
    await signInOnce();
    const browsers = [await privateBrowser({ signedIn: 'pass' }), await privateBrowser({ signedIn: 'pass' })];
    for (const [index, browser] of browsers.entries()) {
      browser.jar = [cookie('sid', `rotated-${index}`), cookie('planted', '1')];
      await browser.end();
    }
    expect(await sealed()).toEqual(['sid=rotated-0']);
  });

  test("does not undo the user's sign-out, and follows the site's", async () => {
    await signInOnce();
    const rotated = Object.assign(await privateBrowser({ signedIn: 'pass' }), { jar: [cookie('sid', 'rotated')] });
    await changeToken('pass', (token) => ({ ...token, signIn: undefined }));
    await rotated.end();
    expect(await sealed()).toBeUndefined();
    await signInOnce();
    await Object.assign(await privateBrowser({ signedIn: 'pass' }), { jar: [] }).end();
    expect(await sealed()).toBeUndefined();
  });

  test('can sign in again at a site that keeps its cookie', async () => {
    await signInOnce();
    const browser = await privateBrowser({ signedIn: 'pass' });
    await browser.signIn(browser.jar);
    expect(await browser.end()).toEqual({ signedIn: ['pass'], warnings: [] });
  });

  test('stays signed in when a card is filled', async () => {
    await signInOnce();
    await addCard();
    const before = await sealed();
    const browser = await privateBrowser({ signedIn: 'pass' });
    expect((await browser.fill('visa')).warnings).toEqual([]);
    await browser.end();
    expect([before === undefined, await sealed()]).toEqual([false, before]);
  });

  test("is signed out for later sessions before another account's password is sent", async () => {
    await signInOnce();
    await addPassword('admin', { staySignedIn: undefined });
    const browser = await privateBrowser({ signedIn: 'pass' });
    browser.extension.answers.writeSecret = async () => ((await sealed()) ? 'gone' : 'written');
    expect((await browser.fill('admin')).warnings).toEqual([expect.stringContaining('signed out')]);
    await browser.end();
    expect(await sealed()).toBeUndefined();
  });
});

test('an observation tells how to see the site, once the form has gone', async () => {
  await addPassword();
  const browser = await privateBrowser();
  expect((await browser.fill('pass')).observation.next).toBeUndefined();
  browser.controls = [];
  expect((await browser.call('page_observe')).next).toContain('session_start {private: true, signedIn: "pass"}');
});
