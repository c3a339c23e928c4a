import type { Command } from 'commander';
import * as z from 'zod';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { readConfig, updateConfig } from '../../home/config.ts';
import { configPath } from '../../home/paths.ts';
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
  const [name = key, inner] = key.split('.');
  await updateConfig({ [name]: inner ? { [inner]: value } : value });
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
