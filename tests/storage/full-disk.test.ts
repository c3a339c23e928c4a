import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { nativePeer } from '../../native-host/link/native-port.ts';
import { emptyJournal } from '../../native-host/trail/room.ts';
import { addEvent } from '../../native-host/trail/store.ts';
import { hostCalls } from '../../protocol/calls/host.ts';
import { PROTOCOL_VERSION, VERSION } from '../../protocol/model/identity.ts';
import { caller } from '../../protocol/rpc/contract.ts';
import { CLI, HOST } from '../rig/programs.ts';
import { smallDisk } from '../rig/small-disk.ts';
import { event, noise, session } from '../unit/audit-records.ts';

/** A disk of 24 MB with a trail of two sessions, each with three frames of 2 MB. `wordy` adds as many events of 1 kB and more. */
async function diskWithTrail(wordy = 0) {
  const home = mkdtempSync(join(tmpdir(), 'tabshot-trail-'));
  vi.stubEnv('TABSHOT_HOME', home);
  onTestFinished(() => rmSync(home, { recursive: true }));
  for (const id of [1, 2, 1, 2, 1, 2]) {
    await addEvent(session(id), event('click', {}, { title: `title-of-${id}` }), await noise(820, 820));
  }
  for (let n = 0; n < wordy; n++)
    await addEvent(session(3), event('click', {}, { url: `https://a.example/${'x'.repeat(1000)}` }));
  await emptyJournal();
  const disk = await smallDisk(24);
  writeFileSync(disk.outside('audit.db'), readFileSync(join(home, 'audit.db')));
  return disk;
}

/** Starts a host and greets it as an extension would. */
async function startHost(disk) {
  const child = disk.start([HOST]);
  await caller(hostCalls, nativePeer(child.stdout, child.stdin, {})).greet({
    extension: { version: VERSION, protocol: PROTOCOL_VERSION },
    browser: { id: 'chromium-1', name: 'chromium', version: '1' },
    run: 'run',
    state: { paused: false, allSites: true, focusedAt: 0 },
  });
  await vi.waitUntil(() => statSync(disk.outside('reserve'), { throwIfNoEntry: false })?.size, { timeout: 20_000 });
  return child;
}

const json = async (disk, ...args) => JSON.parse((await disk.run(CLI, ...args, '--json')).stdout);
const trailBytes = (disk) =>
  Buffer.concat(
    readdirSync(disk.outside())
      .filter((name) => name.startsWith('audit.db'))
      .map((name) => readFileSync(disk.outside(name))),
  );

test('recording stops short of filling the disk, keeps its events, and the doctor names the disk', async () => {
  const disk = await smallDisk(10);
  expect(await disk.run('--import', 'tsx', 'tests/storage/audit-writer.ts', 1, 20, 400)).toMatchObject({ code: 0 });
  expect(disk.free()).toBeGreaterThan(2e6);
  const { events } = await json(disk, 'audit', 'show', 1);
  expect([events.length, events[1].frame.width, events[20].frameMissing]).toEqual([21, 400, 'AUDIT_UNAVAILABLE']);
  expect((await json(disk, 'doctor')).checks).toContainEqual(
    expect.objectContaining({ status: 'failed', detail: expect.stringContaining(`The disk at ${disk.path} is full`) }),
  );
});

test('on a disk with no free byte a killed host comes back, and a session can be deleted', async () => {
  const disk = await diskWithTrail();
  const first = await startHost(disk);
  first.kill('SIGKILL');
  await once(first, 'close');
  disk.fill();
  await startHost(disk);
  expect((await json(disk, 'browsers')).browsers).toHaveLength(1);

  disk.fill();
  expect(await json(disk, 'audit', 'delete', 1)).toEqual({ deleted: 3 });
  expect([1, 2].map((id) => trailBytes(disk).includes(`title-of-${id}`))).toEqual([false, true]);
  expect([disk.free() > 5e6, statSync(disk.outside('reserve')).size >= 1e6]).toEqual([true, true]);

  disk.fill();
  expect(await disk.run(CLI, 'config', 'set', 'audit.maxMegabytes', 3)).toMatchObject({ code: 0, stderr: '' });
  expect((await json(disk, 'audit', 'list')).sessions).toMatchObject([{ id: 2, events: 3, frames: 1 }]);
});

test('a deletion with no room to write the other events anew says so, and can be repeated', async () => {
  const disk = await diskWithTrail(2000);
  await startHost(disk);
  disk.fill();
  expect((await json(disk, 'audit', 'delete', '--event', 1)).error.message).toContain('the disk is full');
  expect((await json(disk, 'audit', 'show', 1)).events).toMatchObject([{ id: 1, frame: null }, { id: 3 }, { id: 5 }]);

  expect(await disk.run(CLI, 'config', 'set', 'audit.maxFrames', 1)).toMatchObject({ code: 0 });
  expect(await json(disk, 'audit', 'delete', '--event', 1)).toEqual({ deleted: 1 });
});

test('a host gives room back when the limit is lowered in an editor', async () => {
  const disk = await diskWithTrail();
  await startHost(disk);
  writeFileSync(disk.outside('config.json'), '{"audit": {"maxMegabytes": 5}}');
  await vi.waitUntil(() => trailBytes(disk).length < 5e6, { timeout: 30_000, interval: 200 });
  expect((await json(disk, 'audit', 'list')).sessions).toMatchObject([{ frames: 1 }, { frames: 1 }]);
});

test('with no free byte and no reserve, as 0.1.0 left a disk, everything can still be deleted', async () => {
  const disk = await diskWithTrail();
  disk.fill();
  expect((await json(disk, 'audit', 'delete', 1)).error.message).toContain('audit delete --all');
  expect(await json(disk, 'audit', 'delete', '--all')).toEqual({ deleted: 6 });
  expect([disk.free() > 11e6, trailBytes(disk).includes('title-of')]).toEqual([true, false]);
  // An event's id is never used again.
  expect((await disk.run('--import', 'tsx', 'tests/storage/audit-writer.ts', 1, 1, 10)).stdout).toBe('8\n');
});
