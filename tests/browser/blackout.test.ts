import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { flat, html, LIME, stack, tones } from '../pages/stripes.ts';
import { BROWSERS } from '../rig/desktop.ts';
import { until } from '../rig/until.ts';
import { expectBlack, useVault } from './secrets-stage.ts';

const PASSWORD = '<input id="pass" type="password" autocomplete="current-password">';
const CARD = '<input id="number" autocomplete="cc-number"><input id="code" autocomplete="cc-csc">';
const at = (selector) => ({ target: { selector } });

describe.each(BROWSERS)('%s', (name) => {
  const world = useVault(name);
  const call = (...args) => world.agent.call(...args);
  const codeOf = async (...args) => (await world.agent.fails(...args)).code;
  const open = async (route, origin) => (await call('tab_open', { url: world.site.add(route, origin) })).tab;
  /** Each page that has `tell` reports what is typed in it. */
  const typed = [];
  let tell;

  beforeAll(async () => {
    const ear = world.site.add(async (request, response) => {
      typed.push((await request.toArray()).join(''));
      response.writeHead(200, { 'access-control-allow-origin': '*' }).end();
    });
    tell = `<script>addEventListener('input',({target})=>{const x=new XMLHttpRequest();x.open('POST','${ear}',false);x.send(target.value)})</script>`;
    await world.addToken('pass', 'current-password', 'hunter two 2');
    await world.addToken('visa', 'cc-number', '4000 0566 5566 5556');
    await world.addToken('visa-code', 'cc-csc', '914', '--card', 'visa');
    await world.addToken('other-code', 'cc-csc', '208', '--card', 'other');
  });

  test('a fill that is refused types nothing and starts no blackout; one that is not blacks out every capture', async () => {
    const { site } = world;
    await world.start();
    const frame = (route, origin, attributes = '') =>
      `<iframe ${attributes} src="${site.add(route, origin)}"></iframe>`;
    const elsewhere = site.add(PASSWORD + tell, site.other);
    const refusals = [
      ['a misspelt token', PASSWORD, 'UNKNOWN_TOKEN', { token: 'Pass' }],
      ['an unlisted frame', frame(PASSWORD + tell, site.other), 'ORIGIN_NOT_ALLOWED'],
      ['a listed frame inside an unlisted one', frame(frame(PASSWORD + tell), site.other), 'ORIGIN_NOT_ALLOWED'],
      [
        'a sandboxed frame',
        frame(PASSWORD + tell, site.origin, 'sandbox="allow-scripts"'),
        /ORIGIN_NOT_ALLOWED|TARGET_NOT_FOUND/,
      ],
      ['a search box', '<input id="pass" type="search" autocomplete="current-password">', 'FIELD_NOT_ALLOWED'],
      ['a text area', '<textarea id="pass" autocomplete="current-password"></textarea>', 'FIELD_NOT_ALLOWED'],
      [
        'a field that changes when focused',
        `${PASSWORD}<script>pass.onfocus=pass.onfocusin=()=>pass.type='search'</script>`,
        'FIELD_NOT_ALLOWED',
      ],
      [
        'a page that leaves when focused',
        `${PASSWORD}<script>pass.onfocus=()=>location='${elsewhere}'</script>`,
        /FIELD_NOT_ALLOWED|ORIGIN_NOT_ALLOWED/,
      ],
      ['a hidden field', `<p hidden>${PASSWORD}`, 'FIELD_NOT_ALLOWED'],
      ['a transparent field', `<p style="opacity:0.01">${PASSWORD}`, 'FIELD_NOT_ALLOWED'],
      [
        'a covered field',
        `${PASSWORD}<p style="position:fixed;inset:0;margin:0;background:white">`,
        'FIELD_NOT_ALLOWED',
      ],
      ['a code without its number', CARD, 'CODE_NOT_AUTHORIZED', { token: 'visa-code', ...at('#code') }],
    ];
    for (const [what, body, code, args] of refusals) {
      await open(html(body + tell));
      expect(await codeOf('vault_fill', { token: 'pass', ...at('#pass'), ...args }), what).toMatch(code);
    }
    await open(html(PASSWORD + tell), site.other);
    expect(await codeOf('vault_fill', { token: 'pass', ...at('#pass') })).toBe('ORIGIN_NOT_ALLOWED');
    expect(await codeOf('session_handoff')).toBe('PRIVATE_SESSION_REQUIRED');
    expect([typed, (await call('page_screenshot')).redaction]).toEqual([[], 'none']);

    const tab = await open(
      html(`${PASSWORD}${tell}${stack(tones(300))}<script>onscroll=()=>setTimeout(()=>{},100)</script>`),
    );
    let fill;
    const onprogress = () => {
      fill ??= call('vault_fill', { token: 'pass', ...at('#pass') });
    };
    const inFlight = await call('page_screenshot', { fullPage: true, save: true }, { onprogress });
    expect((await fill).observation.controls).toMatchObject([{ purpose: 'current-password', empty: false }]);
    expect(typed.splice(0)).toEqual(['hunter two 2']);
    await expectBlack(inFlight);
    await expectBlack(inFlight, inFlight.savedTo);
    await expectBlack(await call('page_screenshot', { ...at('[value^="h"]'), format: 'webp' }));
    await call('page_navigate', { url: site.add(flat(LIME), site.other) });
    await expectBlack(await call('page_screenshot'));
    await open(flat(LIME));
    await call('tab_close', { tab });
    await expectBlack(await call('page_screenshot'));
  });

  test('afterwards only what is allowed works', async () => {
    const form = `<h1>Sign in</h1><form action="/missing">${PASSWORD}<select><option value="">Select country<option value="DE">Germany</select><button>Sign in</button></form>`;
    await open(html(form + tell));
    for (const [tool, args, code] of [
      ['page_snapshot', {}, 'READ_REFUSED'],
      ['page_press', { key: 'a' }, 'READ_REFUSED'],
      ['page_press', { key: 'Control+Enter' }, 'READ_REFUSED'],
      ['page_click', { ...at('button'), button: 'right' }, 'READ_REFUSED'],
      ['page_click', { point: { x: 9, y: 9 } }, 'SELECTOR_REFUSED'],
      ['page_scroll', { to: { x: 0, y: 9 } }, 'SELECTOR_REFUSED'],
      ['page_count', at('input[value^=h]'), 'SELECTOR_REFUSED'],
      ['page_count', { target: { text: 'hunter' } }, 'SELECTOR_REFUSED'],
      ['page_wait', at('#n4'), 'SELECTOR_REFUSED'],
      ['vault_fill', { token: 'pass', ...at('input:valid') }, 'SELECTOR_REFUSED'],
    ]) {
      expect(await codeOf(tool, args), JSON.stringify(args)).toBe(code);
    }
    expect(Object.keys((await call('tab_list')).tabs[0]).sort()).toEqual(['active', 'discarded', 'tab']);
    expect((await call('page_count', { target: { text: 'Sign in' } })).count).toBe(2);
    await call('page_wait', at('form button'));
    await call('page_fill', { ...at('select'), text: 'germany' });
    expect(typed.splice(0)).toEqual(['DE']);
    expect(await call('page_click', { target: { text: 'sign in' } })).toMatchObject({
      navigated: true,
      observation: { controls: [] },
    });
  });

  test("a card's code is allowed once per number, until the tab leaves or closes", async () => {
    const number = { token: 'visa', ...at('#number') };
    const code = { token: 'visa-code', ...at('#code') };
    await open(html(CARD + tell));
    await call('vault_fill', number);
    expect(await codeOf('vault_fill', number)).toBe('ALREADY_FILLED');
    expect(await codeOf('vault_fill', { ...code, token: 'other-code' })).toBe('CODE_NOT_AUTHORIZED');
    await call('page_screenshot');
    await call('page_navigate', { url: world.site.add(html(CARD + tell)) });
    await call('vault_fill', code);
    expect(await codeOf('vault_fill', code)).toBe('CODE_NOT_AUTHORIZED');
    expect(typed.splice(0)).toEqual(['4000056655665556', '914']);

    await call('vault_fill', number);
    expect(
      (await call('page_navigate', { url: world.site.add(flat(LIME), world.site.other) }))
        .securityCodeAuthorizationReleased,
    ).toBe(true);
    expect(await call('page_navigate', { history: 'back' })).not.toHaveProperty('securityCodeAuthorizationReleased');
    expect(await codeOf('vault_fill', code)).toBe('CODE_NOT_AUTHORIZED');
    const { tab } = await call('vault_fill', number);
    expect((await call('tab_close', { tab })).securityCodeAuthorizationReleased).toBe(true);
  });

  test('the same calls give the same answers for two secrets, also on a page that tests guesses', async () => {
    const { site, agent } = world;
    const secrets = ['correct order', 'Zq9!7 0451-no-de&card'];
    const echo = `<script>pass.oninput=()=>{const v=pass.value;document.title=v;history.replaceState(0,'','?'+v);
      out.innerText='Password '+v+' is invalid';again.innerText='Use '+v.repeat(40)+' again';pick.add(new Option('Saved '+v));room.style.height=v.length*300+'px'}</script>`;
    const login = site.add(
      html(
        `${PASSWORD}<p id="out" role="alert"></p><div id="room"></div><button id="again">Use</button><select id="pick"><option>None</select>${echo}`,
      ),
    );
    const guesses = [...secrets, 'wrong order']
      .map((guess) => `<button>${guess}</button><p role="alert">${guess} is invalid</p>`)
      .join('');
    const own = site.add(html(guesses), site.other);
    const runs = [];
    for (const secret of secrets) {
      await world.addToken('guessed', 'current-password', secret);
      await world.start();
      const from = agent.transcript.length;
      const ask = (tool, args) => call(tool, args).catch(() => {});
      await call('tab_open', { url: login });
      await call('vault_fill', { token: 'guessed', ...at('#pass') });
      for (const text of ['correct', 'order', 'card', 'no', 'de', 'password'])
        await ask('page_count', { target: { text } });
      for (const text of ['Saved correct order', 'Saved Zq9']) await ask('page_fill', { ...at('#pick'), text });
      await ask('page_scroll', at('#again'));
      await ask('page_screenshot', { fullPage: true });
      await ask('tab_list');
      await call('tab_open', { url: own });
      await ask('page_count', { target: { text: 'correct order' } });
      runs.push(agent.transcript.slice(from).map((text) => text.replace(/"(tab|ref)":("\w+"|\d+)/g, '"$1":0')));
    }
    expect(runs[1]).toEqual(runs[0]);
    expect(runs[0][1]).toContain('"errorText":"password … is invalid"');
    expect(runs[0].at(-1)).toContain('"count":1');
  });

  test('a handoff blacks out, keeps the agent off the page, and ends when the user hands it back', async () => {
    const { desk } = world;
    const { session } = await world.start({ headed: true });
    await open(html('<h1>Verify you are human</h1><button>Continue</button>'));
    expect(await call('session_handoff')).toMatchObject({
      pending: true,
      observation: { page: 'challenge', handoff: 'pending' },
    });
    await expectBlack(await call('page_screenshot'));
    expect(await codeOf('page_click', at('button'))).toBe('BLOCKED_BY_USER');
    await until('the user to hand back', async () => {
      const window = (await desk.run('xdotool', ['search', '--onlyvisible', '--name', 'Your turn'])).stdout.trim();
      if (window)
        await desk.run('xdotool', ['windowactivate', '--sync', window, 'key', '--delay', '100', 'Tab', 'space']);
      return (await call('page_observe')).handoff === 'returned';
    });
    await call('page_click', at('button'));
    expect((await world.trailOf(session)).map(({ eventType }) => eventType)).toEqual([
      'page_read',
      'handoff',
      'click',
      'click',
    ]);
  });

  test.each(['host', 'MCP server'])(
    'killing the %s after a fill ends the browser, which no other client could reach',
    async (victim) => {
      const { desk, site } = world;
      const agent = await desk.agent();
      let alive = false;
      const line = site.add((_request, response) => {
        alive = true;
        response.on('close', () => (alive = false));
      });
      await call('session_end');
      await agent.call('session_start', { private: true, browser: name });
      await agent.call('tab_open', {
        url: site.add(html(`${PASSWORD}<script>pass.oninput=()=>fetch('${line}')</script>`)),
      });
      await agent.call('vault_fill', { token: 'pass', ...at('#pass') });
      await until('the page to call', () => alive);
      expect((await call('browser_list')).browsers).toEqual([]);
      const log = (await desk.run('cat', ['.tabshot/host.log'])).stdout;
      process.kill(
        victim === 'host' ? Number([...log.matchAll(/\[(\d+)\] started/g)].at(-1)[1]) : agent.pid,
        'SIGKILL',
      );
      await until('the browser to end', () => !alive);
      await until('the profile to go', async () => (await desk.run('ls', ['.tabshot/private'])).stdout === '');
      if (victim === 'host') expect((await agent.fails('page_screenshot')).code).toBe('NO_BROWSER');
    },
  );

  test('a damaged vault is a clear error and stays as it is', async () => {
    const { desk } = world;
    const [file] = (await desk.run('sh', ['-c', 'ls .tabshot/vault* | grep -v key'])).stdout.split('\n');
    writeFileSync(join(desk.home, file), '{"half');
    await world.start();
    await open(html(PASSWORD));
    expect(await codeOf('vault_fill', { token: 'pass', ...at('#pass') })).toBe('VAULT_UNAVAILABLE');
    expect(await codeOf('vault_list')).toBe('VAULT_UNAVAILABLE');
    expect([(await call('page_screenshot')).redaction, (await desk.run('cat', [file])).stdout]).toEqual([
      'none',
      '{"half',
    ]);
  });
});
