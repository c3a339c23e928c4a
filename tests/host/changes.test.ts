import { expect, test } from 'vitest';
import { storeToken } from '../rig/tokens.ts';
import { standInExtension } from './stand-in-extension.ts';

const linesOf = (texts) => texts.map((text) => ({ depth: text.search(/\S/), text: text.trim() }));
const numbered = (count, make) => Array.from({ length: count }, (_, at) => make(at));

/** `after(lines)` clicks, and gives the changes of a page that has those lines by then. */
async function agentOnPage(options) {
  const extension = await standInExtension(options);
  const agent = await extension.connect();
  const { act } = extension.answers;
  async function after(texts, { id = 'abcd', announcements = [], ...more } = {}) {
    const documents = [{ documentId: id, lines: linesOf(texts), isWhole: true, announcements }];
    const reading = {
      page: extension.tabs.get(1),
      documents,
      isUnfinished: false,
      errors: [],
      errorsAfter: 0,
      ...more,
    };
    extension.answers.act = (params) => ({ ...act(params), reading });
    return (await agent.call('page_click', { target: { text: 'Go' } })).changes;
  }
  return { extension, agent, after };
}

test('lines are compared by content, and not by ref, focus or cover, unless a text only looks like those', async () => {
  const { after } = await agentOnPage();
  await after(['button "Go" [ref=abcd1]', 'text "see [ref=a1]"']);
  expect(await after(['button "Go" [focused] [covered] [ref=abcd7]', 'text "see [ref=a1]"'])).toBeUndefined();
  expect(await after(['button "Go" [ref=abcd7]', 'text "see [ref=a2]"'])).toBe(
    '- text "see [ref=a1]"\n+ text "see [ref=a2]"',
  );
});

test('a line that has moved is told, and a new row has its own button', async () => {
  const { after } = await agentOnPage();
  const row = (name, ref) => [`button "Delete" [ref=abcd${ref}]`, `text "${name}"`];
  await after([...row('Apple', 1), ...row('Pear', 2)]);
  expect(await after([...row('Fig', 3), ...row('Apple', 1), ...row('Pear', 2)])).toBe(
    '+ button "Delete" [ref=abcd3]\n+ text "Fig"',
  );
  await after(['text "a"', 'text "b"', 'text "c"']);
  expect(await after(['text "c"', 'text "a"', 'text "b"'])).toBe('+ text "c"\n- text "c"');
});

test('changes have at most 3,000 characters, prefer what came, and say that there is more', async () => {
  const { after } = await agentOnPage();
  const page = (word) => numbered(5000, (at) => (at % 2 ? 'text "same"' : `text "${word} ${at}"`));
  await after(page('old'));
  const announcements = [{ words: 'new 4998', hasGone: false }];
  for (const changes of [
    await after(page('new'), { announcements }),
    await after(page('new').reverse()),
    await after(
      page('new').map((line) => line.replace('same', 'other')),
      { id: 'efgh' },
    ),
  ]) {
    expect(changes.length).toSatisfy((length) => length <= 3000 && length > 1000);
    expect(changes).toMatch(/^(?=.*\+ text "new \d+").*There is more[^\n]*$/s);
  }
  await after(page('old'), { id: 'efgh' });
  expect(await after(page('new'), { id: 'efgh', announcements })).toMatch(/^\+ announcement "new 4998"\n/);
});

test("a new page is told without an earlier page's menus, but with every row of its table", async () => {
  const { after } = await agentOnPage();
  const menu = ['navigation', ...numbered(40, (at) => ` link "Section number ${at}" [ref=abcd${at}]`)];
  const table = ['table', ...numbered(3, (at) => [' row', `  link "Item ${at}"`]).flat()];
  await after([...menu, 'heading "All"', ...table]);
  const lines = (await after([...menu, 'heading "Found"', ...table], { id: 'efgh' })).split('\n');
  expect([lines.slice(0, 2), lines.length]).toEqual([['(41 lines as before)', '+ heading "Found"'], 9]);
});

test('a list of links that has been filtered is not taken for a menu', async () => {
  const { after } = await agentOnPage();
  const links = numbered(200, (at) => `link "The product with the number ${at}"`);
  await after(links);
  const found = links.filter((_, at) => at % 5 === 1);
  expect(await after(['heading "Found"', ...found], { id: 'efgh' })).toContain(
    found.map((line) => `+ ${line}`).join('\n'),
  );
});

test('a page that does not fit gives up the later rows of a table for what follows it', async () => {
  const { after } = await agentOnPage();
  const rows = numbered(200, (at) => [' row', '  cell', `   link "Item ${at}"`]).flat();
  const lines = (await after(['table', ...rows, 'text "200 items"'])).split('\n');
  expect(lines.slice(-4)).toEqual([
    '+  row',
    '+    link "Item 3"',
    '(196 more rows: page_snapshot has them)',
    '+ text "200 items"',
  ]);
});

test('a page that could not be read is not passed off as unchanged', async () => {
  const { after } = await agentOnPage();
  await after(['text "a"']);
  expect(await after([], { documents: undefined })).toContain('could not be read');
  expect(await after(['text "b"'])).toBe('- text "a"\n+ text "b"');
});

test('a page of a site that is not allowed tells nothing', async () => {
  const { agent, after } = await agentOnPage();
  const errors = [{ time: '2027-01-04T10:00:00.000Z', level: 'error', source: 'console', text: 'Balance 8841' }];
  expect(await after(['text "Balance"'], { page: { url: 'https://bank.test/', title: '' }, errors })).toBeUndefined();
  expect(JSON.stringify(await agent.call('page_scroll', { to: { x: 0, y: 0 } }))).not.toContain('Balance');
});

test('a scroll that is the first to read a page is in the trail', async () => {
  const { extension, agent } = await agentOnPage();
  const reading = { page: extension.tabs.get(1), documents: [], isUnfinished: false, errors: [], errorsAfter: 0 };
  extension.answers.scroll = ({ to }) => ({ position: to.point, reading });
  for (const y of [1, 2]) await agent.call('page_scroll', { to: { x: 0, y } });
  expect(await agent.trail()).toMatchObject([{ eventType: 'page_read', eventDetails: { tool: 'page_scroll' } }]);
});

test('no page is read for a terminal command, or in a blackout', async () => {
  const element = { tag: 'input', id: null, className: null, text: null, type: null, name: null };
  const control = { ref: 'abcd1', element, sensitive: true, takesText: true };
  const answers = {
    checkField: () => ({ control, origin: 'http://127.0.0.1', pageNames: [] }),
    writeSecret: () => 'written',
    wouldForward: () => false,
  };
  const { extension, agent, after } = await agentOnPage({ isPrivate: true, answers });
  await storeToken('pass', 'hunter two 2', { kind: 'current-password', origin: ['http://127.0.0.1'] });
  await after(['text "a"']);
  await agent.call('vault_fill', { token: 'pass', target: { selector: 'input' } });
  const answered = [
    await agent.call('page_click', { target: { selector: 'button' } }),
    await agent.call('page_scroll', { target: { selector: 'button' } }),
    await agent.call('page_navigate', { history: 'reload' }),
  ];
  expect(JSON.stringify(answered)).not.toContain('changes');
  const asked = [extension.calls('act')[1], ...extension.calls('scroll'), ...extension.calls('navigate')];
  expect(asked.map(({ read, policy }) => [read, policy.blackout])).toEqual(Array(3).fill([undefined, true]));

  const usual = await standInExtension();
  await (await usual.connect({ client: 'cli' })).call('tab_open', { url: 'localhost/a' });
  expect(usual.calls('openTab')[0].read).toBeUndefined();
});
