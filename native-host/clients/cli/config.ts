import type { Command } from 'commander';
import * as z from 'zod';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { messageOf, TabshotError } from '../../../protocol/rpc/errors.ts';
import {
  blockedHostsAsWritten,
  type Config,
  DEFAULT_MAX_MEGABYTES,
  readConfig,
  updateConfig,
} from '../../home/config.ts';
import { configPath } from '../../home/paths.ts';
import { read } from '../../trail/database.ts';
import { applyLimits, megabyteLimit } from '../../trail/limits.ts';
import { print, printJson, tell, withProgressBar } from './terminal.ts';

const KEYS = {
  screenshotDir: 'text',
  browser: 'text',
  foregroundCapture: 'text',
  siteAccess: 'text',
  allowedHosts: 'list',
  blockedHosts: 'list',
  scriptHosts: 'list',
  debug: 'json',
  'audit.enabled': 'json',
  'audit.maxFrames': 'json',
  'audit.maxMegabytes': 'json',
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

/** The config with the limit that holds for this trail, and with values that `set` takes back unchanged. */
async function effectiveConfig(): Promise<Config> {
  const config = await readConfig();
  const ofTrail = await read((db) => megabyteLimit(db, config.audit)).catch(
    ignoring('a trail that cannot be read has no limit of its own'),
  );
  config.audit.maxMegabytes ??= ofTrail ?? DEFAULT_MAX_MEGABYTES;
  return { ...config, blockedHosts: blockedHostsAsWritten(config.blockedHosts) };
}

async function get(key: string | undefined, { json }: { json?: boolean }): Promise<void> {
  if (key) kindOf(key);
  const value = (key?.split('.') ?? []).reduce<unknown>(
    (inner, name) => table.parse(inner)[name],
    await effectiveConfig(),
  );
  if (typeof value === 'string' && !json) print(value);
  else printJson(value ?? null);
}

async function set(key: string, text: string): Promise<void> {
  const value = typedValue(key, text);
  const [name = key, inner] = key.split('.');
  const { audit } = await updateConfig({ [name]: inner ? { [inner]: value } : value });
  if (!key.startsWith('audit.max')) return;
  await withProgressBar('Removing frames', (progress) => applyLimits(audit, progress)).catch((error) =>
    tell(`warning: The limit is set, but is not applied yet. ${messageOf(error)}`),
  );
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
