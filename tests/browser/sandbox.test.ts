// The CLI as an agent's sandbox runs it: with process ids of its own, and perhaps without sockets or a writable home.
// No browser starts here, but a private browser's keeper comes from the build.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readListings } from '../../native-host/link/listing.ts';
import { hostProcess, scratchHome, standInExtension } from '../host/stand-in-extension.ts';
import { CLI } from '../rig/desktop.ts';

const HOST = join(CLI, '../host.js');
const NAMES_THE_SANDBOX = /NO_BROWSER.*sandbox.*MCP tools/;

/** Without `-r` the command has no privilege, so a file's mode binds it even where the tests run as root. */
const OWN_PROCESS_IDS = ['unshare', '-Upf'];
const READ_ONLY_HOME = [
  'unshare',
  '-Urmpf',
  'sh',
  '-c',
  'mount --bind -o ro "$TABSHOT_HOME" "$TABSHOT_HOME" && exec "$@"',
  'sh',
];

/** Starts the CLI for a user whose only browser is a program that never connects. */
function start(wrapper, args, browser = 'exit 3') {
  const home = join(scratchHome(), 'user');
  mkdirSync(home, { recursive: true });
  const bin = join(home, `bin-${readdirSync(home).length}`);
  mkdirSync(bin);
  writeFileSync(join(bin, 'chromium'), `#!/bin/sh\n${browser}\n`, { mode: 0o755 });
  const env = { TABSHOT_HOME: scratchHome(), HOME: home, PATH: `${bin}:${process.env.PATH}` };
  const [command, ...rest] = [...wrapper, process.execPath, CLI, ...args];
  return spawn(command, rest, { env, stdio: ['ignore', 'ignore', 'pipe'] });
}
const errorOf = (wrapper, ...args) => text(start(wrapper, args).stderr);
const PRIVATE_CAPTURE = ['capture', 'http://127.0.0.1:1/', '--private', '--browser', 'chromium', '-o', '-'];

test("a live host's files stay, and a socket that is refused is blamed on the sandbox", async () => {
  const extension = await standInExtension({ startHost: hostProcess(HOST) });
  const run = join(scratchHome(), 'run');
  const before = readdirSync(run);
  expect(await errorOf(OWN_PROCESS_IDS, 'tabs', '--browser', 'firefox')).toContain('"firefox" is not connected');
  expect(readdirSync(run)).toEqual(before);
  expect(await errorOf(OWN_PROCESS_IDS, 'setup', '--remove', '--purge')).toMatch(/sandbox/);

  const [{ address }] = await readListings(run);
  chmodSync(address, 0);
  for (const command of ['tabs', 'browsers', 'doctor'])
    expect(await errorOf(OWN_PROCESS_IDS, command), command).toMatch(NAMES_THE_SANDBOX);
  chmodSync(address, 0o700);
  expect(readdirSync(run)).toEqual(before);
  await (await extension.connect()).call('tab_list');
});

test('a host with the process id of a live one leaves its socket alone', async () => {
  const first = await standInExtension();
  await expect(standInExtension()).rejects.toMatchObject({ code: 'BUSY' });
  await (await first.connect()).call('tab_list');
});

test("a running private browser's folder stays, and one that a sandbox left as it ended is swept", async () => {
  const root = join(scratchHome(), 'private');
  const started = async (wrapper, mark) => {
    const child = start(wrapper, PRIVATE_CAPTURE, `touch ${mark}; exec sleep 60`);
    onTestFinished(() => child.kill('SIGKILL'));
    const found = () => existsSync(root) && readdirSync(root).find((name) => existsSync(join(root, name, mark)));
    return { child, folder: await vi.waitUntil(found, 30_000) };
  };
  const outside = await started([], 'outside');
  const inside = await started([...OWN_PROCESS_IDS, '--kill-child'], 'inside');
  expect(readdirSync(root)).toContain(outside.folder);

  inside.child.kill('SIGKILL');
  await text(inside.child.stderr);
  // The keeper's process may outlive its owner's by a moment.
  await vi.waitUntil(() => errorOf([], ...PRIVATE_CAPTURE).then(() => !existsSync(join(root, inside.folder))), 20_000);
  expect(readdirSync(root)).toEqual([outside.folder]);
  outside.child.kill('SIGKILL');
  await once(outside.child, 'exit');
  await vi.waitUntil(() => readdirSync(root).length === 0, 20_000);
});

test('a private browser that cannot have its folder is blamed on the sandbox', async () => {
  expect(await errorOf(READ_ONLY_HOME, ...PRIVATE_CAPTURE)).toMatch(NAMES_THE_SANDBOX);
});
