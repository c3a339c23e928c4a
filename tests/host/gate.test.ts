import { expect, test, vi } from 'vitest';
import { configure, standInExtension } from './stand-in-extension.ts';

test('bad arguments and unknown tools never reach the extension', async () => {
  const extension = await standInExtension();
  const agent = await extension.connect();
  expect((await agent.fails('page_snapshot', { tabb: 1 })).code).toBe('INVALID_INPUT');
  expect((await agent.fails('page_read')).code).toBe('INVALID_INPUT');
  expect(extension.calls('snapshot')).toEqual([]);
});

test('a session stays in the tab that it opened last, or that it acted in', async () => {
  const extension = await standInExtension();
  const agent = await extension.connect();
  expect((await agent.call('page_snapshot')).tab).toBe(1);
  const { tab } = await agent.call('tab_open', { url: 'http://localhost/next' });
  expect((await agent.call('page_snapshot')).tab).toBe(tab);
  await agent.call('page_press', { tab: 1, key: 'End' });
  expect((await agent.call('page_snapshot')).tab).toBe(1);
});

test('a stuck tab delays its own calls and no others', async () => {
  const extension = await standInExtension();
  const other = extension.addTab('http://localhost/other');
  let answer;
  extension.answers.count = async ({ tab }) => ({
    count: tab === 1 ? await new Promise((resolve) => (answer = resolve)) : 2,
    warnings: [],
  });
  const agent = await extension.connect();
  const stuck = agent.call('page_count', { tab: 1, target: { text: 'a' } });
  const queued = agent.call('page_snapshot', { tab: 1 });
  await vi.waitUntil(() => answer);
  expect((await agent.call('page_count', { tab: other, target: { text: 'a' } })).count).toBe(2);
  expect(extension.calls('snapshot')).toEqual([]);
  answer(1);
  await Promise.all([stuck, queued]);
});

test('a session is recorded unless the trail is off', async () => {
  const agent = await (await standInExtension()).connect();
  await agent.call('tab_open', { url: 'http://localhost/kept' });
  configure({ audit: { enabled: false } });
  await agent.call('tab_open', { url: 'http://localhost/not-kept' });
  await agent.call('page_snapshot');
  expect((await agent.trail()).map(({ url }) => url)).toEqual(['http://localhost/kept']);
});
