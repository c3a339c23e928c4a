import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { createConnection } from 'node:net';
import { basename, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { BLUE, flat, html, LIME, RED } from '../pages/stripes.ts';
import { BROWSERS } from '../rig/browsers.ts';
import { CLI } from '../rig/desktop.ts';
import { decode, near } from '../rig/pixels.ts';
import { slowly } from '../rig/site.ts';
import { useBrowser } from '../rig/suite.ts';
import { until } from '../rig/until.ts';
import { manualTests } from './manual.ts';

const shows = async (source, colour) => near((await decode(source)).at(50, 50), colour);
const lines = (text) => text.split('\n').filter(Boolean);
const withStatus = (status, body) => (_request, response) =>
  response.writeHead(status, { 'content-type': 'text/html' }).end(body);

describe.each(BROWSERS)('the command line and local files in %s', (name) => {
  const world = useBrowser(name, { oneProcess: true, size: [800, 720] });
  const capture = (...args) => world.desk.cli(['capture', ...args]);
  const inHome = (...names) => resolve(world.desk.home, ...names);

  /** A page that is blue only if its stylesheet and its module script, linked from the root, both load. */
  function localPage(folder, more = '') {
    mkdirSync(inHome(folder, 'css'), { recursive: true });
    writeFileSync(inHome(folder, 'css/look.css'), `.ran { background: rgb(${BLUE}) }`);
    writeFileSync(inHome(folder, 'run.js'), "document.documentElement.className = 'ran'");
    const page = `<!doctype html><link rel=stylesheet href=css/look.css><script type=module src=/run.js></script>${more}`;
    writeFileSync(inHome(folder, 'my page.html'), page);
    return inHome(folder, 'my page.html');
  }

  if (name === 'chrome') manualTests(world);

  test('several addresses and files are saved under their names, whatever fails between them', async () => {
    const [red, missing] = [world.site.add(flat(RED)), world.site.add(withStatus(404, flat(LIME)))];
    const broken = world.site.add((request) => request.socket.destroy());
    localPage('site', '<img src=../logo.png hidden>');
    writeFileSync(inHome('list.txt'), `\ufeff${broken}\r\ngone.html\r\n${missing}\r\nsite/my page.html\r\n`);
    const tabs = (await world.user.hands('tabs.query', {})).length;

    const typed = red.replace('http://', '');
    const { code, stdout, stderr } = await capture(typed, '--from', 'list.txt', '--out-dir', 'new/shots');
    const names = [red, missing].map((url) => `${url.slice(7, -1).replace(/[:/]/g, '-')}.jpg`);
    expect(lines(stdout)).toEqual([...names, 'site-my page.jpg'].map((file) => inHome('new/shots', file)));
    for (const [n, colour] of [RED, LIME, BLUE].entries()) expect(await shows(lines(stdout)[n], colour)).toBe(true);
    expect([code, ...lines(stderr)]).toEqual([
      1,
      expect.stringMatching(/gone\.html \(list\.txt, line 2\).*does not exist/),
      expect.stringContaining(`${broken} (list.txt, line 1): NAVIGATION_FAILED`),
      `warning: ${missing}: The server answered HTTP 404 Not Found.`,
      expect.stringContaining('warning: site/my page.html: The page did not get ../logo.png'),
    ]);
    expect(await world.user.hands('tabs.query', {})).toHaveLength(tabs);
  });

  test('a page that reloads as it is left, or that differs only in its fragment, does not pass for the next', async () => {
    const reload = 'if (!sessionStorage.left) setTimeout(() => location.reload()); sessionStorage.left = 1';
    const clinging = world.site.add(
      `${flat(RED)}<script>addEventListener('beforeunload', () => { ${reload} })</script>`,
    );
    const byFragment = `<script>if (location.hash) document.documentElement.style.background = 'rgb(${LIME})'</script>`;
    const slow = world.site.add(slowly(400, 'text/html', flat(BLUE) + byFragment));
    const { stdout } = await capture(clinging, slow, `${slow}#lime`, '--out-dir', 'turns');
    expect(await Promise.all([RED, BLUE, LIME].map((colour, n) => shows(lines(stdout)[n], colour)))).toEqual([
      true,
      true,
      true,
    ]);
  });

  test('--fail saves no picture of an HTTP error, and --wait-for waits for what comes late', async () => {
    const failed = await capture(world.site.add(withStatus(503, flat(RED))), '--fail', '-o', 'failed.png');
    expect(failed).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('HTTP 503') });
    expect(existsSync(inHome('failed.png'))).toBe(false);

    const show = `document.body.innerHTML = '<p id=late style="margin:0;height:99px;background:rgb(${LIME})">'`;
    const late = world.site.add(html(`<script>setTimeout(() => { ${show} }, 2000)</script>`));
    const { stdout } = await capture(late, '--fail', '--wait-for', '#late', '--delay', '10', '-o', 'made/');
    expect([lines(stdout), await shows(stdout.trim(), LIME)]).toEqual([
      readdirSync(inHome('made')).map((file) => inHome('made', file)),
      true,
    ]);
  });

  test("the user's Chrome shows a new tab or an open one as asked, and Firefox names what does work", async () => {
    const { tab, url, page } = await world.open(
      html('', `@media(prefers-color-scheme:dark){html{background:rgb(${RED})}}`),
    );
    for (const what of [[url], ['--tab', `${tab}`]]) {
      const { stderr, bytes } = await capture(...what, '--viewport', '390x600', '--scale', '2', '--dark', '-o', '-');
      if (name === 'firefox') expect(stderr).toMatch(/UNSUPPORTED_IN_BROWSER.*private/);
      else expect([await decode(bytes), await shows(bytes, RED)]).toMatchObject([{ width: 780, height: 1200 }, true]);
    }
    const shown = await page();
    await until('the tab to be as it was', () => shown.evaluate(() => devicePixelRatio === 1));
  });

  test('--padding, --hide and --mask reach the picture', async () => {
    const css = `html{background:rgb(${BLUE})}main{display:flex;width:150px;margin:40px}p{margin:0;width:50px;height:50px;background:rgb(${RED})}`;
    const { tab } = await world.open(html('<main><p id=a></p><p id=b></p><p id=c></p></main>', css));
    const flags = '--selector main --padding 10 --hide #a --mask #b --mask #c --freeze --format png -o -';
    const picture = await decode((await capture('--tab', `${tab}`, ...flags.split(' '))).bytes);
    const MAGENTA = [255, 0, 255];
    expect([picture.width, ...[35, 85, 135].map((x) => picture.at(x, 35))]).toEqual([170, BLUE, MAGENTA, MAGENTA]);
  });

  test('tab_open and page_navigate take typed addresses, and answer with the last status', async () => {
    const gone = world.site.add(withStatus(410, flat(RED)));
    const moved = world.site.add((_request, response) => response.writeHead(302, { location: gone }).end());
    const { tab, status } = await world.agent.call('tab_open', { url: moved.replace('http://127.0.0.1', 'localhost') });
    expect(status).toBe(410);
    const cached = world.site.add((request, response) =>
      response
        .writeHead(request.headers['if-none-match'] ? 304 : 200, { 'content-type': 'text/html', etag: '"1"' })
        .end(flat(RED)),
    );
    expect((await world.agent.call('page_navigate', { url: cached })).status).toBe(200);
    expect([200, 304]).toContain((await world.agent.call('page_navigate', { history: 'reload' })).status);
    const back = world.site.add((_request, response) => response.writeHead(302, { location: cached }).end());
    expect((await world.agent.call('page_navigate', { url: back })).url).toBe(cached);
    expect((await world.agent.call('page_navigate', { url: `${cached}#part` })).status).toBeUndefined();
    await world.agent.call('page_navigate', { url: gone });
    expect([200, 304]).toContain((await world.agent.call('page_navigate', { history: 'back' })).status);
    await world.agent.call('tab_close', { tab });
  });

  test('an agent opens a file in its working folder, whose server ends with the tab', async () => {
    const { tab, url } = await world.agent.call('tab_open', {
      url: pathToFileURL(localPage(join(world.desk.project, 'site'))).href,
    });
    const { image, warnings } = await world.agent.call('page_screenshot');
    expect([await shows(image, BLUE), warnings]).toEqual([true, []]);
    await world.agent.call('tab_close', { tab });
    await expect(once(createConnection(new URL(url).port, '127.0.0.1'), 'connect')).rejects.toThrow('ECONNREFUSED');
    const hidden = pathToFileURL(localPage(join(world.desk.project, '.hidden'))).href;
    expect((await world.agent.fails('tab_open', { url: hidden })).message).toContain('starts with a dot');
  });

  test.each([
    ['an old', {}],
    ['the new', { versionNegotiation: { mode: 'auto' } }],
  ])("with %s revision of MCP the client's roots replace its working folder", async (_, options) => {
    const agent = await world.desk.agent({ capabilities: { roots: {} }, ...options });
    const [inside, outside] = [localPage('root'), localPage(join(world.desk.project, 'other'))].map(
      (path) => pathToFileURL(path).href,
    );
    agent.client.setRequestHandler('roots/list', () => ({ roots: [{ uri: pathToFileURL(inHome('root')).href }] }));
    expect((await agent.fails('tab_open', { url: outside })).message).toContain(
      `only files under ${inHome('root')} or`,
    );
    await agent.call('tab_close', { tab: (await agent.call('tab_open', { url: inside })).tab });
  });

  test('a private browser takes several pages in turn at full size, as asked, and a terminal shows how far it is', async () => {
    const tall = world.site.add(
      html('<div>', `div{height:1200px}@media(prefers-color-scheme:dark){div{background:rgb(${RED})}}`),
    );
    const flags = `--private --browser ${name} --viewport 600x800 --scale 2 --dark --full-page --format png`;
    const command = `"${process.execPath}" "${CLI}" capture ${tall} "${localPage('private')}" ${flags}`;
    const { code, stdout } = await world.desk.run('script', ['-qec', command, '/dev/null']);
    expect([code, stdout]).toEqual([0, expect.stringMatching(/Capturing 1\/2 .*\.png.*Capturing 2\/2 .*\.png/s)]);
    const [first, second] = stdout.match(/(?<=\[K)\/.*\.png/g);
    expect(await shows(first, RED)).toBe(true);
    expect([(await decode(first)).height, basename(second), await shows(second, BLUE)]).toEqual([
      2400,
      'private-my page.png',
      true,
    ]);
  });
});
