import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { questionAbout, questionPages } from '../../rig/question.ts';
import { until } from '../../rig/until.ts';
import { press } from '../use-sites.ts';

export function scriptCases(world, name) {
  const { call } = world;
  const run = async (script) => (await call('page_evaluate', { script })).value;
  const failure = (script) => world.agent.fails('page_evaluate', { script });

  test("it runs in the page's own world, is awaited, says what changed, and is in the trail with its frames", async () => {
    const { session } = await call('session_start');
    await world.show('<p id=out class=a>Before</p><script>const shop = { items: new Map([[1, 2n]]) }</script>');
    expect(
      await run('({ shop, node: out, none: undefined, ratio: 0 / 0, all: document.querySelectorAll("p") })'),
    ).toEqual({
      shop: { items: [[1, '2']] },
      node: '<p id="out" class="a">',
      ratio: 'NaN',
      all: ['<p id="out" class="a">'],
    });
    expect(await run('async () => (await fetch(location.href)).status')).toBe(200);
    const script = "out.textContent = 'After';\nundefined";
    expect(await call('page_evaluate', { script })).toMatchObject({
      value: null,
      changes: '- text "Before"\n+ text "After"',
    });
    expect(await run("({ password: 'hunter two', link: 'https://a.test/?token=abc123def456' })")).toEqual({
      password: '…',
      link: 'https://a.test/?token=…',
    });
    await call('session_end');
    const trail = JSON.parse((await world.desk.cli(['audit', 'export', `${session}`, '-o', '-'])).stdout);
    const [before, after] = trail.filter(({ eventDetails }) => eventDetails.inputValue === script);
    expect([before.eventType, after.eventDetails.actionId]).toEqual(['script', before.id]);
    expect(new Set([null, before.dataUrl, after.dataUrl]).size).toBe(3);
    expect(JSON.stringify(trail.map(({ eventDetails }) => eventDetails))).not.toMatch(/hunter|abc123/);
  });

  test('an exception, a syntax error, and a circular or huge value each get a clear error', async () => {
    await world.show('<p>Text');
    for (const [script, message] of [
      ['null.size', /threw TypeError: .*null/],
      ['await Promise.reject({ code: 7 })', /threw {"code":7}/],
      ['1 +', /not run. SyntaxError/],
      ['const a = {}; a.a = a; a', /circular/],
      ['"x".repeat(5e7)', /too large/],
      ['Array.from({ length: 3e6 }, () => 1)', /too large/],
    ])
      expect(await failure(script), script).toEqual({ code: 'SCRIPT_FAILED', message: expect.stringMatching(message) });
    const long = await call('page_evaluate', { script: '"word ".repeat(9000)' });
    expect([long.value.length, long.truncated, long.warnings]).toEqual([
      20_000,
      true,
      [expect.stringContaining('20,000')],
    ]);
  });

  test('a script that never ends is stopped, and its tab works on', async () => {
    const scripts = ['for (;;) try { while (true); } catch {}', 'await new Promise(() => {})'];
    // Only Chrome can stop the page's own code.
    if (name === 'chrome') scripts.push('await 0; spin()');
    // Each has a site, and so a process, of its own.
    const hosts = scripts.map((_, at) => `script${at}.test`);
    world.desk.configure({ allowedHosts: hosts, scriptHosts: ['127.0.0.1', ...hosts] });
    await Promise.all(
      scripts.map(async (script, at) => {
        const page =
          '<button onclick="textContent = \'Pressed\'">Press</button><script>function spin() { for (;;); }</script>';
        const { tab } = await call('tab_open', { url: world.site.add(page).replace('127.0.0.1', hosts[at]) });
        const { code, message } = await world.agent.fails('page_evaluate', { tab, script });
        expect([code, message], script).toEqual(['SCRIPT_FAILED', expect.stringContaining('had not ended after 8 s')]);
        expect((await call('page_click', { tab, target: { text: 'Press' } })).changes).toContain('Pressed');
        await call('tab_close', { tab });
      }),
    );
  });

  test('a script that opens a dialog or leaves the page says so, and runs once', async () => {
    let runs = 0;
    const counter = world.site.add((_request, response) => response.end(`${++runs}`));
    const next = world.site.add('<title>Next</title>');
    await world.show('<p>Text');
    const asked = await call('page_evaluate', { script: 'confirm("Sure?")' });
    expect(asked).toMatchObject({
      value: null,
      dialog: { message: 'Sure?' },
      warnings: expect.arrayContaining([expect.stringContaining('no value')]),
    });
    await call('page_dialog', { accept: true });
    const left = await call('page_evaluate', {
      script: `await fetch('${counter}'); location = '${next}'; await new Promise(() => {})`,
    });
    expect([left.value, left.navigated, runs]).toEqual([null, { url: next, title: 'Next' }, 1]);
  });

  test('a strict Content Security Policy stops it only in Firefox, which says so', async () => {
    await world.open((_request, response) =>
      response
        .writeHead(200, { 'content-type': 'text/html', 'content-security-policy': "default-src 'none'" })
        .end('<title>Strict</title>'),
    );
    if (name === 'chrome') expect(await run('document.title')).toBe('Strict');
    else
      expect(await failure('document.title')).toEqual({
        code: 'UNSUPPORTED_IN_BROWSER',
        message: expect.stringContaining('Content Security Policy'),
      });
  });

  test('it needs the yes of the user for each host, on loopback and with siteAccess "all" too', async () => {
    world.desk.configure({ siteAccess: 'all' });
    onTestFinished(() => world.desk.configure({ scriptHosts: ['127.0.0.1'] }));
    let runs = 0;
    const page = world.site.add('<input type=password value=plain>');
    const counter = new URL(world.site.add((_request, response) => response.end(`${++runs}`))).pathname;
    const script = `await fetch('${counter}'); document.querySelector('input').value`;
    async function answering(host, label) {
      await call('tab_open', { url: page.replace('127.0.0.1', host) });
      const runsBefore = runs;
      const outcome = run(script).catch(({ code }) => code);
      const question = await questionAbout(world.user, host);
      expect(await question.evaluate('document.body.textContent')).toMatch(
        /wants to run scripts on.*passwords.*cookies/,
      );
      expect(runs).toBe(runsBefore);
      await press(question, label);
      await until('the question to go', async () => (await questionPages(world.user)).length === 0);
      return outcome;
    }
    expect([await answering('localhost', 'Not now'), runs]).toEqual(['BLOCKED_BY_USER', 0]);
    expect([await answering('shop.test', 'for this session'), await run(script)]).toEqual(['plain', 'plain']);
    expect(await answering('www.shop.test', 'Always')).toBe('plain');
    expect(JSON.parse(readFileSync(join(world.desk.home, '.tabshot/config.json'), 'utf8')).scriptHosts).toEqual([
      'www.shop.test',
    ]);
    const { tab } = await call('page_count', { target: { selector: 'input' } });
    await call('session_start');
    expect((await call('page_evaluate', { tab, script })).value).toBe('plain');
    expect(await answering('shop.test', 'Not now')).toBe('BLOCKED_BY_USER');
  });

  test('a yes that comes after the tab has gone elsewhere runs nothing there', async () => {
    world.desk.configure({ siteAccess: 'all' });
    const { tab } = await call('tab_open', { url: world.site.add('<title>Asked</title>', world.site.other) });
    const outcome = failure("document.title = 'Ran'");
    const question = await questionAbout(world.user, 'localhost');
    await world.user.hands('tabs.update', tab, {
      url: world.site.add('<title>Other</title>').replace('127.0.0.1', 'other.test'),
    });
    await until('the other page', async () => (await world.user.hands('tabs.get', tab)).title === 'Other');
    await press(question, 'for this session');
    expect([(await outcome).code, (await call('page_snapshot')).title]).toEqual(['PAGE_CHANGED', 'Other']);
  });
}
