import { realpath } from 'node:fs/promises';
import type { Command } from 'commander';
import * as z from 'zod';
import { describeIssues } from '../../../protocol/rpc/contract.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { configSchema, readConfig, readConfigJson } from '../../home/config.ts';
import { makePrivateDir, replaceFile } from '../../home/files.ts';
import { configPath, tabshotHome } from '../../home/paths.ts';
import { print, printJson } from './terminal.ts';

const KEYS = {
  screenshotDir: 'text',
  browser: 'text',
  foregroundCapture: 'text',
  siteAccess: 'text',
  allowedHosts: 'list',
  blockedHosts: 'list',
  debug: 'json',
  'audit.enabled': 'json',
  'audit.maxFrames': 'json',
  'audit.watchTabGroups': 'list',
} as const;

const table = z.record(z.string(), z.unknown()).catch({});

function kindOf(key: string): (typeof KEYS)[keyof typeof KEYS] {
  const kind = Object.entries(KEYS).find(([name]) => name === key)?.[1];
  if (!kind)
    throw new TabshotError('INVALID_INPUT', `There is no key ${key}. The keys: ${Object.keys(KEYS).join(', ')}.`);
  return kind;
}

function typedValue(key: string, text: string): unknown {
  const kind = kindOf(key);
  if (kind === 'text') return text;
  if (kind === 'list' && !text.trim().startsWith('[')) return text.split(',').filter((item) => item.trim());
  try {
    return JSON.parse(text);
  } catch {
    throw new TabshotError('INVALID_INPUT', `${key}: ${JSON.stringify(text)} is not a value for this key.`);
  }
}

async function get(key: string | undefined, { json }: { json?: boolean }): Promise<void> {
  if (key) kindOf(key);
  const value = (key?.split('.') ?? []).reduce<unknown>((inner, name) => table.parse(inner)[name], await readConfig());
  if (typeof value === 'string' && !json) print(value);
  else printJson(value ?? null);
}

async function set(key: string, text: string): Promise<void> {
  const value = typedValue(key, text);
  const stored = await readConfigJson();
  // A file that is no JSON object is named, not replaced. A bad value in one can be set right.
  if (!z.record(z.string(), z.unknown()).safeParse(stored).success) await readConfig();
  const [name = key, inner] = key.split('.');
  const before = table.parse(stored);
  const after = { version: 1, ...before, [name]: inner ? { ...table.parse(before[name]), [inner]: value } : value };
  const checked = configSchema.safeParse(after);
  if (!checked.success) {
    if (checked.error.issues.every(({ path }) => path[0] !== name)) await readConfig();
    throw new TabshotError('INVALID_INPUT', describeIssues(checked.error));
  }
  await makePrivateDir(tabshotHome());
  // A config that is a link into someone's dotfiles stays one.
  await replaceFile(await realpath(configPath()).catch(configPath), `${JSON.stringify(after, null, 2)}\n`);
}

export function addConfigCommand(program: Command): void {
  const config = program.command('config').description('read or change the config file');
  config.command('get [key]').description('print one setting, or all').option('--json', 'print JSON').action(get);
  config.command('set <key> <value>').description('change a setting; a list is JSON or has commas').action(set);
  config
    .command('path')
    .description('print where the file is')
    .action(() => print(configPath()));
}
