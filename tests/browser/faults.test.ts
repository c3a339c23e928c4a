import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createConnection } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { toFrame } from '../../native-host/link/framing.ts';
import { CHROME_EXTENSION_ID, FIREFOX_EXTENSION_ID, HOST_NAME } from '../../protocol/model/identity.ts';
import { pageState, WITHOUT_SESSION } from '../pages/page-state.ts';
import { flat, html, LIME, PINK, rgb, stack, tone, tones } from '../pages/stripes.ts';
import { BROWSERS } from '../rig/desktop.ts';
import { decode, near } from '../rig/pixels.ts';
import { useBrowser } from '../rig/suite.ts';
import { until } from '../rig/until.ts';
import { interruptedDragCases } from './interrupted-drags.ts';

/** Long, with a pinned header to hide and a loader that makes each tile take a while. */
const LONG = html(
  `<p style="position:fixed;top:0;margin:0;width:99px;height:20px;background:${rgb(PINK)}"></p>${stack(tones(300))}<script>scrollTo(0,500);onscroll=()=>setTimeout(()=>{},150)</script>`,
);

describe.each(BROWSERS)('%s', (name) => {
  const world = useBrowser(name);
  const sees = async (colour, args) =>
    near((await decode((await world.agent.call('page_screenshot', args)).image)).at(200, 50), colour);

  /** Starts a long capture, does `mishap` once it is under way, and gives the error. */
  async function interrupt(mishap, { agent = world.agent, ...options } = {}) {
    const opened = await world.open(LONG);
    const driven = await opened.page();
    const before = await driven.evaluate(pageState);
    let happened;
    const onprogress = ({ progress }) => {
      if (progress > 4) happened ??= Promise.resolve(mishap(opened));
    };
    const error = await agent
      .fails('page_screenshot', { tab: opened.tab, fullPage: true, save: true }, { onprogress, ...options })
      .catch((thrown) => thrown);
    await happened;
    const restored = async (changes) => {
      await expect.poll(() => driven.evaluate(pageState), { timeout: 20_000 }).toEqual({ ...before, ...changes });
      if (name === 'chrome') await expect.poll(() => world.user.debuggedTabs(), { timeout: 20_000 }).toEqual([]);
    };
    return { error, restored, ...opened };
  }

  test('a killed host fails the capture, restores the page, and is back for the next call', async () => {
    const pid = world.user.hostPid();
    const { error, restored } = await interrupt(() => process.kill(pid, 'SIGKILL'));
    expect(error.code).toBe('NO_BROWSER');
    await restored(WITHOUT_SESSION);
    // The session still has its tab, though another is in front.
    expect(await sees(tone(5))).toBe(true);
    expect(world.user.hostPid()).not.toBe(pid);
  });

  test('a capture goes on after the machine has slept for longer than a page may take to answer', async () => {
    const { tab } = await world.open(html(stack(tones(60))));
    // The host is in the browser's process group.
    const group = Number(readFileSync(`/proc/${world.user.hostPid()}/stat`, 'utf8').split(') ')[1].split(' ')[2]);
    let slept;
    const onprogress = () => {
      slept ??= process.kill(-group, 'SIGSTOP') && sleep(8500).then(() => process.kill(-group, 'SIGCONT'));
    };
    const { truncated } = await world.agent.call('page_screenshot', { tab, fullPage: true }, { onprogress });
    expect([await slept, truncated]).toEqual([true, false]);
  });

  test('a stopped background script does the same, with no click', async () => {
    const pid = world.user.hostPid();
    const { error, restored } = await interrupt(() => world.user.stopBackground());
    expect(error.code).toBe('NO_BROWSER');
    // The very next call waits for the new host, unless a busy machine takes too long to start one.
    const began = Date.now();
    await world.agent.call('tab_list').catch(() => expect(Date.now() - began).toBeGreaterThan(3000));
    await until('a new host', () => (world.user.hostPid() ?? pid) !== pid, 20);
    await restored(WITHOUT_SESSION);
    expect(await sees(tone(5))).toBe(true);
  });

  test('a cancelled capture stops and restores the page', async () => {
    const cancel = new AbortController();
    const { error, restored } = await interrupt(() => cancel.abort('enough'), { signal: cancel.signal });
    expect(error.message).toContain('enough');
    await restored();
    expect(await sees(tone(5))).toBe(true);
  });

  test('a client that dies leaves the page as it was', async () => {
    const agent = await world.desk.agent();
    const { restored } = await interrupt(() => process.kill(agent.pid, 'SIGKILL'), { agent });
    await restored();
    expect(await sees(tone(5))).toBe(true);
  });

  test('a tab that is closed or navigates midway says so, and nothing is saved', async () => {
    expect((await interrupt(({ tab }) => world.user.hands('tabs.remove', tab))).error.code).toBe('TAB_NOT_FOUND');
    const url = world.site.add(flat(LIME));
    expect((await interrupt(({ tab }) => world.user.hands('tabs.update', tab, { url }))).error.code).toBe(
      'PAGE_CHANGED',
    );
    await until('the new page', () => sees(LIME));
    expect(readdirSync(world.desk.home)).not.toContain('browsentic');
  });

  test.each([
    ['an endless loop', 'for(const end=Date.now()+20000;Date.now()<end;);', false],
    ['a dialog', 'alert("Hello")', true],
  ])('a page with %s is named as stuck while other tabs answer', async (_what, code, inFront) => {
    const other = await world.open(flat(LIME));
    let release;
    let stuck = false;
    const go = world.site.add((_request, response) => (release = () => response.end()), world.site.other);
    const now = world.site.add((_request, response) => (stuck = response.end()), world.site.other);
    const url = world.site.add(
      html(
        `<script>onload=async()=>{await fetch('${go}');const x=new XMLHttpRequest();x.open('GET','${now}',false);x.send();${code}}</script>`,
      ),
      world.site.other,
    );
    const { tab } = await world.agent.call('tab_open', { url, background: !inFront });
    (await until('the page to ask', () => release))();
    await until('the page to get stuck', () => stuck);
    const order = [];
    const [error] = await Promise.all([
      world.agent.fails('page_screenshot', { tab }).finally(() => order.push('stuck')),
      sees(LIME, { tab: other.tab }).then((right) => order.push(right)),
    ]);
    // Chrome shows the dialog of a tab in front that was only opened to the user alone.
    if (inFront && name === 'firefox') expect([error.code, order.includes(true)]).toEqual(['DIALOG_OPEN', true]);
    else expect([error.code, order]).toEqual(['PAGE_UNRESPONSIVE', [true, 'stuck']]);
    await world.agent.call('tab_close', { tab });
  });

  interruptedDragCases(world, name);

  test('the socket tells a stranger nothing, and the host outlives garbage', async () => {
    const [{ address, pid, token }] = world.desk.hosts();
    const call = (name, params) => toFrame({ type: 'call', id: 1, name, params });
    for (const bytes of [
      Buffer.from('GET / HTTP/1.1\r\n\r\n'),
      Buffer.from([255, 255, 255, 255]),
      Buffer.from([3, 0, 0, 0, 1, 2, 3]),
      toFrame({ type: 'call' }),
      call('hello', { token: [...token].reverse().join('') }),
      call('hello', {}),
      call('tool', { name: 'tab_list', image: 'none' }),
      call('toString'),
    ]) {
      const socket = createConnection(address);
      const heard = [];
      socket.on('data', (chunk) => heard.push(chunk)).write(bytes);
      await once(socket, 'close');
      expect(heard).toEqual([]);
    }
    await world.agent.call('tab_list');
    expect(world.user.hostPid()).toBe(pid);
  });

  test('too many calls for one tab are refused at once', async () => {
    const { tab } = await world.open(LONG);
    const agent = await world.desk.agent();
    const calls = Array.from({ length: 70 }, () =>
      agent.fails('page_screenshot', { tab, fullPage: true }).catch(() => ({})),
    );
    expect((await Promise.race(calls)).code).toBe('BUSY');
    await agent.close();
  });

  test('neither a web page nor another extension can give a command', async () => {
    const id = name === 'chrome' ? CHROME_EXTENSION_ID : FIREFOX_EXTENSION_ID;
    const order = { type: 'call', id: 1, name: 'startCapture', params: { kind: 'visible' } };
    await expect(world.user.hands('runtime.sendMessage', id, order)).rejects.toThrow(/Receiving end does not exist/);
    await expect(world.user.hands('runtime.sendNativeMessage', HOST_NAME, order)).rejects.toThrow(
      /forbidden|No such native application/,
    );
    const driven = await (await world.open(flat(LIME), { inFront: true })).page();
    await world.agent.call('page_screenshot');
    const reach = await driven.evaluate(
      async (url) => [
        typeof globalThis.chrome?.runtime,
        typeof globalThis.browser?.runtime,
        await fetch(url).then(
          () => 'read',
          () => 'refused',
        ),
      ],
      world.user.extensionUrl('popup.html'),
    );
    expect(reach).toEqual(['undefined', 'undefined', 'refused']);
  });

  test('a damaged audit trail is kept and reported, and stops neither captures nor actions', async () => {
    const path = join(world.desk.home, '.tabshot/audit.db');
    await world.open(flat(LIME));
    const pid = world.user.hostPid();
    process.kill(pid, 'SIGKILL');
    await until('a new host', () => (world.user.hostPid() ?? pid) !== pid);
    for (const journal of ['-wal', '-shm']) rmSync(path + journal, { force: true });
    writeFileSync(path, 'damaged '.repeat(999));
    expect((await world.agent.call('page_click', { point: { x: 5, y: 5 } })).warnings.join()).toContain('audit.db');
    expect(await sees(LIME)).toBe(true);
    const { checks } = JSON.parse((await world.desk.cli(['doctor', '--json'])).stdout);
    expect(checks).toContainEqual(expect.objectContaining({ name: 'Audit trail', fix: expect.stringContaining(path) }));
    expect(readFileSync(path, 'utf8')).toBe('damaged '.repeat(999));
  });

  test('the log has the failures and nothing of any page', () => {
    const log = readFileSync(join(world.desk.home, '.tabshot/host.log'), 'utf8');
    expect(log).toContain('page_screenshot failed: PAGE_UNRESPONSIVE');
    expect(log).not.toMatch(/127\.0\.0\.1|localhost|Test page/);
  });

  test('a browser that closes midway is named, and after a restart no other tab is taken for the old one', async () => {
    const { error } = await interrupt(() => world.user.kill());
    expect(error.code).toBe('NO_BROWSER');
    expect((await world.agent.fails('tab_list')).code).toBe('NO_BROWSER');
    world.user = await world.desk.browser(name);
    expect((await world.agent.fails('page_screenshot')).code).toMatch(/TAB_NOT_FOUND|NO_BROWSER/);
  });
});
