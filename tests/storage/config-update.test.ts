import { execFile } from 'node:child_process';
import { lstatSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { readConfig, updateConfig } from '../../native-host/home/config.ts';

let home: string;
let path: string;
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'tabshot-config-'));
  path = join(home, 'config.json');
  vi.stubEnv('TABSHOT_HOME', home);
});
afterEach(() => rmSync(home, { recursive: true }));

test.each([
  ['{\n"blockedHosts": ["a.example"],\n"blockedHosts": []\n}', '"blockedHosts" is there twice (lines 2 and 3)'],
  ['{"blockedHosts": ["a.example"], "blocked\\u0048osts": []}', '"blockedHosts" is there twice (line 1)'],
  ['{"audit": {"enabled": true, "enabled": true}}', '"audit.enabled" is there twice'],
  ['{"audit": {"enabled": true}, "audit": {"maxFrames": 1}}', '"audit" is there twice'],
])('a key that is twice in %j is refused, and no change drops one of them', async (content, fault) => {
  writeFileSync(path, content);
  const refusal = { code: 'INVALID_CONFIG', message: expect.stringContaining(fault) };
  await expect(readConfig()).rejects.toMatchObject(refusal);
  await expect(updateConfig({ browser: 'firefox' })).rejects.toMatchObject(refusal);
  expect(readFileSync(path, 'utf8')).toBe(content);
});

test('a change keeps the other keys as they were written, and a link stays a link', async () => {
  const linked = join(home, 'dotfile.json');
  writeFileSync(linked, '{"blockedHosts": ["*.Bank.example"], "audit": {"enabled": false}}');
  symlinkSync(linked, path);
  await updateConfig({ audit: { maxFrames: 3 } });
  expect(lstatSync(path).isSymbolicLink()).toBe(true);
  expect(JSON.parse(readFileSync(linked, 'utf8'))).toEqual({
    version: 1,
    blockedHosts: ['*.Bank.example'],
    audit: { enabled: false, maxFrames: 3 },
  });
});

test('a bad value is refused, and one in the file can be mended', async () => {
  writeFileSync(path, '{"debug": "yes"}');
  await expect(updateConfig({ debug: 'no' })).rejects.toMatchObject({ code: 'INVALID_INPUT' });
  await expect(updateConfig({ browser: 'firefox' })).rejects.toMatchObject({ code: 'INVALID_CONFIG' });
  expect(await updateConfig({ debug: true })).toMatchObject({ debug: true });
});

test('processes that add to one list at the same time lose nothing', async () => {
  const script = `const { updateConfig } = await import('${new URL('../../native-host/home/config.ts', import.meta.url)}');
    const add = (site) => updateConfig(({ allowedHosts }) => ({ allowedHosts: [...allowedHosts, site] }));
    await Promise.all(Array.from({ length: 10 }, (_, i) => add('site' + i + '-' + process.pid + '.example')));`;
  const writer = () => promisify(execFile)(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script]);
  await Promise.all([writer(), writer(), writer()]);
  expect(new Set((await readConfig()).allowedHosts).size).toBe(30);
});
