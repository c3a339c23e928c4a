import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { write } from '../../native-host/trail/database.ts';
import { setLiveSessions } from '../../native-host/trail/live-sessions.ts';
import { findSession, listSessions } from '../../native-host/trail/sessions.ts';
import { listSteps, stepIndex } from '../../native-host/trail/steps.ts';
import { addEvent } from '../../native-host/trail/store.ts';
import { sessionFacts } from '../../protocol/words/sessions.ts';
import { audit, freshHome } from '../unit/audit-fixtures.ts';
import { button, event, session } from '../unit/audit-records.ts';

const [AGENT, WATCHED] = [481516234207, 900000000001];

async function record() {
  freshHome();
  const agent = session(AGENT, { agent: 'claude-code' });
  const help = { url: 'https://help.example/', title: 'Help' };
  await addEvent(agent, event('page_read'));
  await addEvent(agent, event('input', { inputValue: 'green tea', inputValues: ['Café "[noir]"', 'green tea'] }));
  const link = { element: button('Get a code'), row: 'Invoice 1003' };
  const actionId = await addEvent(agent, event('click', link));
  await addEvent(agent, event('click', { ...link, actionType: 'click_result', actionId }, help));
  await addEvent(agent, event('upload', { files: ['budget.xlsx'] }));
  await addEvent(agent, event('dialog', { dialog: { type: 'confirm', message: 'Overwrite it?', accepted: true } }));
  await addEvent(agent, event('drag', { element: button('Card'), to: { element: button('Done') } }));
  await addEvent(agent, event('hover', { element: button('Menu') }, help));
  await addEvent(agent, event('page_read', { tool: 'page_console' }, help));
  await addEvent(session(WATCHED, { agent: '', source: 'watched' }), event('key', { inputValue: 'Enter' }));
}

test.each([
  [{ text: 'CAFÉ' }, AGENT, [2]],
  [{ text: 'green "[NOIR]"' }, AGENT, [2]],
  [{ text: ' tea   green ' }, AGENT, [2]],
  [{ text: 'Clicked “Get a code”' }, AGENT, [3]],
  [{ text: '1003' }, AGENT, [3]],
  [{ text: 'code' }, AGENT, [3]],
  [{ text: 'claude budget' }, AGENT, [5]],
  [{ text: 'overwrite' }, AGENT, [6]],
  [{ text: 'done' }, AGENT, [7]],
  [{ text: 'hovered' }, AGENT, [8]],
  [{ text: 'console' }, AGENT, [9]],
  [{ text: `${AGENT}`, type: 'upload' }, AGENT, [5]],
  [{ text: 'recorded tab' }, WATCHED, [10]],
  [{ site: 'help.example', type: 'click' }, AGENT, [3]],
])('%j finds a session, which then shows what was found', async (filter, id, steps) => {
  await record();
  expect((await listSessions(filter, 0, 10)).sessions.map((one) => one.id)).toEqual([id]);
  expect((await listSteps(id, filter, 0, 10)).steps.map((step) => step.event.id)).toEqual(steps);
});

test.each(['42', 'tea coffee', 'c*f', 'caf?', 'claude enter'])('%j finds nothing', async (text) => {
  await record();
  expect((await listSessions({ text }, 0, 10)).total).toBe(0);
});

test("a step's place is known under every filter that shows it", async () => {
  await record();
  const places = [{}, { type: 'hover' }, { site: 'help.example' }, { text: 'tea' }].map((filter) =>
    stepIndex(AGENT, filter, 8),
  );
  expect(await Promise.all(places)).toEqual([6, 0, 1, undefined]);
});

test('a session says where it acted, what it did last and what it only read', async () => {
  await record();
  const summary = await findSession(AGENT);
  expect(Object.fromEntries(sessionFacts(summary))).toMatchObject({
    'Acted on': 'shop.example (1 click, 1 drag, 1 field filled, 1 upload, 1 dialog)',
    'Only read': 'help.example',
  });
  expect(summary.lastChanges).toEqual([
    'Uploaded “budget.xlsx”',
    'Confirmed “Overwrite it?”',
    'Dragged “Card” onto “Done”',
  ]);
});

test('a session is live, also for other processes, until it ends or its host dies', async () => {
  const home = freshHome();
  const isLive = async () => (await findSession(1)).live;
  await setLiveSessions('agent', [1]);
  expect(readdirSync(home)).toEqual([]);
  await addEvent(session(1), event('click', {}, { at: 1 }));
  expect(JSON.parse(audit('list', '--json').stdout).sessions).toMatchObject([{ live: true }]);

  await setLiveSessions('agent', []);
  await addEvent(session(1), event('click'));
  expect(await isLive()).toBe(false);

  await setLiveSessions('watched', [1]);
  expect(await isLive()).toBe(true);
  await write((db) => db.run('UPDATE liveSessions SET pid = :pid', { pid: spawnSync(process.execPath, ['-v']).pid }));
  expect(await isLive()).toBe(false);

  // A private browser's host may be in a sandbox, where every other process seems to have gone.
  const rows = () => write((db) => db.number('SELECT count(*) FROM liveSessions'));
  vi.stubEnv('TABSHOT_PRIVATE_DIR', home);
  await setLiveSessions('watched', [2]);
  expect(await rows()).toBe(1);
  vi.stubEnv('TABSHOT_PRIVATE_DIR', '');
  await setLiveSessions('watched', []);
  expect(await rows()).toBe(0);
});
