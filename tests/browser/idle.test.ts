import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { flat, LIME } from '../pages/stripes.ts';
import { BROWSERS, desktop } from '../rig/desktop.ts';
import { decode } from '../rig/pixels.ts';
import { serve } from '../rig/site.ts';
import { until } from '../rig/until.ts';
import { MENU } from './held-debugger.ts';

// Browsers stop an idle background script after 30 s. The soak leaves them for two minutes.
const IDLE_MS = 40_000;

test('idle time loses no host and closes no menu, and Chrome lets go of its debugger', async () => {
  const [desk, site] = [await desktop(), await serve()];
  onTestFinished(() => desk.close().then(site.close));
  const users = [];
  for (const name of BROWSERS) users.push(await desk.browser(name));
  const pids = users.map((user) => user.hostPid());
  const agents = await Promise.all(users.map(() => desk.agent()));
  for (const [index, { id }] of users.entries()) {
    await agents[index].call('session_start', { browser: id });
    await agents[index].call('tab_open', { url: site.add(MENU) });
    await agents[index].call('page_click', { target: { text: 'Menu' } });
  }
  await sleep(IDLE_MS);
  expect(users.map((user) => user.hostPid())).toEqual(pids);
  for (const [index, { id, debuggedTabs }] of users.entries()) {
    if (debuggedTabs) expect(await users[index].debuggedTabs()).toEqual([]);
    const { image } = await agents[index].call('page_screenshot', { format: 'png' });
    expect((await decode(image)).at(300, 300)).toEqual([0, 255, 0]);
    const { bytes } = await desk.cli(['capture', site.add(flat(LIME)), '--browser', id, '--format', 'png', '-o', '-']);
    expect((await decode(bytes)).at(9, 9)).toEqual(LIME);
  }
}, 180_000);

test('requests for the parts of pages are heard only while an agent is at work', async () => {
  const [desk, site] = [await desktop(), await serve()];
  onTestFinished(() => desk.close().then(site.close));
  const { driver, extensionUrl } = await desk.browser('chrome');
  const browser = await driver.target().createCDPSession();
  const { targetInfos } = await browser.send('Target.getTargets');
  const worker = await browser
    .connection()
    .createSession(targetInfos.find(({ url }) => url.startsWith(extensionUrl(''))));
  const expression = 'chrome.webRequest.onCompleted.hasListeners()';
  const listens = async () => (await worker.send('Runtime.evaluate', { expression })).result.value;
  expect(await listens()).toBe(false);
  const agent = await desk.agent();
  await agent.call('tab_open', { url: site.add(MENU) });
  expect(await listens()).toBe(true);
  await agent.call('session_end');
  await until('the listeners to go', async () => (await listens()) === false, 60);
});
