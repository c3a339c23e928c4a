import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createConnection, createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { BROWSERS, desktop } from '../rig/desktop.ts';
import { decode, near } from '../rig/pixels.ts';
import { serve } from '../rig/site.ts';
import { until } from '../rig/until.ts';

const GREEN = [0, 160, 80];
const MARK = 'mark-of-the-page';
const PAGE = `<!doctype html><body style="margin:0;background:rgb(${GREEN})"><input value="${MARK}">
<script>document.cookie = 'seen=${MARK}; max-age=999'; localStorage.seen = '${MARK}'</script>`;

let desk;
let site;
let proxy;
let privateRoot;
/** The first line of each request for anything but loopback. */
const callsOut = [];

beforeAll(async () => {
  desk = await desktop({ windowManager: true, homeName: `Zoë's ${'very long '.repeat(10)}home` });
  site = await serve({ '/': PAGE });
  privateRoot = join(desk.home, '.tabshot/private');
  proxy = createServer((socket) =>
    socket
      .on('error', () => {})
      .once('data', (data) => {
        callsOut.push(String(data).split('\r')[0]);
        socket.destroy();
      }),
  ).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  desk.env.http_proxy = `http://127.0.0.1:${proxy.address().port}`;
  desk.env.https_proxy = desk.env.http_proxy;
});
afterEach(() => expect(callsOut.splice(0)).toEqual([]));
afterAll(async () => {
  await desk?.close();
  site?.close();
  proxy?.close();
});

/** The keeper, the browser's processes and the host, each of which has the throwaway folder's path. */
function processes() {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const [command, env] = ['cmdline', 'environ'].map((file) => readFileSync(`/proc/${pid}/${file}`, 'utf8'));
      return `${command}${env}`.includes(privateRoot) ? [{ pid: Number(pid), command }] : [];
    } catch {
      return [];
    }
  });
}

const pidOf = (script) => processes().find(({ command }) => command.includes(script)).pid;
const allGone = () =>
  until('the browser and its folder to go', () => !processes().length && !readdirSync(privateRoot).length);
const outsideTabshot = () =>
  readdirSync(desk.home, { recursive: true }).filter((path) => !/^(\.tabshot|pictures|\.cache\/openbox)/.test(path));
const filesWith = async (text) => (await desk.run('grep', ['-rlaD', 'skip', text, desk.root])).stdout;

async function expectViewport(agent, width, height) {
  const picture = await decode((await agent.call('page_screenshot', { format: 'png' })).image);
  expect([picture.width, picture.height]).toEqual([width, height]);
  expect(near(picture.at(width - 1, height - 1), GREEN)).toBe(true);
}

async function privateAgent(options) {
  const agent = await desk.agent();
  const started = await agent.call('session_start', { private: true, ...options });
  await agent.call('page_navigate', { url: site.origin });
  return { ...agent, started };
}

describe.each(BROWSERS)('a private %s', (browser) => {
  test('needs no set-up, is not listed, downloads nothing, and leaves nothing when the session ends', async () => {
    desk.configure({ screenshotDir: '~/pictures' });
    const before = outsideTabshot();
    const agent = await privateAgent({ browser });
    await expectViewport(agent, 1280, 800);
    await agent.call('tab_open', { url: site.origin });
    await expectViewport(agent, 1280, 800);
    expect((await agent.call('page_screenshot', { save: true })).savedTo).toContain(join(desk.home, 'pictures/'));
    expect(JSON.parse((await desk.cli(['browsers', '--json'])).stdout).browsers).toEqual([]);

    // The download never ends, so its connection closes only when the browser gives it up.
    let refused = false;
    const download = site.add((_request, response) => {
      response.writeHead(200, { 'content-disposition': 'attachment', 'content-type': 'application/zip' });
      response.on('close', () => {
        refused = true;
      });
      response.write('bytes-of-a-download'.repeat(1000));
    });
    await agent.call('tab_open', {
      url: site.add(`<script>onload = () => setTimeout(() => location = '${download}', 300)</script>`),
    });
    await until('the download to be refused', () => refused);
    expect(await filesWith('bytes-of-a-download')).toBe('');

    await agent.call('session_end');
    expect(readdirSync(privateRoot)).toEqual([]);
    await allGone();
    expect([await filesWith(MARK), readdirSync(desk.env.TMPDIR)]).toEqual(['', []]);
    expect(outsideTabshot()).toEqual(before);
  });

  test('has the viewport asked for, takes no other client, and goes when its owner is killed', async () => {
    const agent = await privateAgent({ browser, viewport: { width: 375, height: 667 } });
    await expectViewport(agent, 375, 667);
    const dir = join(privateRoot, readdirSync(privateRoot)[0]);
    expect(readdirSync(join(dir, 'run'))).toEqual(['claimed']);
    if (browser === 'firefox') {
      const port = Number(readFileSync(join(dir, 'profile/MarionetteActivePort'), 'utf8'));
      await expect(once(createConnection(port, '127.0.0.1'), 'connect')).rejects.toThrow('ECONNREFUSED');
    }
    process.kill(agent.pid, 'SIGKILL');
    await allGone();
  });

  test('has the same viewport in a window, and goes when its host is killed', async () => {
    const agent = await privateAgent({ browser, headed: true });
    await expectViewport(agent, 1280, 800);
    process.kill(pidOf('host.js'), 'SIGKILL');
    await allGone();
    expect((await agent.fails('page_screenshot')).code).toBe('NO_BROWSER');
  });
});

test('Chromium is preferred, a new session has none of the old cookies, and a killed keeper is made up for', async () => {
  const agent = await privateAgent();
  expect(agent.started.browser).toMatch(/^chrom/);
  const cookies = [];
  const url = site.add((request, response) => {
    cookies.push(request.headers.cookie);
    response.end('ok');
  });
  await agent.call('page_navigate', { url });
  await agent.call('session_start', { private: true });
  await agent.call('page_navigate', { url });
  expect(cookies).toEqual([`seen=${MARK}`, undefined]);
  process.kill(pidOf('keeper.js'), 'SIGKILL');
  await allGone();
});

test('with its owner and its keeper both killed Firefox ends too, and the next start sweeps up', async () => {
  const agent = await privateAgent({ browser: 'firefox' });
  const [left] = readdirSync(privateRoot);
  // A keeper that is killed as it erases its folder leaves this. In a sandbox, its owner's id is another process's.
  mkdirSync(join(privateRoot, `${process.pid}-0123abcd`, 'profile'), { recursive: true });
  process.kill(agent.pid, 'SIGSTOP');
  for (const pid of [pidOf('keeper.js'), agent.pid]) process.kill(pid, 'SIGKILL');
  await until('the browser to go', () => !processes().length);
  expect(readdirSync(privateRoot)).toContain(left);

  const { bytes } = await desk.cli(['capture', site.origin, '--private', '-o', '-']);
  expect(near((await decode(bytes)).at(640, 400), GREEN)).toBe(true);
  expect(readdirSync(privateRoot)).toEqual([]);
});

test('a browser that is missing, or cannot start, is named with the cause', async () => {
  const env = { HOME: join(desk.root, 'other'), PATH: join(desk.root, 'bin') };
  const capture = () => desk.cli(['capture', site.origin, '--private'], { env });
  expect(await capture()).toMatchObject({ code: 1, stderr: expect.stringMatching(/NO_BROWSER.*was not found/) });
  mkdirSync(env.PATH);
  writeFileSync(join(env.PATH, 'chromium'), '#!/bin/sh\necho libnss3 is missing >&2\nexit 3\n', { mode: 0o755 });
  expect(await capture()).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/exited with 3.*libnss3 is missing/),
  });
  expect(readdirSync(join(env.HOME, '.tabshot/private'))).toEqual([]);
});
