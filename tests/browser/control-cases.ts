// The toolbar, the popup and the pause while an agent works. sites.test.ts runs these.
import { expect, test } from 'vitest';
import { until } from '../rig/until.ts';
import { press } from './use-sites.ts';

export function controlCases(world, sites, name) {
  test('the toolbar shows a session, and the popup names it, ends it, takes sites back and shows the pause', async () => {
    const { agent } = world;
    world.desk.configure({ allowedHosts: ['docs.test'], blockedHosts: ['bank.test'] });
    const { session } = await agent.call('session_start');
    await agent.call('tab_open', { url: sites.page('docs.test', '<title>The manual</title>') });
    const popup = await world.user.openExtensionPage('popup.html');
    const text = () => popup.evaluate('document.body.textContent');
    const badge = (wanted) =>
      until(`the badge "${wanted}"`, async () => (await popup.evaluate('chrome.action.getBadgeText({})')) === wanted);
    await badge('AI');
    await agent.call('page_snapshot');
    expect((await world.desk.cli(['audit', 'show', `${session}`])).stdout).toMatch(/Looked at.*The manual/);
    await until('the lists', async () =>
      /test agent.*The manual.*allowed.*docs\.test.*Blocked.*bank\.test/.test(await text()),
    );
    await press(popup, 'End session');
    await badge('');
    expect((await agent.fails('tab_list')).code).toBe('BLOCKED_BY_USER');
    for (const site of ['docs.test', 'bank.test']) await press(popup, `Remove ${site}`);
    await until('empty lists', async () => !(await text()).includes('.test'));

    // This is where version 0.1.0 kept its pause.
    await popup.evaluate('chrome.storage.local.set({ paused: true })');
    await until('the host to take it over', () =>
      popup.evaluate("chrome.storage.local.get('paused').then(({ paused }) => !paused)"),
    );
    await badge('off');
    expect(await popup.evaluate("document.querySelector('[role=switch]').checked")).toBe(true);
    await world.desk.cli(['resume']);
    await badge('');
  });

  test('a pause stops a private browser in the middle of a call, and keeps another from starting', async () => {
    const { agent, desk } = world;
    await agent.call('session_start', { private: true, browser: name });
    await agent.call('tab_open', { url: sites.page('127.0.0.1', 'Shop') });
    const waiting = agent.fails('page_wait', { target: { text: 'Paid' }, timeoutMs: 60_000 });
    await desk.cli(['pause']);
    expect((await waiting).code).toBe('BLOCKED_BY_USER');
    expect((await agent.fails('session_start', { private: true })).code).toBe('BLOCKED_BY_USER');
    await desk.cli(['resume']);
  });
}
