import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { connectAgent } from '../rig/agent.ts';
import { CLI } from '../rig/programs.ts';
import { configure, scratchHome, standInExtension } from './stand-in-extension.ts';

const USERS = 1;
const BUY = { target: { text: 'Buy' } };
const page = (path) => ({ url: `http://localhost/${path}` });

async function begin(options, answers) {
  const extension = await standInExtension({ answers });
  const agent = await connectAgent(CLI, { TABSHOT_HOME: scratchHome() }, options);
  onTestFinished(agent.close);
  return { extension, agent };
}

describe("a look at the user's tab", () => {
  test("does not move a session that has a tab of its own, also after the host's restart, but an action does", async () => {
    const { extension, agent } = await begin();
    const { tab } = await agent.call('tab_open', page('own'));
    await agent.call('page_screenshot', { tab: 'active' });
    await agent.call('page_scroll', { tab: USERS, to: { x: 0, y: 500 } });
    expect((await agent.call('page_navigate', page('next'))).tab).toBe(tab);

    await extension.disconnect();
    (await standInExtension()).addTab('http://localhost/next');
    await agent.call('page_snapshot', { tab: USERS }).catch(() => agent.call('page_snapshot', { tab: USERS }));
    expect((await agent.call('page_click', BUY)).tab).toBe(tab);
    await agent.call('page_click', { tab: USERS, ...BUY });
    expect((await agent.call('page_snapshot')).tab).toBe(USERS);
  });

  test('moves a session whose own tabs have all closed, and a look at a pop-up of its own always does', async () => {
    const { extension, agent } = await begin();
    const { tab } = await agent.call('tab_open', page('own'));
    const popUp = extension.addTab('http://localhost/pop-up');
    const opened = [extension.tabs.get(popUp)];
    extension.answers.act = () => ({ page: extension.tabs.get(tab), navigated: false, opened, warnings: [] });
    await agent.call('page_click', BUY);
    await agent.call('page_snapshot', { tab: popUp });
    expect(await agent.call('tab_close')).toEqual({ tab: popUp });
    expect((await agent.fails('tab_close')).code).toBe('TAB_NOT_FOUND');
    extension.tabs.delete(tab);
    await agent.call('page_snapshot', { tab: 'active' });
    expect((await agent.call('page_snapshot')).tab).toBe(USERS);
  });
});

describe('calls that are sent at once', () => {
  /** Makes each new tab wait until the test lets it load. */
  function holdOpenings(extension) {
    const { openTab } = extension.answers;
    const held = [];
    extension.answers.openTab = (params) => new Promise((resolve) => held.push(() => resolve(openTab(params))));
    return (index) => vi.waitUntil(() => held[index], 10_000).then((load) => load());
  }
  function holdQuestion(extension) {
    const held = [];
    extension.answers.askUser = () => new Promise((resolve) => held.push(resolve));
    return (answer) => vi.waitUntil(() => held[0], 10_000).then((resolve) => resolve(answer));
  }
  const tabsOf = async (calls) => (await Promise.all(calls)).map(({ tab }) => tab);

  test('go to the tab that the tab_open before them opens', async () => {
    const { extension, agent } = await begin();
    const load = holdOpenings(extension);
    const turn = [
      agent.call('session_start'),
      agent.call('tab_open', page('a')),
      agent.call('page_snapshot', { tab: 'active' }),
      agent.call('page_click', BUY),
      agent.call('tab_open', page('b')),
      agent.call('page_click', BUY),
    ];
    await turn[2];
    await load(0);
    await load(1);
    expect(await tabsOf(turn)).toEqual([undefined, 2, USERS, 2, 3, 3]);
  });

  test('open their tabs side by side, and leave the session in the one that was asked for last', async () => {
    const { extension, agent } = await begin();
    const load = holdOpenings(extension);
    const turn = [
      agent.call('tab_open', page('slow')),
      agent.call('tab_open', page('fast')),
      agent.call('page_click', BUY),
    ];
    await load(1);
    await turn[1];
    await load(0);
    expect(await tabsOf(turn)).toEqual([3, 2, 2]);
  });

  test('are not led into another tab by a later call that names it', async () => {
    const { extension, agent } = await begin();
    const load = holdOpenings(extension);
    const turn = [
      agent.call('tab_open', page('a')),
      agent.call('page_click', BUY),
      agent.call('page_click', { tab: USERS, ...BUY }),
      agent.call('page_click', BUY),
    ];
    await load(0);
    expect(await tabsOf(turn)).toEqual([2, 2, USERS, USERS]);
  });

  test('leave the session in its new tab when a later call is refused', async () => {
    const { extension, agent } = await begin();
    const load = holdOpenings(extension);
    const answer = holdQuestion(extension);
    const opening = agent.call('tab_open', page('a'));
    const refused = agent.fails('page_click', { tab: extension.addTab('https://mail.test/'), ...BUY });
    await vi.waitUntil(() => extension.calls('askUser').length, 10_000);
    await load(0);
    const { tab } = await opening;
    await answer('not-now');
    expect((await refused).code).toBe('BLOCKED_BY_USER');
    expect((await agent.call('page_click', BUY)).tab).toBe(tab);
  });

  test('leave the session in the tab that was asked for last, also when the user was asked about an earlier one', async () => {
    const { extension, agent } = await begin();
    const answer = holdQuestion(extension);
    const asked = agent.call('tab_open', { url: 'https://mail.test/' });
    const { tab } = await agent.call('tab_open', page('b'));
    await answer('session');
    await asked;
    expect((await agent.call('page_click', BUY)).tab).toBe(tab);
  });

  test.each([
    ['2026-07-28', { versionNegotiation: { mode: 'auto' } }],
    ['2025-11-25', {}],
  ])(
    'wait for a local file whose client is first asked for its roots, under revision %s',
    async (_revision, options) => {
      const project = join(scratchHome(), 'project');
      mkdirSync(project);
      writeFileSync(join(project, 'index.html'), 'Buy');
      const { agent } = await begin({ capabilities: { roots: {} }, ...options });
      agent.client.setRequestHandler('roots/list', () => ({ roots: [{ uri: pathToFileURL(project).href }] }));
      const url = pathToFileURL(join(project, 'index.html')).href;
      const turn = [
        agent.call('tab_open', { url }),
        agent.call('page_click', BUY),
        agent.call('tab_open', page('b')),
        agent.call('page_upload', { ...BUY, paths: [join(project, 'index.html')] }),
        agent.call('tab_open', page('c')),
      ];
      expect(await tabsOf(turn)).toEqual([2, 2, 3, 3, 4]);
    },
  );

  test("do nothing in the user's tab when the address was a download", async () => {
    const download = { filename: 'report.csv', state: 'begun', urls: [] };
    const openTab = () => ({ ...extension.tabs.get(USERS), complete: true, unmoved: true, download });
    const { extension, agent } = await begin(undefined, { openTab });
    expect((await agent.call('tab_open', page('report.csv'))).download).toEqual({ filename: 'report.csv' });
    expect((await agent.fails('page_click', BUY)).code).toBe('TAB_NOT_FOUND');
  });

  test.each([
    ['refused', 'https://bank.test/'],
    ['invalid', 'about:nothing'],
  ])("do nothing in the user's tab when the address is %s", async (_why, url) => {
    configure({ blockedHosts: ['bank.test'] });
    const { extension, agent } = await begin();
    const [, atOnce] = await Promise.all([agent.fails('tab_open', { url }), agent.fails('page_click', BUY)]);
    const later = await agent.fails('tab_close');
    for (const refusal of [atOnce, later])
      expect(refusal).toEqual({ code: 'TAB_NOT_FOUND', message: expect.stringContaining('tab_open before') });
    expect(['act', 'closeTab'].flatMap(extension.calls)).toEqual([]);
    await agent.call('page_snapshot', { tab: 'active' });
    expect((await agent.call('page_click', BUY)).tab).toBe(USERS);
  });
});
