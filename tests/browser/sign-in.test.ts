// One sign-in through three private browsers. What needs no browser is in tests/host/sign-in.test.ts.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ACCOUNT_COLOUR, CODE_KEY, PASSWORD, startAccountSite } from '../pages/account-site.ts';
import { BROWSERS } from '../rig/desktop.ts';
import { decode } from '../rig/pixels.ts';
import { until } from '../rig/until.ts';
import { filesUnder, useVault } from './use-vault.ts';

const fill = (token) => ({ token, target: { selector: `#${token}` } });

describe.each(BROWSERS)('%s', (name) => {
  const world = useVault(name);
  let site;
  let blind;
  let blindSession;
  beforeAll(async () => {
    site = await startAccountSite();
    const origin = [site.origin];
    await world.addToken('pass', 'current-password', PASSWORD, { origin, page: ['/login/'], staySignedIn: true });
    await world.addToken('code', 'one-time-code', CODE_KEY, { origin });
    await world.addToken('card', 'cc-number', '4242 4242 4242 4242', { origin, maxSpends: 1 });
    blind = await world.desk.agent();
    blindSession = (await blind.call('session_start', { private: true, browser: name })).session;
    await blind.call('tab_open', { url: `${site.otherSite}/other-site` });
  });
  afterAll(() => site?.close());

  test('a token for some pages is refused on any other, whatever its address or its frames pretend', async () => {
    const tricks = ['/login/%2e%2e/forum', '/login/..%2fforum', '/forum/disguised'];
    for (const path of [...tricks, '/forum/framing', '/login/framing', '/login/moving']) {
      await blind.call('page_navigate', { url: site.origin + path });
      expect((await blind.fails('vault_fill', fill('pass'))).code, path).toBe('ORIGIN_NOT_ALLOWED');
    }
  });

  test('a password and a one-time code sign in, and the session stays blind', async () => {
    await blind.call('page_navigate', { url: `${site.origin}/login/` });
    for (const token of ['pass', 'code']) {
      await blind.call('vault_fill', fill(token));
      await blind.call('page_press', { key: 'Enter' });
    }
    expect(site.cookieNames.get('app.site.localhost/account')).toEqual(
      expect.arrayContaining(['session', 'chips', 'echo', 'wrapped', 'code']),
    );
    expect((await blind.fails('page_snapshot')).code).toBe('READ_REFUSED');
  });

  test('the sign-in outlives a client that is killed with a dialog open, and serves at once in the other browser', async () => {
    // The client is killed before it has the answer.
    blind.call('page_click', { target: { selector: '#ask' } }).catch(() => undefined);
    await until('the dialog', () => site.cookieNames.has('app.site.localhost/alerting'));
    process.kill(blind.pid, 'SIGKILL');
    const other = name === 'chrome' ? 'firefox' : 'chrome';
    const flags = ['--signed-in', 'pass', '--browser', other, '--format', 'png', '-o', '-'];
    const { bytes, stderr } = await world.desk.cli(['capture', `${site.origin}/account`, ...flags]);
    expect([stderr, (await decode(bytes)).at(600, 600)]).toEqual(['', ACCOUNT_COLOUR]);
  });

  test('a later session sees, with the rotated cookie and each other as it was set, but none that holds a value', async () => {
    const { agent } = world;
    expect(await world.start({ signedIn: 'pass' })).toMatchObject({ signedIn: true });
    await agent.call('tab_open', { url: `${site.origin}/account` });
    const { tree } = await agent.call('page_snapshot');
    expect(tree).toContain('Balance 4711');
    expect(tree).toContain('host=1');
    expect(tree).not.toContain('session=');
    expect((await agent.fails('page_evaluate', { script: 'document.cookie' })).code).toBe('READ_REFUSED');
    expect(site.cookieNames.get('app.site.localhost/account')).toEqual(
      'chips domain host secure session strict'.split(' '),
    );

    await agent.call('page_navigate', { url: `${site.sibling}/deep` });
    expect(site.cookieNames.get('www.site.localhost/deep')).toEqual(['domain']);
    await agent.call('page_navigate', { url: `${site.otherSite}/leaves#${site.origin}/deep` });
    await agent.call('page_wait', { target: { text: 'Deep' } });
    expect(site.cookieNames.get('127.0.0.1/leaves')).toEqual([]);
    expect(site.cookieNames.get('app.site.localhost/deep')).toEqual('chips deep domain host secure session'.split(' '));
  });

  test('a card leaves the sign-in to later sessions, and is filled only as often as it may be', async () => {
    const { agent } = world;
    const { tab } = await agent.call('page_navigate', { url: `${site.origin}/account` });
    expect((await agent.call('vault_fill', fill('card'))).warnings).toEqual([]);
    await agent.call('tab_open', { url: `${site.origin}/account` });
    await agent.call('tab_close', { tab });
    expect((await agent.fails('vault_fill', fill('card'))).code).toBe('SPEND_LIMIT');
    await agent.call('session_end');
    expect((await world.desk.cli(['vault', 'list'])).stdout).toMatch(/0 left\n.*\n.*signed in\n/);
  });

  test('no file and no answer has the password, the key or the code', async () => {
    const log = readFileSync(join(world.desk.home, '.tabshot/host.log'), 'utf8');
    const trail = (await world.trailOf(blindSession)).map(({ dataUrl, ...event }) => event);
    const told = [log, JSON.stringify(trail), ...blind.transcript, ...world.agent.transcript].join('\n');
    expect(told).not.toMatch(new RegExp(`(?<!\\d)${site.codes[0]}(?!\\d)`));
    const places = [...filesUnder(world.desk.root), { path: 'an answer', bytes: Buffer.from(told) }];
    const found = places.filter(({ bytes }) => bytes.includes(PASSWORD) || bytes.includes(CODE_KEY));
    expect(found.map(({ path }) => path)).toEqual([]);
  });
});
