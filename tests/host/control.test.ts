import { execFileSync } from 'node:child_process';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { HostClient } from '../../native-host/clients/host-client.ts';
import { connect } from '../../native-host/clients/library/index.ts';
import { readConfig } from '../../native-host/home/config.ts';
import { isPaused, setPaused } from '../../native-host/home/pause.ts';
import { CLI, HOST } from '../rig/programs.ts';
import { storeToken } from '../rig/tokens.ts';
import { configure, hostProcess, scratchHome, standInExtension } from './stand-in-extension.ts';

const shown = (extension) => extension.calls('setControl').at(-1);
/** A handler that never answers. `signal` is that of its latest call. */
function hanging() {
  const handler = (_params, { signal }) => new Promise(() => Object.assign(handler, { signal }));
  return handler;
}

describe('the pause', () => {
  test('is set with no browser running, and binds every browser and caller that comes later, but not the popup', async () => {
    configure({ screenshotDir: scratchHome() });
    const cli = (command) => String(execFileSync(process.execPath, [CLI, command, '--json']));
    expect(JSON.parse(cli('pause'))).toEqual({ paused: true });
    const [own, hidden] = [await standInExtension(), await standInExtension({ isPrivate: true })];
    const callers = [await own.connect(), await own.connect({ client: 'cli' }), await hidden.connect()];
    for (const caller of callers) {
      for (const tool of ['tab_list', 'page_snapshot', 'record_stop'])
        expect(await caller.fails(tool)).toEqual({ code: 'BLOCKED_BY_USER', message: expect.stringMatching(/paused/) });
    }
    await expect(new HostClient().start({ private: true })).rejects.toMatchObject({ code: 'BLOCKED_BY_USER' });
    await own.host.saveCapture({ tab: 1 });
    await vi.waitUntil(() => shown(own)?.paused, 5000);
    cli('resume');
    for (const caller of callers) await caller.call('tab_list');
  });

  test("in one browser's popup stops a call under way in a private one, and says that it may have acted", async () => {
    const own = await standInExtension();
    const navigate = hanging();
    const agent = await (await standInExtension({ isPrivate: true, answers: { navigate } })).connect();
    const failing = agent.fails('page_navigate', { url: 'https://shop.test/pay' });
    await vi.waitUntil(() => navigate.signal, 5000);
    await own.host.setPaused(true);
    expect(await failing).toEqual({
      code: 'BLOCKED_BY_USER',
      message: expect.stringMatching(/paused.*may have been sent/),
    });
    await vi.waitUntil(() => navigate.signal.aborted, 5000);
  });

  test('stops a card on its way to a field', async () => {
    const checkField = hanging();
    const extension = await standInExtension({ isPrivate: true, answers: { checkField } });
    await storeToken('visa', '4000 0566 5566 5556', { kind: 'cc-number', origin: ['http://127.0.0.1'] });
    const failing = (await extension.connect()).fails('vault_fill', { token: 'visa', target: { selector: '#number' } });
    await vi.waitUntil(() => checkField.signal, 10_000);
    await setPaused(true);
    expect([(await failing).code, extension.calls('writeSecret')]).toEqual(['BLOCKED_BY_USER', []]);
  });

  test('that version 0.1.0 kept in the browser is taken over', async () => {
    const extension = await standInExtension({ state: { paused: true } });
    expect((await (await extension.connect()).fails('tab_list')).code).toBe('BLOCKED_BY_USER');
    await extension.host.updateState({ paused: false, allSites: true, focusedAt: 0 });
    expect(isPaused()).toBe(true);
  });
});

describe('site access', () => {
  const MAIL = 'https://mail.test/inbox/42';
  async function asking(answer) {
    const extension = await standInExtension({
      answers: { askUser: typeof answer === 'string' ? () => answer : answer },
    });
    return { extension, agent: await extension.connect({ agent: 'Ada' }) };
  }
  const asked = (extension) => extension.calls('askUser').map(({ host }) => host);

  test('without a yes nothing is opened, read or touched, and a list gives only the origin', async () => {
    const { extension, agent } = await asking('not-now');
    const tab = extension.addTab(MAIL, 'Dear Bob');
    extension.tabs.get(extension.addTab('about:blank', 'Dear Bob')).writtenBy = 'https://mail.test';
    extension.addTab('file:///home/bob/letter.html', 'Dear Bob');
    for (const [tool, input] of [
      ['tab_open', { url: MAIL }],
      ['page_navigate', { url: MAIL }],
      ['page_navigate', { tab, url: 'http://localhost/' }],
      ['page_snapshot', { tab }],
      ['page_screenshot', { tab }],
      ['page_click', { tab, target: { text: 'Send' } }],
      ['tab_close', { tab }],
    ]) {
      const { code, message } = await agent.fails(tool, input);
      expect(code, tool).toBe('BLOCKED_BY_USER');
      expect(message).toMatch(/window.*tabshot config set allowedHosts mail\.test/);
    }
    expect(['openTab', 'navigate', 'act', 'closeTab'].flatMap(extension.calls)).toEqual([]);
    expect(extension.calls('askUser')[0]).toEqual({ agent: 'Ada', host: 'mail.test' });
    const { tabs } = await agent.call('tab_list');
    expect(tabs[1]).toEqual({ tab, title: '', url: 'https://mail.test', active: false, discarded: false });
    expect(JSON.stringify(tabs)).not.toMatch(/bob|inbox/i);
    expect((await agent.call('page_snapshot')).tab).toBe(1);
  });

  test('an action is not sent to the site that its tab went to while the user was asked', async () => {
    const { extension, agent } = await asking(() => {
      extension.tabs.get(tab).url = 'http://localhost/';
      return 'session';
    });
    const tab = extension.addTab(MAIL);
    expect((await agent.fails('page_click', { tab, target: { text: 'Send' } })).code).toBe('PAGE_CHANGED');
    expect(extension.calls('act')).toEqual([]);
  });

  test('a yes for the session covers subdomains, and no other site or session', async () => {
    const { extension, agent } = await asking('session');
    for (const host of ['mail.test', 'www.mail.test', 'MAIL.test.:8080', 'gmail.test', 'mail.test.evil.test'])
      await agent.call('tab_open', { url: `https://${host}/` });
    await (await extension.connect()).call('tab_open', { url: MAIL });
    expect(asked(extension)).toEqual(['mail.test', 'gmail.test', 'mail.test.evil.test', 'mail.test']);
    expect((await readConfig()).allowedHosts).toEqual([]);
  });

  test.each([
    ['always', 'allowedHosts'],
    ['never', 'blockedHosts'],
  ])('"%s" is kept in %s until the popup takes it back', async (answer, list) => {
    const { extension, agent } = await asking(answer);
    const open = (session) =>
      session.call('tab_open', { url: MAIL }).then(
        () => 'opened',
        ({ code }) => code,
      );
    const outcome = answer === 'always' ? 'opened' : 'BLOCKED_BY_USER';
    expect([await open(agent), await open(await extension.connect())]).toEqual([outcome, outcome]);
    expect([asked(extension), shown(extension)[list]]).toEqual([['mail.test'], ['mail.test']]);
    await extension.host.removeSite({ list, site: 'mail.test' });
    expect((await readConfig())[list]).toEqual([]);
    await open(agent);
    expect(asked(extension)).toHaveLength(2);
  });

  test('"never" blocks only what the window named, and an older entry with www still blocks its whole site', async () => {
    configure({ blockedHosts: ['www.bank.test', 'gone.test'], allowedHosts: ['wiki.corp.test'] });
    const { extension, agent } = await asking('never');
    const open = (host) => agent.call('tab_open', { url: `https://${host}/` });
    await expect(open('www.corp.test')).rejects.toMatchObject({ code: 'BLOCKED_BY_USER' });
    await open('wiki.corp.test');
    await extension.host.removeSite({ list: 'blockedHosts', site: 'gone.test' });
    const cli = (...args) => String(execFileSync(process.execPath, [CLI, 'config', ...args]));
    cli('set', 'blockedHosts', cli('get', 'blockedHosts'));
    expect((await readConfig()).blockedHosts).toEqual(['bank.test', 'www.corp.test']);
  });

  test('the parent domain is offered unless it is a public suffix, and a yes to it covers its other hosts', async () => {
    const parents = {
      'www.corp.test': 'corp.test',
      'shop.co.uk': undefined,
      'a.b.store.co.uk': 'store.co.uk',
      'www.gov.uk': undefined,
      'ada.github.io': undefined,
      intranet: undefined,
      '192.0.2.1': undefined,
      '[2001:db8::1]': undefined,
    };
    const { extension, agent } = await asking('session-for-parent');
    for (const host of [...Object.keys(parents), 'mail.corp.test'])
      await agent.call('tab_open', { url: `http://${host}/` });
    expect(extension.calls('askUser').map(({ host, parent }) => [host, parent])).toEqual(Object.entries(parents));
  });

  test('after 45 s the call is pending, its one window stays, and a late yes counts', async () => {
    let answer;
    const { extension, agent } = await asking(() => new Promise((resolve) => (answer = resolve)));
    configure({ allowedHosts: ['docs.test'] });
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'], shouldAdvanceTime: true });
    onTestFinished(() => vi.useRealTimers());
    const failures = [];
    for (const url of [MAIL, 'https://mail.test/sent'])
      agent.fails('tab_open', { url }).then((one) => failures.push(one));
    while (!answer) await agent.call('tab_list');
    await agent.call('tab_list');
    await vi.advanceTimersByTimeAsync(35_000);
    await agent.call('tab_list');
    expect(failures).toEqual([]);
    await vi.advanceTimersByTimeAsync(10_000);
    await vi.waitUntil(() => failures.length === 2, 5000);
    const message = expect.stringMatching(/window.*allowedHosts docs\.test,mail\.test`/);
    expect(failures[0]).toEqual({ code: 'APPROVAL_PENDING', message });
    answer('session');
    await agent.call('tab_open', { url: MAIL });
    expect(asked(extension)).toEqual(['mail.test']);
  });

  test('a "not now" that comes after the call has given up refuses the next call, and only that', async () => {
    let answer;
    const { extension, agent } = await asking(() => new Promise((resolve) => (answer = resolve)));
    const givingUp = new AbortController();
    const first = agent.fails('tab_open', { url: MAIL }, { signal: givingUp.signal });
    await vi.waitUntil(() => answer, 5000);
    givingUp.abort();
    await Promise.all([first, agent.call('tab_list')]);
    answer('not-now');
    await agent.call('tab_list');
    extension.answers.askUser = () => 'session';
    expect((await agent.fails('tab_open', { url: MAIL })).code).toBe('BLOCKED_BY_USER');
    await agent.call('tab_open', { url: MAIL });
    expect(asked(extension)).toEqual(['mail.test', 'mail.test']);
  });

  test.each([
    ['a change of the config', () => configure({ allowedHosts: ['mail.test'] }), 'opened'],
    ['a pause', () => setPaused(true), 'BLOCKED_BY_USER'],
    ['the end of the session', (agent) => agent.close(), 'NO_BROWSER'],
  ])('%s closes the window', async (_what, change, outcome) => {
    const askUser = hanging();
    const { agent } = await asking(askUser);
    const opening = agent.call('tab_open', { url: MAIL }).then(
      () => 'opened',
      ({ code }) => code,
    );
    await vi.waitUntil(() => askUser.signal, 5000);
    await change(agent);
    expect(await opening).toBe(outcome);
    await vi.waitUntil(() => askUser.signal.aborted, 5000);
  });

  test('nobody is asked about this machine, in a private browser, for the CLI or the library, or with `all`', async () => {
    const { extension, agent } = await asking('not-now');
    for (const host of ['localhost:3000', 'app.localhost', '127.0.0.1', '127.8.0.1', '[::1]:8080'])
      await agent.call('tab_open', { url: `http://${host}/` });
    for (const host of ['localhost.test', '127.0.0.1.test', 'notlocalhost'])
      await agent.fails('tab_open', { url: `http://${host}/` });
    const hidden = await (await standInExtension({ isPrivate: true })).connect();
    for (const other of [
      hidden,
      await extension.connect({ client: 'cli' }),
      await extension.connect({ client: 'library' }),
    ])
      await other.call('tab_open', { url: MAIL });
    configure({ siteAccess: 'all' });
    await agent.call('tab_open', { url: MAIL });
    expect(asked(extension)).toEqual(['localhost.test', '127.0.0.1.test', 'notlocalhost']);
  });
});

describe('blockedHosts', () => {
  test('a pasted address blocks its whole site, whatever is allowed, also for `record`', async () => {
    configure({ blockedHosts: ['https://www.bank.example/login'], allowedHosts: ['bank.example'] });
    const extension = await standInExtension();
    const [agent, cli] = [await extension.connect(), await extension.connect({ client: 'cli' })];
    for (const host of ['bank.example', 'www.bank.example', 'pay.bank.example'])
      expect((await agent.fails('tab_open', { url: `https://${host}/` })).code).toBe('BLOCKED_BY_USER');
    const tab = extension.addTab('https://bank.example/');
    expect((await cli.fails('record_start', { tab })).code).toBe('BLOCKED_BY_USER');
    expect(['openTab', 'startRecording', 'askUser'].flatMap(extension.calls)).toEqual([]);
  });

  test('a tab that is refused does not cost the session its own', async () => {
    configure({ blockedHosts: ['bank.example'] });
    const extension = await standInExtension();
    const agent = await extension.connect();
    for (const tab of [2 ** 31, 2 ** 53, 999, extension.addTab('https://bank.example/')]) {
      await agent.fails('page_snapshot', { tab });
      expect((await agent.call('page_snapshot')).tab).toBe(1);
    }
  });
});

test('the popup is told who works where, and ending a session stops it and no other', async () => {
  const count = hanging();
  const extension = await standInExtension({ answers: { count } });
  const [ada, bob] = [await extension.connect({ agent: 'Ada' }), await extension.connect({ agent: 'Bob' })];
  const { tab } = await ada.call('tab_open', { url: 'http://localhost/' });
  await bob.call('page_snapshot');
  const listed = () => shown(extension).sessions.map(({ agent, tabs }) => [agent, tabs]);
  expect(listed()).toEqual([
    ['Ada', [tab]],
    ['Bob', [1]],
  ]);
  const failing = ada.fails('page_count', { target: { text: 'a' } });
  await vi.waitUntil(() => count.signal, 5000);
  await extension.host.endSession({ session: ada.id });
  const ended = { code: 'BLOCKED_BY_USER', message: expect.stringMatching(/ended this session/) };
  expect([await failing, await ada.fails('tab_list')]).toEqual([ended, ended]);
  await bob.call('tab_list');
  expect(listed()).toEqual([['Bob', [1]]]);
  bob.close();
  await vi.waitUntil(() => listed().length === 0, 5000);
});

test('a session that the user has ended stays so through a restart and session_end, until session_start', async () => {
  const extension = await standInExtension({ startHost: hostProcess(HOST) });
  const session = await connect();
  onTestFinished(() => session.end());
  await session.listTabs();
  await extension.host.endSession({ session: shown(extension).sessions[0].id });
  await extension.disconnect();
  await standInExtension();
  const ended = { code: 'BLOCKED_BY_USER', message: expect.stringMatching(/ended this session/) };
  await expect(session.listTabs()).rejects.toMatchObject(ended);
  await session.end();
  await expect(session.listTabs()).rejects.toMatchObject(ended);
  await session.start();
  await session.listTabs();
});

test('the first look at each page is in the trail, with its tool and no pixels', async () => {
  const extension = await standInExtension();
  const agent = await extension.connect();
  const tab = extension.addTab('http://localhost/second');
  for (const tool of ['page_screenshot', 'page_screenshot', 'page_snapshot']) await agent.call(tool);
  await agent.call('page_snapshot', { tab });
  expect(await agent.trail()).toMatchObject([
    { eventType: 'page_read', url: 'http://127.0.0.1/', dataUrl: null, eventDetails: { tool: 'page_screenshot' } },
    { eventType: 'page_read', tabId: tab, dataUrl: null, eventDetails: { tool: 'page_snapshot' } },
  ]);
});
