import { beforeAll, describe, expect, test } from 'vitest';
import { flat, html, LIME, stack, tones } from '../pages/stripes.ts';
import { BROWSERS } from '../rig/desktop.ts';
import { until } from '../rig/until.ts';
import { expectBlack, useVault } from './use-vault.ts';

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
  let ear;
  let session;

  beforeAll(async () => {
    ear = world.site.add(async (request, response) => {
      typed.push((await request.toArray()).join(''));
      response.writeHead(200, { 'access-control-allow-origin': '*' }).end();
    });
    tell = `<script>addEventListener('input',({target})=>{const x=new XMLHttpRequest();x.open('POST','${ear}',false);x.send(target.value)})</script>`;
    await world.addToken('pass', 'current-password', 'hunter two 2');
    await world.addToken('visa', 'cc-number', '4000 0566 5566 5556');
    await world.addToken('visa-code', 'cc-csc', '914', { card: 'visa' });
  });

  test('a private browser runs a script unasked, and then takes no secret', async () => {
    await world.start();
    await open(PASSWORD + tell);
    expect((await call('page_evaluate', { script: 'pass.type' })).value).toBe('password');
    await open(PASSWORD + tell);
    expect(await codeOf('vault_fill', { token: 'pass', ...at('#pass') })).toBe('SCRIPT_HAS_RUN');
    expect(await codeOf('session_handoff')).toBe('SCRIPT_HAS_RUN');
    expect(typed).toEqual([]);
  });

  test('a fill that is refused types nothing and starts no blackout; one that is not blacks out every capture', async () => {
    const { site } = world;
    ({ session } = await world.start());
    const frame = (route, origin, attributes = '') =>
      `<iframe ${attributes} src="${site.add(route, origin)}"></iframe>`;
    const elsewhere = site.add(PASSWORD + tell, site.other);
    const refusals = [
      ['an unlisted frame', frame(PASSWORD + tell, site.other), 'ORIGIN_NOT_ALLOWED'],
      ['a listed frame inside an unlisted one', frame(frame(PASSWORD + tell), site.other), 'ORIGIN_NOT_ALLOWED'],
      [
        'a sandboxed frame',
        frame(PASSWORD + tell, site.origin, 'sandbox="allow-scripts"'),
        /ORIGIN_NOT_ALLOWED|TARGET_NOT_FOUND/,
      ],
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
      ['a form that posts elsewhere', `<form action="${site.other}">${PASSWORD}</form>`, 'ORIGIN_NOT_ALLOWED'],
      ['an address beside it', `<input value="${site.other}">${PASSWORD}`, 'ORIGIN_NOT_ALLOWED'],
    ];
    for (const [what, body, code] of refusals) {
      await open(html(body + tell));
      expect(await codeOf('vault_fill', { token: 'pass', ...at('#pass') }), what).toMatch(code);
    }
    await open(html(PASSWORD + tell), site.other);
    expect(await codeOf('vault_fill', { token: 'pass', ...at('#pass') })).toBe('ORIGIN_NOT_ALLOWED');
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
    const reads = {
      page_inspect: at('#pass'),
      page_requests: {},
      page_evaluate: { script: 'pass.value' },
      page_picked: {},
    };
    for (const [tool, args] of Object.entries(reads)) expect(await codeOf(tool, args), tool).toBe('READ_REFUSED');
    await expectBlack(inFlight);
    await expectBlack(inFlight, inFlight.savedTo);
    await expectBlack(await call('page_screenshot', { ...at('[value^="h"]'), format: 'webp' }));
    await call('page_navigate', { url: site.add(flat(LIME), site.other) });
    await expectBlack(await call('page_screenshot'));
    await open(flat(LIME));
    await call('tab_close', { tab });
    await expectBlack(await call('page_screenshot'));
  });

  test('afterwards targets are found by their words and by plain selectors', async () => {
    const form = `<h1>Sign in</h1><form action="/missing">${PASSWORD}<select><option value="">Select country<option value="DE">Germany</select><button>Sign in</button></form>`;
    await open(html(form + tell));
    expect((await call('page_count', { target: { text: 'Sign in' } })).count).toBe(2);
    await call('page_wait', at('form button'));
    await call('page_fill', { ...at('select'), text: 'germany' });
    expect(typed.splice(0)).toEqual(['DE']);
    expect(await call('page_click', { target: { text: 'sign in' } })).toMatchObject({
      navigated: true,
      observation: { controls: [] },
    });
  });

  test('a form that holds a password takes no address', async () => {
    await open(html(`<input id="source">${PASSWORD}<button>Import</button>${tell}`));
    await call('vault_fill', { token: 'pass', ...at('#pass') });
    expect(await codeOf('page_fill', { ...at('#source'), text: world.site.other })).toBe('ORIGIN_NOT_ALLOWED');
    await call('page_fill', { ...at('#source'), text: 'Acme' });
    expect(typed.splice(0)).toEqual(['hunter two 2', 'Acme']);
  });

  if (name === 'chrome') {
    test('a page that accepts only trusted input takes a secret, and hears of the change once', async () => {
      await open(
        html(`<input id="pass" type="password" value="old"><button>Go</button><script>var log = [], kept = 'old';
        for (const type of ['keydown', 'beforeinput', 'input', 'keyup', 'change'])
          pass.addEventListener(type, (event) => {
            log.push(event.isTrusted ? type : 'untrusted');
            if (event.isTrusted) kept = pass.value;
            else pass.value = kept;
          });
        document.querySelector('button').onclick = () => fetch('${ear}', { method: 'POST', body: [kept, ...log] })</script>`),
      );
      await call('vault_fill', { token: 'pass', ...at('#pass') });
      await call('page_click', at('button'));
      await until('the page to tell', () => typed.length);
      expect(typed.splice(0)).toEqual(['hunter two 2,keydown,input,keyup,keydown,input,keyup,change']);
    });
  }

  /** A page of an unlisted origin that takes the focus, and reports any text that comes its way. */
  const bystander = () =>
    world.site.add(
      html(`<input id="other" autofocus><script>onmessage = () => other.focus();
      for (const type of ['keydown', 'beforeinput', 'input'])
        addEventListener(type, ({ key = '', data }) => {
          if (data || key.length === 1) navigator.sendBeacon('${ear}', 'astray');
        }, true)</script>`),
      world.site.other,
    );

  test('a secret reaches only its field when the page moves the focus, also into a frame', async () => {
    for (const move of ['other.focus()', `frames[0].focus(); frames[0].postMessage('', '*')`]) {
      await open(
        html(`${PASSWORD}<input id="other"><iframe src="${bystander()}"></iframe>${tell}
        <script>for (const type of ['keydown', 'selectstart', 'beforeinput', 'textInput', 'webkitBeforeTextInserted'])
          addEventListener(type, () => { ${move} }, true)</script>`),
      );
      await call('vault_fill', { token: 'pass', ...at('#pass') });
      expect(typed.splice(0), move).toEqual(['hunter two 2']);
    }
  });

  test('the page that comes during a fill gets nothing of the secret', async () => {
    // The field takes nothing, so that the fill is still trying when the next page is there.
    await open(
      html(`${PASSWORD}<script>pass.oninput = () => (pass.value = '');
      pass.addEventListener('keydown', () => (location = '${bystander()}'), { once: true })</script>`),
    );
    const outcome = await call('vault_fill', { token: 'pass', ...at('#pass') }).then(
      ({ warnings }) => warnings.join(),
      ({ message }) => message,
    );
    expect(outcome).toMatch(/went away|FILL_REJECTED/);
    await call('page_wait', at('#other'));
    expect((await call('page_observe')).controls).toMatchObject([{ empty: true }]);
    expect(typed).toEqual([]);
  });

  test('a fill is recorded with its spend when its frame goes away as the value is typed', async () => {
    const frame = world.site.add(
      html(`${CARD}${tell}<script>addEventListener('input',()=>frameElement.remove())</script>`),
    );
    await open(html(`<iframe src="${frame}"></iframe>`));
    const { tab } = await call('vault_fill', { token: 'visa', ...at('#number') });
    expect(typed.splice(0)).toEqual(['4000056655665556']);
    const last = (await world.trailOf(session)).slice(-2);
    expect(last.map(({ eventType }) => eventType)).toEqual(['token_fill', 'spend']);
    await call('tab_close', { tab });
  });

  test("a card's code is allowed until the tab leaves the token's origins or closes", async () => {
    const number = { token: 'visa', ...at('#number') };
    const code = { token: 'visa-code', ...at('#code') };
    await open(html(CARD + tell));
    await call('vault_fill', number);
    await call('page_navigate', { url: world.site.add(html(CARD + tell)) });
    await call('vault_fill', code);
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

  /** Fills a password, kills the process that `victim` gives, and sees the browser and its profile go. */
  async function expectKillToEnd(victim) {
    const { desk, site } = world;
    let alive = false;
    const line = site.add((_request, response) => {
      alive = true;
      response.on('close', () => (alive = false));
    });
    await open(html(`${PASSWORD}<script>pass.oninput=()=>fetch('${line}')</script>`));
    await call('vault_fill', { token: 'pass', ...at('#pass') });
    await until('the page to call', () => alive);
    expect(JSON.parse((await desk.cli(['browsers', '--json'])).stdout).browsers).toEqual([]);
    process.kill(await victim(), 'SIGKILL');
    await until('the browser to end', () => !alive);
    await until('the profile to go', async () => (await desk.run('ls', ['.tabshot/private'])).stdout === '');
  }

  test('killing the host after a fill ends the browser, which no other client could reach', async () => {
    await expectKillToEnd(async () => {
      const log = (await world.desk.run('cat', ['.tabshot/host.log'])).stdout;
      return Number([...log.matchAll(/\[(\d+)\] started/g)].at(-1)[1]);
    });
    expect(await codeOf('page_screenshot')).toBe('NO_BROWSER');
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

  test('killing the MCP server after a fill ends the browser too', () => expectKillToEnd(() => world.agent.pid));
});
