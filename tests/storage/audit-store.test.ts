import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { readFrame } from '../../native-host/trail/events.ts';
import { addEvent, attachFrame, updateInputValues } from '../../native-host/trail/store.ts';
import { bytesOnDisk, eventsOf, freshHome } from '../unit/audit-fixtures.ts';
import { button, event, noise, session } from '../unit/audit-records.ts';

test('a pair is kept with its frames, in files that only the user can read', async () => {
  const home = freshHome();
  const [before, after] = [await noise(), await noise(50, 20)];
  const details = { element: button('x'.repeat(80)), coordinates: { x: 3, y: 4 } };
  const id = await addEvent(session(123456789012), event('click', details, { title: 'a\0b' }), before);
  await addEvent(session(123456789012), event('click', { actionType: 'click_result', actionId: id }), after);

  const [first, second] = await eventsOf(123456789012);
  expect(first).toMatchObject({ id, title: 'a\0b', eventDetails: { ...details, element: button('x'.repeat(50)) } });
  expect(second).toMatchObject({ frame: { width: 50, height: 20 }, eventDetails: { actionId: id } });
  expect([await readFrame(first.frame.id), await readFrame(second.frame.id)]).toEqual([before, after]);
  expect(readdirSync(home).map((name) => [name, statSync(join(home, name)).mode & 0o777])).toEqual(
    ['audit.db', 'audit.db-shm', 'audit.db-wal'].map((name) => [name, 0o600]),
  );
});

test('reading makes no database', async () => {
  const home = freshHome();
  expect(await eventsOf(1)).toEqual([]);
  expect(readdirSync(home)).toEqual([]);
});

test('writes that are not awaited keep their order', async () => {
  freshHome();
  const png = await noise();
  const titles = Array.from({ length: 30 }, (_, n) => `${n}`);
  await Promise.all(
    titles.map((title) => addEvent(session(1), event('click', {}, { title }), title % 2 ? png : undefined)),
  );
  expect((await eventsOf(1)).map(({ title }) => title)).toEqual(titles);
});

test('typing is stored at once and gets its values and its frame later', async () => {
  freshHome();
  const id = await addEvent(session(1), event('input', { inputValue: 'a', inputValues: ['a'] }), 'due');
  await updateInputValues(id, ['a', 'ab']);
  expect(await eventsOf(1)).toMatchObject([
    { frameDue: true, eventDetails: { inputValue: 'ab', inputValues: ['a', 'ab'] } },
  ]);
  await attachFrame(id, await noise());
  expect(await eventsOf(1)).toMatchObject([{ frameDue: false, frameMissing: undefined, frame: { width: 40 } }]);
});

test('a frame that fails, or never comes, is missing with a reason', async () => {
  freshHome();
  await attachFrame(await addEvent(session(1), event('input'), 'due'), 'TAB_NOT_FOUND');
  await addEvent(session(1), event('input'), 'due');
  vi.setSystemTime(Date.now() + 60_000);
  const events = await eventsOf(1).finally(() => vi.useRealTimers());
  expect(events).toMatchObject([{ frameMissing: 'TAB_NOT_FOUND' }, { frameMissing: 'TIMEOUT', frameDue: false }]);
});

test('identical frames are stored once, and past maxFrames the one longest unused goes', async () => {
  freshHome({ audit: { maxFrames: 2 } });
  const [a, b, c] = [await noise(), await noise(), await noise()];
  for (const png of [a, b, a, c]) await addEvent(session(1), event('click'), png);
  const events = await eventsOf(1);
  const { id } = events[0].frame;
  expect(events.map(({ frame, frameMissing }) => frame?.id ?? frameMissing)).toEqual([id, 'evicted', id, id + 2]);
  expect(await readFrame(id + 1)).toBeUndefined();
});

test('a total is kept only when it is money', async () => {
  freshHome();
  for (const total of ['$42.10', '737', 'ada@example.com']) await addEvent(session(1), event('outcome', { total }));
  expect((await eventsOf(1)).map(({ eventDetails }) => eventDetails.total)).toEqual(['$42.10', undefined, undefined]);
});

test('a blacked-out session keeps no text and no frame, whatever it is given', async () => {
  const home = freshHome();
  const png = await noise();
  const typing = await addEvent(session(1), event('input'), 'due');
  const allowed = { tool: 'vault_fill', purpose: 'cc-number', tokenKind: 'cc-number', origin: 'https://shop.example' };
  await addEvent(session(1), event('token_fill', { ...allowed, blackout: true }));
  await attachFrame(typing, png);
  await updateInputValues(typing, ['hunter2']);
  const page = { title: 'hunter2', url: 'https://hunter2.example/' };
  await addEvent(session(1), event('outcome', { element: button('hunter2'), inputValue: 'hunter2' }, page), png);

  expect(await eventsOf(1)).toMatchObject([
    { frame: null, frameMissing: 'blackout' },
    { url: 'https://shop.example', title: '', eventDetails: allowed },
    { frame: null, frameMissing: 'blackout', eventDetails: { blackout: true } },
  ]);
  expect(bytesOnDisk(home).includes('hunter2')).toBe(false);
  expect(bytesOnDisk(home).includes(png.subarray(100, 132))).toBe(false);
});

test('a page cannot make a record large', async () => {
  freshHome();
  const long = 'é'.repeat(1e6);
  const details = {
    element: { ...button(long), className: long },
    inputValue: long,
    inputValues: Array(50).fill(long),
  };
  await addEvent(session(1), event('input', details, { title: long, url: `https://a.example/${long}` }));
  expect(JSON.stringify(await eventsOf(1)).length).toBeLessThan(70_000);
});
