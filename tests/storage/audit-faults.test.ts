import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import Database from 'libsql';
import { expect, onTestFinished, test, vi } from 'vitest';
import { inTurn } from '../../native-host/trail/database.ts';
import { erase } from '../../native-host/trail/erase.ts';
import { readFrame } from '../../native-host/trail/events.ts';
import { replaceTrailFiles } from '../../native-host/trail/replace-files.ts';
import { findSession } from '../../native-host/trail/sessions.ts';
import { addEvent } from '../../native-host/trail/store.ts';
import { audit, bytesOnDisk, eventsOf, freshHome } from '../unit/audit-fixtures.ts';
import { event, session } from '../unit/audit-records.ts';

const WRITER = ['--import', 'tsx', 'tests/storage/audit-writer.ts'];
const writer = (...args) => spawn(process.execPath, [...WRITER, ...args], { stdio: ['ignore', 'pipe', 'inherit'] });
const idsIn = (output) => output.split('\n').filter(Boolean).map(Number);
const unavailable = (words) => ({ code: 'AUDIT_UNAVAILABLE', message: expect.stringContaining(words) });

test('two processes record into a new trail at once while a third deletes', async () => {
  const home = freshHome();
  const outputs = Promise.all([1, 2].map((id) => text(writer(id, 150, 60).stdout)));
  await vi.waitUntil(() => findSession(1), { timeout: 30_000 });
  for (let round = 0; round < 5; round++) {
    await addEvent(session(3), event('click', {}, { title: 'short-lived' }));
    await erase({ session: 3 });
  }
  for (const [index, output] of (await outputs).entries()) {
    const clicks = (await eventsOf(index + 1)).filter(({ frame }) => frame);
    expect(clicks.map(({ id }) => id)).toEqual(idsIn(output));
    expect(clicks).toHaveLength(150);
  }
  expect(bytesOnDisk(home).includes('short-lived')).toBe(false);
});

test('kill -9 loses nothing that was confirmed, and the frame still due reads as missing', async () => {
  freshHome();
  const child = writer(1, 1e6, 200);
  let output = '';
  child.stdout.on('data', (chunk) => {
    output += chunk;
    if (idsIn(output).length > 40) child.kill('SIGKILL');
  });
  await once(child, 'close');

  const [typing, ...clicks] = await eventsOf(1);
  expect(typing).toMatchObject({ frame: null, frameMissing: 'TIMEOUT' });
  expect(clicks.map(({ id }) => id)).toEqual(expect.arrayContaining(idsIn(output)));
  for (const { frame } of clicks) expect((await readFrame(frame.id)).toString('latin1')).toMatch(/IEND....$/s);
});

test('with no room for a frame, the event is kept and says why it has none', async () => {
  freshHome();
  const limited = spawn('sh', ['-c', 'ulimit -f 2000 && exec "$@"', 'sh', process.execPath, ...WRITER, 1, 2, 1000]);
  expect(idsIn(await text(limited.stdout))).toHaveLength(2);
  expect((await eventsOf(1)).slice(1)).toMatchObject(Array(2).fill({ frame: null, frameMissing: 'AUDIT_UNAVAILABLE' }));
});

test('no database is ever closed, as libsql then reads freed memory', async () => {
  const close = vi.spyOn(Database.prototype, 'close');
  onTestFinished(() => close.mockRestore());
  const path = join(freshHome(), 'audit.db');
  const record = () => addEvent(session(1), event('click'));
  writeFileSync(path, 'no database'.repeat(100));
  await expect(record()).rejects.toMatchObject(unavailable('is damaged'));
  rmSync(path);
  await record();
  await replaceTrailFiles();
  expect(close).not.toHaveBeenCalled();

  // Node closes what is open when a program ends by itself, and SQLite then removes its index.
  const home = freshHome();
  await text(writer(1, 1, 10).stdout);
  expect(audit('list').status).toBe(0);
  expect(existsSync(join(home, 'audit.db-shm'))).toBe(true);
});

test('a damaged database is reported and kept, and recording resumes once it is moved away', async () => {
  const path = join(freshHome(), 'audit.db');
  const damaged = 'not a database '.repeat(1000);
  writeFileSync(path, damaged);
  await expect(addEvent(session(1), event('click'))).rejects.toMatchObject(unavailable(`${path} is damaged`));
  for (const command of [['list'], ['delete', '--all']]) {
    const { status, stdout } = audit(...command, '--json');
    expect([status, JSON.parse(stdout).error]).toEqual([1, unavailable('is damaged')]);
  }
  expect(readFileSync(path, 'utf8')).toBe(damaged);

  rmSync(path);
  await addEvent(session(1), event('click'));
  expect(await eventsOf(1)).toHaveLength(1);
});

test('a database of a newer schema is refused', async () => {
  freshHome();
  await addEvent(session(1), event('click'));
  await inTurn((db) => db.exec('PRAGMA user_version = 99'));
  expect(JSON.parse(audit('list', '--json').stdout).error).toEqual(unavailable('newer tabshot'));
  await expect(addEvent(session(1), event('click'))).rejects.toMatchObject(unavailable('newer tabshot'));
});

test('a home that cannot be written to is named', async () => {
  const file = join(freshHome(), 'file');
  writeFileSync(file, '');
  vi.stubEnv('TABSHOT_HOME', join(file, 'home'));
  await expect(addEvent(session(1), event('click'))).rejects.toMatchObject(unavailable('writable'));
});
