import { expect, test } from 'vitest';
import { configure, snapshotOf, standInExtension } from './stand-in-extension.ts';

const paragraphs = (count, word = 'Paragraph') =>
  Array.from({ length: count }, (_, i) => ({ depth: 0, text: `text "${word} ${i} ${'x'.repeat(90)}"` }));

/** An agent in a browser whose page has `page.lines`. */
async function agentOn(page) {
  const extension = await standInExtension();
  extension.answers.snapshot = () => snapshotOf(page.lines, extension.tabs.get(1));
  return extension.connect();
}

const rowsOf = ({ tree }) => tree.split('\n').filter((row) => row.startsWith('- '));

test('the parts of a snapshot have every line once, also when the page changes above them', async () => {
  const page = { lines: paragraphs(750) };
  const wanted = page.lines.map(({ text }) => `- ${text}`);
  const agent = await agentOn(page);
  const first = await agent.call('page_snapshot');
  page.lines = [...paragraphs(7, 'Banner'), ...page.lines];
  const second = await agent.call('page_snapshot', { part: 2 });
  page.lines = page.lines.slice(30);
  const answers = [first, second, await agent.call('page_snapshot', { part: 3 })];
  expect(answers.flatMap(rowsOf)).toEqual(wanted);
  expect(answers.map(({ parts, truncated }) => `${parts} ${truncated}`)).toEqual(['3 true', '3 true', '3 false']);
  expect(await agent.fails('page_snapshot', { part: 4 })).toEqual({
    code: 'INVALID_INPUT',
    message: 'There is no part 4: the snapshot has 3 parts.',
  });
});

test('a part is at most 32,000 bytes as sent, whatever its letters take', async () => {
  const lines = Array.from({ length: 300 }, (_, i) => ({
    depth: 0,
    text: `text ${JSON.stringify(`${i} ${'語"\n'.repeat(60)}`)}`,
  }));
  const agent = await agentOn({ lines });
  const answers = [await agent.call('page_snapshot')];
  for (let part = 2; part <= answers[0].parts; part++) answers.push(await agent.call('page_snapshot', { part }));
  expect(answers.flatMap(rowsOf)).toHaveLength(300);
  expect(Math.max(...answers.map((answer) => Buffer.byteLength(JSON.stringify(answer))))).toSatisfy(
    (most) => most <= 32_000 && most > 29_000,
  );
});

test('a page that fits has no parts, and one with rows to come is truncated', async () => {
  const page = { lines: paragraphs(3) };
  const agent = await agentOn(page);
  expect(await agent.call('page_snapshot')).toSatisfy(({ parts, truncated }) => !parts && !truncated);
  page.lines.push({ depth: 0, text: '(only 3 rows are rendered)', isScrollNote: true });
  expect(await agent.call('page_snapshot')).toMatchObject({
    truncated: true,
    warnings: [expect.stringContaining('by scrolling')],
  });
});

test("links' addresses pass the redactor", async () => {
  const addresses = {
    '/items?page=2#top': '/items?page=2#top',
    '#install': '#install',
    '/reset-password/Zq81kfP0aLx93Tb7': '/reset-password/…',
    'https://user:hunter2@a.example/out?token=abc&q=tea': 'https://…@a.example/out?token=…&q=tea',
    '#access_token=abc': '#access_token=…',
    'mailto:help@a.example?body=hello': 'mailto:help@a.example?body=hello',
    'data:text/plain,secret': 'data:…',
  };
  const agent = await agentOn({ lines: Object.keys(addresses).map((url) => ({ depth: 0, text: 'link', url })) });
  expect(rowsOf(await agent.call('page_snapshot'))).toEqual(
    Object.values(addresses).map((url) => `- link [url=${url}]`),
  );
});

test('tab_list matches only what its answer shows', async () => {
  configure({ blockedHosts: ['bank.example'], allowedHosts: ['wiki.example'] });
  const extension = await standInExtension();
  const wiki = extension.addTab('https://wiki.example/K%C3%B6ln/reset/Zq81kfP0aLx93Tb7?q=teapot', 'The Cathedral');
  const unapproved = extension.addTab('https://mail.example/inbox', 'Salary');
  extension.addTab('https://bank.example/', 'Balance');
  const agent = await extension.connect();
  const found = async (match) => (await agent.call('tab_list', { match })).tabs.map(({ tab }) => tab);
  for (const match of ['cathedral', 'WIKI.example', 'köln']) expect(await found(match), match).toEqual([wiki]);
  expect(await found('mail')).toEqual([unapproved]);
  for (const match of ['Zq8', 'teapot', 'salary', 'inbox', 'bank', 'balance', '.*'])
    expect(await found(match), match).toEqual([]);
});

test('an answer has the whole address, and so has tab_list once the session has used the tab', async () => {
  const extension = await standInExtension();
  const url = 'http://localhost:6006/c/123e4567-e89b-12d3-a456-426614174000?path=/story/button&token=sesame#/docs';
  const tab = extension.addTab(url, 'Stories');
  extension.answers.snapshot = () => snapshotOf([], extension.tabs.get(tab));
  const agent = await extension.connect();
  const listed = async () => (await agent.call('tab_list', { match: 'Stories' })).tabs[0].url;
  expect(await listed()).toBe('http://localhost:6006/c/…');
  const whole = url.replace('sesame', '…');
  expect([(await agent.call('page_snapshot', { tab })).url, await listed()]).toEqual([whole, whole]);
});
