import { existsSync, readFileSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import * as z from 'zod';
import type { ListedSite } from '../../protocol/calls/control.ts';
import { describeIssues } from '../../protocol/rpc/contract.ts';
import { messageOf, TabshotError } from '../../protocol/rpc/errors.ts';
import { errnoOf, makePrivateDir, replaceFile } from './files.ts';
import { withFileLock } from './lock.ts';
import { configLockPath, configPath, tabshotHome } from './paths.ts';
import { parseJsonWithUniqueKeys } from './unique-keys.ts';

/** Takes a site as people write one ("Example.com", "*.example.com", a pasted URL) and keeps its host name. */
function hostIn(text: string, context: z.RefinementCtx): string {
  const bare = text
    .trim()
    .replace(/^[a-z]+:\/\//i, '')
    .replace(/^\*?\./, '');
  const host = URL.parse(`http://${bare}`)?.hostname.replace(/\.$/, '');
  if (host && /^([\w.-]+|\[[\da-f:]+\])$/.test(host)) return host;
  context.addIssue({ code: 'custom', message: `${JSON.stringify(text)} is not a site such as "example.com"` });
  return text;
}

const WWW = /^www\.(?=.+\.)/;

/** Someone who blocks www.bank.example means the bank, which also answers without the www. A leading = keeps the www. */
const blockedSite = z.string().transform((text, context) => {
  const entry = text.trim();
  return entry.startsWith('=') ? hostIn(entry.slice(1), context) : hostIn(text, context).replace(WWW, '');
});

const scriptHost = z
  .string()
  .refine((text) => !text.includes('*'), 'scripts are allowed host by host, so name each one without a *')
  .transform(hostIn);

/** The entries for `blockedHosts` that are read as exactly these hosts. */
export const blockedHostsAsWritten = (hosts: string[]): string[] =>
  hosts.map((host) => (WWW.test(host) ? `=${host}` : host));

function settings<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `unknown key ${issue.keys.map((key) => JSON.stringify(key)).join(', ')} (known: ${Object.keys(shape).join(', ')})`
        : undefined,
  });
}

const ABOUT_BACKSLASHES = 'In JSON a backslash starts an escape such as \\t or \\n, so write each one twice or use /';

export const DEFAULT_MAX_MEGABYTES = 1000;

const configSchema = settings({
  version: z.literal(1, 'this release reads version 1; update tabshot').default(1),
  screenshotDir: z
    .string()
    .regex(/^\P{Cc}*$/u, `the path has a tab, a line break or the like. ${ABOUT_BACKSLASHES}`)
    .trim()
    .min(1)
    .default('~/browsentic/screenshot'),
  browser: z.string().trim().toLowerCase().min(1).optional(),
  foregroundCapture: z.enum(['direct', 'debugger']).default('direct'),
  siteAccess: z.enum(['ask', 'all']).default('ask'),
  allowedHosts: z.array(z.string().transform(hostIn)).default([]),
  blockedHosts: z.array(blockedSite).default([]),
  scriptHosts: z.array(scriptHost).default([]),
  debug: z.boolean().default(false),
  audit: settings({
    enabled: z.boolean().default(true),
    maxFrames: z.int().min(0).default(2000),
    // The default depends on the trail: see `megabyteLimit`.
    maxMegabytes: z.number().min(0).optional(),
    watchTabGroups: z.array(z.string().trim().min(1)).default([]),
  }).prefault({}),
});

export type Config = z.output<typeof configSchema>;

function invalid(fault: string): TabshotError {
  return new TabshotError('INVALID_CONFIG', `${configPath()}: ${fault}. Mend the file, or remove it for the defaults.`);
}

/** Empty when there is no file. */
function readConfigText(): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(configPath()));
  } catch (error) {
    if (errnoOf(error) === 'ENOENT') return '';
    if (errnoOf(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA') throw invalid('not UTF-8, which it must be saved as');
    throw invalid(messageOf(error));
  }
}

function parseConfigJson(text: string): unknown {
  try {
    return text.trim() ? parseJsonWithUniqueKeys(text) : {};
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw invalid(messageOf(error));
    throw invalid(
      `not valid JSON (${error.message})${/^Bad .*escape/.test(error.message) ? `. ${ABOUT_BACKSLASHES}` : ''}`,
    );
  }
}

function parseConfig(json: unknown): Config {
  const parsed = configSchema.safeParse(json);
  if (!parsed.success) throw invalid(describeIssues(parsed.error));
  return parsed.data;
}

/** Parsing thousands of sites takes far longer than a call. */
let lastRead: { text: string; config: Config } | undefined;

/** Read for each call, so a change holds at once. It never waits for the disk's threads, where calls could change places. */
export async function readConfig(): Promise<Config> {
  const text = readConfigText();
  if (lastRead?.text !== text) lastRead = { text, config: parseConfig(parseConfigJson(text)) };
  return lastRead.config;
}

/** The keys to set. Those of `audit` are set one by one. */
export type ConfigChange = { [Key in keyof Config]?: unknown };

const jsonObject = z.record(z.string(), z.unknown());

function changed(stored: unknown, change: ConfigChange): unknown {
  const before = jsonObject.safeParse(stored).data ?? parseConfig(stored);
  const after = { version: 1, ...before, ...change };
  if (change.audit) after.audit = { ...jsonObject.safeParse(before.audit).data, ...change.audit };
  const { error } = configSchema.safeParse(after);
  if (!error) return after;
  // A fault in a key that was not being set is the file's, not the caller's.
  if (error.issues.every(({ path: [key = ''] }) => !(key in change))) throw invalid(describeIssues(error));
  throw new TabshotError('INVALID_INPUT', describeIssues(error));
}

/**
 * Sets some keys, keeps the others as the user wrote them, and gives the new config. No other tabshot process changes
 * the file meanwhile, so a function can add to a list that it is given. Plain values can also mend a bad value.
 */
export async function updateConfig(change: ConfigChange | ((config: Config) => ConfigChange)): Promise<Config> {
  try {
    await makePrivateDir(tabshotHome());
    return await withFileLock(configLockPath(), async () => {
      const stored = parseConfigJson(readConfigText());
      const json = changed(stored, typeof change === 'function' ? change(parseConfig(stored)) : change);
      // A config that is a link into someone's dotfiles stays one.
      const path = existsSync(configPath()) ? await realpath(configPath()) : configPath();
      await replaceFile(path, `${JSON.stringify(json, null, 2)}\n`);
      return parseConfig(json);
    });
  } catch (error) {
    if (error instanceof TabshotError || !errnoOf(error)) throw error;
    throw new TabshotError('SAVE_FAILED', `Could not write ${configPath()} (${errnoOf(error)}). Nothing was changed.`);
  }
}

/** Changes one list of sites. `change` is given host names and gives host names, each of which means just itself. */
export function updateSites(list: ListedSite['list'], change: (hosts: string[]) => string[]): Promise<Config> {
  return updateConfig((config) => {
    const hosts = change(config[list]);
    return { [list]: list === 'blockedHosts' ? blockedHostsAsWritten(hosts) : hosts };
  });
}
