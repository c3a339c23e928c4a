import { expect, test } from 'vitest';
import { configure, standInExtension } from './stand-in-extension.ts';

const click = (text) => ({ action: 'click', target: { text } });
const clicked = (extension) => extension.calls('act').map(({ action }) => action.at.target.text);

test.each([
  [[click('One'), { action: 'press', key: 'Control+v' }], 'steps.1.key'],
  [[click('One'), { action: 'upload' }], 'steps.1.action'],
  [[{ ...click('One'), tab: 2 }], 'steps.0.tab'],
  [[{ ...click('One'), key: 'a' }], 'key'],
  [Array(21).fill(click('One')), '20'],
  [[], 'steps'],
])('no step is done when one is invalid: %#', async (steps, cause) => {
  const extension = await standInExtension();
  const failure = await (await extension.connect()).fails('page_steps', { steps });
  expect([failure, clicked(extension)]).toEqual([
    { code: 'INVALID_INPUT', message: expect.stringContaining(cause) },
    [],
  ]);
});

test('no other call comes between the steps', async () => {
  const extension = await standInExtension();
  const agent = await extension.connect();
  await Promise.all([
    agent.call('page_steps', { steps: ['One', 'Two', 'Three'].map(click) }),
    agent.call('page_click', { target: { text: 'Later' } }),
  ]);
  expect(clicked(extension)).toEqual(['One', 'Two', 'Three', 'Later']);
});

test('a step asks about its site, and the steps before it are not repeated', async () => {
  const extension = await standInExtension({
    answers: { askUser: ({ host }) => (host === 'yes.test' ? 'session' : 'not-now') },
  });
  const go = (host) => ({ action: 'navigate', url: `https://${host}/` });
  const steps = [click('One'), go('yes.test'), click('Two'), go('no.test'), click('Three')];
  const { code, message } = await (await extension.connect()).fails('page_steps', { steps });
  expect([code, clicked(extension), extension.calls('navigate').length]).toEqual([
    'BLOCKED_BY_USER',
    ['One', 'Two'],
    1,
  ]);
  expect(message).toMatch(/^steps\[3\] \(navigate\) failed.*yes\.test/s);
});

test('a site that the user blocks meanwhile binds the next step', async () => {
  const extension = await standInExtension();
  const { act } = extension.answers;
  await configure({ siteAccess: 'all' });
  extension.answers.act = async (params) => {
    await configure({ siteAccess: 'all', blockedHosts: ['bank.test'] });
    return act(params);
  };
  const steps = [click('One'), { action: 'navigate', url: 'https://bank.test/' }];
  expect((await (await extension.connect()).fails('page_steps', { steps })).code).toBe('BLOCKED_BY_USER');
  expect(extension.calls('navigate')).toEqual([]);
});
