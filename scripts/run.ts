import { type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';

/** Runs a program on this terminal, and exits as it did if it fails. */
export async function run(program: string, args: string[], options: SpawnOptions = {}): Promise<void> {
  const [code] = await once(spawn(program, args, { stdio: 'inherit', ...options }), 'exit');
  if (code !== 0) process.exit(code ?? 1);
}

/** Runs the npm that started this script. */
export function npm(...args: string[]): Promise<void> {
  return run(process.execPath, [process.env.npm_execpath ?? 'npm', ...args]);
}

/** Runs the built command in the folder where the user typed `npm`, so relative paths mean what they expect. */
export function tabshot(...args: string[]): Promise<void> {
  return run(process.execPath, [resolve('dist/cli.js'), ...args], { cwd: process.env.INIT_CWD });
}
