import { expect, test } from 'vitest';
import { storeToken } from '../rig/tokens.ts';
import { configure, standInExtension } from './stand-in-extension.ts';

const target = { text: 'Save' };
const PICTURE = { redaction: 'none', format: 'jpeg', width: 40, height: 30, scale: 1 };

test('look adds the picture of the tab that the call leaves the session in', async () => {
  const extension = await standInExtension();
  const agent = await extension.connect();
  expect(await agent.call('page_click', { target })).not.toHaveProperty('width');
  expect(await agent.call('page_click', { target, look: true })).toMatchObject({ tab: 1, ...PICTURE });
  expect(await agent.call('tab_open', { url: 'localhost/a', look: true })).toMatchObject({ tab: 2, ...PICTURE });
  const arrived = await agent.call('page_navigate', { url: 'localhost/b', look: true });
  expect(arrived).toMatchObject({ tab: 2, url: 'http://localhost/b', ...PICTURE });
  expect(await agent.call('page_scroll', { target, look: true })).toMatchObject({ tab: 2, ...PICTURE });
  expect(extension.calls('act').map(({ look }) => look?.format)).toEqual([undefined, 'jpeg']);
  expect(extension.calls('captureViewport')).toEqual([]);
  expect(JSON.stringify(await agent.trail())).toContain('"tool":"page_screenshot"');
});

test('an answer names the page in its picture, when the first page has sent the tab on', async () => {
  const extension = await standInExtension();
  const { captureViewport, openTab } = extension.answers;
  const signIn = { url: 'https://login.test/authorize', title: 'Signing in' };
  const home = { url: 'http://localhost/home', title: 'Home' };
  const look = { shot: { ...captureViewport({ tab: 1 }), page: home } };
  Object.assign(extension.answers, {
    openTab: (params) => ({ ...openTab(params), ...signIn, status: 200, look }),
    act: () => ({ page: signIn, navigated: true, opened: [], warnings: [], look }),
  });
  const agent = await extension.connect();
  const opened = await agent.call('tab_open', { url: 'localhost/private', look: true });
  expect([opened.url, opened.title, opened.status, opened.warnings]).toEqual([home.url, 'Home', undefined, []]);
  expect(await agent.call('page_click', { target, look: true })).toMatchObject({ navigated: home, warnings: [] });
});

test('an action and its picture are one call, so that no other can come between them', async () => {
  const extension = await standInExtension();
  const agent = await extension.connect();
  const answers = await Promise.all([1, 2].map(() => agent.call('page_click', { target, look: true })));
  expect(answers).toMatchObject([PICTURE, PICTURE]);
  expect([extension.calls('act').length, extension.calls('captureViewport').length]).toEqual([2, 0]);
});

test('an action whose picture fails has still been done, and says so', async () => {
  const extension = await standInExtension();
  const { act } = extension.answers;
  const failure = { code: 'PAGE_CHANGED', message: 'It kept moving.' };
  extension.answers.act = (params) => ({ ...act(params), look: { failure } });
  const answer = await (await extension.connect()).call('page_click', { target, look: true });
  expect(answer.warnings).toEqual(['This was done, but there is no picture of it. It kept moving.']);
  expect(answer).not.toHaveProperty('width');
});

test('a blocked site that an action leads to is not pictured', async () => {
  configure({ blockedHosts: ['bank.example'] });
  const extension = await standInExtension();
  const { act } = extension.answers;
  extension.answers.act = (params) => {
    extension.tabs.get(1).url = 'https://bank.example/';
    return { ...act(params), navigated: true };
  };
  const answer = await (await extension.connect()).call('page_click', { target, look: true });
  expect(answer).not.toHaveProperty('width');
  expect(answer.warnings.join()).toContain('no picture');
});

test('from the fill of a secret on, the picture is black and the page is not asked for it', async () => {
  const element = { tag: 'input', id: null, className: null, text: null, type: null, name: null };
  const control = { ref: 'abcd1', element, sensitive: true, takesText: true };
  const origin = 'http://127.0.0.1';
  const answers = { checkField: () => ({ control, origin, pageNames: [] }), writeSecret: () => 'written' };
  const extension = await standInExtension({ isPrivate: true, answers });
  await storeToken('pass', 'hunter two 2', { kind: 'current-password', origin: [origin] });
  const agent = await extension.connect();
  const filled = await agent.call('vault_fill', { token: 'pass', target: { selector: '#pass' }, look: true });
  const opened = await agent.call('tab_open', { url: origin, look: true });
  expect([filled.redaction, opened.redaction]).toEqual(['blackout', 'blackout']);
  expect(extension.calls('openTab').map(({ look }) => look)).toEqual([undefined]);
  expect(extension.calls('captureViewport')).toEqual([]);
});
