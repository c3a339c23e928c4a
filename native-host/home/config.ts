import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { describeIssues } from '../../protocol/rpc/contract.ts';
import { messageOf, TabshotError } from '../../protocol/rpc/errors.ts';
import { errnoOf } from './files.ts';
import { configPath } from './paths.ts';

/** Takes a site as people write one ("Example.com", "*.example.com", a pasted URL) and keeps its host name. */
const site = z.string().transform((text, context) => {
  const bare = text
    .trim()
    .replace(/^[a-z]+:\/\//i, '')
    .replace(/^\*?\./, '');
  const host = URL.parse(`http://${bare}`)?.hostname.replace(/\.$/, '');
  if (host && /^([\w.-]+|\[[\da-f:]+\])$/.test(host)) return host;
  context.addIssue({ code: 'custom', message: `${JSON.stringify(text)} is not a site such as "example.com"` });
  return z.NEVER;
});

function settings<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `unknown key ${issue.keys.map((key) => JSON.stringify(key)).join(', ')} (known: ${Object.keys(shape).join(', ')})`
        : undefined,
  });
}

export const configSchema = settings({
  version: z.literal(1, 'this release reads version 1; update tabshot').default(1),
  screenshotDir: z.string().trim().min(1).default('~/browsentic/screenshot'),
  browser: z.string().trim().toLowerCase().min(1).optional(),
  foregroundCapture: z.enum(['direct', 'debugger']).default('direct'),
  siteAccess: z.enum(['ask', 'all']).default('ask'),
  allowedHosts: z.array(site).default([]),
  blockedHosts: z.array(site).default([]),
  debug: z.boolean().default(false),
  audit: settings({
    enabled: z.boolean().default(true),
    maxFrames: z.int().min(0).default(2000),
    watchTabGroups: z.array(z.string().trim().min(1)).default([]),
  }).prefault({}),
});

export type Config = z.output<typeof configSchema>;

function invalid(fault: string): TabshotError {
  return new TabshotError('INVALID_CONFIG', `${configPath()}: ${fault}. Mend the file, or remove it for the defaults.`);
}

/** The file's JSON as it stands, or an empty object when there is no file. */
export async function readConfigJson(): Promise<unknown> {
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(await readFile(configPath()));
    return JSON.parse(text);
  } catch (error) {
    if (errnoOf(error) === 'ENOENT') return {};
    throw invalid(error instanceof SyntaxError ? `not valid JSON (${error.message})` : messageOf(error));
  }
}

function parseConfig(json: unknown): Config {
  const parsed = configSchema.safeParse(json);
  if (!parsed.success) throw invalid(describeIssues(parsed.error));
  return parsed.data;
}

/** Read for each call, so a change holds at once. */
export async function readConfig(): Promise<Config> {
  return parseConfig(await readConfigJson());
}
