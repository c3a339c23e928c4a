// The Windows registry, through reg.exe. Its output is in the console's code page, so only exit codes are read.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import type { Machine } from './machine.ts';

function reg({ env }: Machine, args: string[]): boolean {
  const program = join(env.SystemRoot ?? 'C:\\Windows', 'System32', 'reg.exe');
  return spawnSync(program, args, { stdio: 'ignore', timeout: 20_000, windowsHide: true }).status === 0;
}

export function setKey(machine: Machine, key: string, value: string): void {
  if (reg(machine, ['add', key, '/ve', '/t', 'REG_SZ', '/d', value, '/f'])) return;
  throw new TabshotError('SAVE_FAILED', `reg.exe could not write ${key}. A policy may forbid editing the registry.`);
}

export function keyHolds(machine: Machine, key: string, value: string): boolean {
  return reg(machine, ['query', key, '/f', value, '/d', '/e']);
}

export function deleteKey(machine: Machine, key: string): void {
  if (!reg(machine, ['delete', key, '/f'])) throw new TabshotError('SAVE_FAILED', `reg.exe could not delete ${key}.`);
}
