import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { read } from '../../native-host/trail/database.ts';
import { erase } from '../../native-host/trail/erase.ts';
import { readFrame } from '../../native-host/trail/events.ts';
import { findSession, listSessions } from '../../native-host/trail/sessions.ts';
import { listSteps } from '../../native-host/trail/steps.ts';
import { addEvent, attachFrame, updateInputValues } from '../../native-host/trail/store.ts';
import { bytesOnDisk, eventsOf, freshHome } from '../unit/audit-fixtures.ts';
import { event, noise, session } from '../unit/audit-records.ts';

const holdsAnyOf = (disk, png) =>
  [60, 1500, 3000, png.length - 60].some((at) => disk.includes(png.subarray(at, at + 24)));

test('a deleted event leaves no byte behind, and its after record stays as a step', async () => {
  const home = freshHome();
  const [before, after] = [await noise(), await noise()];
  const id = await addEvent(session(1), event('click', {}, { title: 'doomed-title' }), before);
  await addEvent(session(1), event('click', { actionType: 'click_result', actionId: id }), after);
  expect(holdsAnyOf(bytesOnDisk(home), before)).toBe(true);

  expect(await erase({ event: id })).toBe(1);
  expect(bytesOnDisk(home).includes('doomed-title')).toBe(false);
  expect([before, after].map((png) => holdsAnyOf(bytesOnDisk(home), png))).toEqual([false, true]);
  expect(await listSteps(1, {}, 0, 10)).toMatchObject({ total: 1, steps: [{ event: { id: id + 1 } }] });
  expect(await findSession(1)).toMatchObject({ events: 1, frames: 1, steps: { click: 1 } });
});

test('a step goes with its after record, and the counts and ids go on from where they were', async () => {
  freshHome();
  await addEvent(session(1), event('click'));
  const id = await addEvent(session(1), event('click'), await noise());
  await addEvent(session(1), event('click', { actionType: 'click_result', actionId: id }), await noise());
  expect(await erase({ step: id })).toBe(2);
  expect(await addEvent(session(1), event('click'), await noise())).toBe(id + 2);
  expect(await findSession(1)).toMatchObject({ events: 2, frames: 1, steps: { click: 2 } });
});

test('a frame that another session shares stays', async () => {
  freshHome();
  const png = await noise();
  for (const id of [1, 2]) await addEvent(session(id), event('click'), png);
  await erase({ session: 1 });
  expect(await readFrame((await eventsOf(2))[0].frame.id)).toEqual(png);
});

test('sessions that grew side by side are each erased without a trace', async () => {
  const home = freshHome();
  const plan = fc.sample(fc.tuple(fc.integer({ min: 1, max: 6 }), fc.nat(40), fc.nat(60)), { seed: 9, numRuns: 1500 });
  const typing = [];
  for (const [id, length, later] of plan) {
    const text = `trace${id}x`.repeat(length + 1);
    const page = { title: text, url: `https://trace${id}x.example/` };
    typing.push([await addEvent(session(id, { agent: text }), event('input', {}, page)), text]);
    const [earlier, typed] = typing.at(-later) ?? typing[0];
    await updateInputValues(earlier, [typed.slice(0, 7 * later)]);
  }
  for (const id of [3, 1, 6, 2, 5]) {
    await erase({ session: id });
    expect(bytesOnDisk(home).includes(`trace${id}x`), `session ${id}`).toBe(false);
  }
  expect(await eventsOf(4)).toHaveLength(plan.filter(([id]) => id === 4).length);
  expect(await read((db) => db.number("SELECT integrity_check = 'ok' FROM pragma_integrity_check"))).toBe(1);
});

test('deleting everything gives the room back, and a frame that comes late is dropped', async () => {
  const home = freshHome();
  const frames = await Promise.all(Array.from({ length: 25 }, () => noise(200, 200)));
  for (const [n, png] of frames.entries()) await addEvent(session(n % 3), event('click'), png);
  const typing = await addEvent(session(1), event('input'), 'due');

  expect(await erase({ all: true })).toBe(26);
  await attachFrame(typing, frames[0]);
  expect(await listSessions({}, 0, 10)).toEqual({ sessions: [], total: 0, sites: [] });
  const disk = bytesOnDisk(home);
  expect(frames.some((png) => holdsAnyOf(disk, png)) || disk.includes('shop.example')).toBe(false);
  expect(statSync(join(home, 'audit.db')).size).toBeLessThan(150_000);
});

test('what is not there is named, and no database is made for it', async () => {
  const home = freshHome();
  await expect(erase({ session: 5 })).rejects.toThrow('no session 5');
  await expect(erase({ event: 6 })).rejects.toThrow('no event 6');
  expect(await erase({ all: true })).toBe(0);
  expect(readdirSync(home)).toEqual([]);
});
