// Which of the user's files an agent may name.
import type { Stats } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute, join, parse, relative, sep } from 'node:path';
import * as z from 'zod';
import { ignoring } from '../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { readConfig } from '../home/config.ts';
import { nearestExisting } from '../home/disk.ts';
import { errnoOf } from '../home/files.ts';
import { tabshotHome } from '../home/paths.ts';
import { screenshotFolder } from '../home/screenshot-folder.ts';

const withPaths = z.object({ paths: z.array(z.string()) });

/** The files to upload among a tool's arguments, if it has any. */
export const uploadPathsIn = (input: unknown): string[] | undefined => withPaths.safeParse(input).data?.paths;

export const hasDotName = (path: string): boolean => path.split(sep).some((name) => name.startsWith('.'));

export function isBelow(folder: string, path: string): boolean {
  const inner = relative(folder, path);
  return !isAbsolute(inner) && inner.split(sep)[0] !== '..';
}

/** Resolves the links in as much of the path as exists. */
async function resolveLinks(path: string): Promise<string> {
  const existing = nearestExisting(path);
  return join(await realpath(existing), relative(existing, path));
}

type Admit = (real: string) => Promise<void>;

export function unreadable(path: string, error: unknown): TabshotError {
  const fault = /ENOENT|ENOTDIR/.test(errnoOf(error) ?? '') ? 'does not exist' : `cannot be read (${errnoOf(error)})`;
  return new TabshotError('INVALID_INPUT', `The file ${path} ${fault}.`);
}

/** The real path of a file or folder. `admit` sees it before anything is said about it. */
export async function findFile(path: string, admit?: Admit): Promise<{ real: string; stats: Stats }> {
  const real = await resolveLinks(path);
  await admit?.(real);
  return { real, stats: await stat(real).catch((error) => Promise.reject(unreadable(path, error))) };
}

/** The real path of a page: the file, or a folder's index.html. */
export async function findPage(path: string, admit?: Admit): Promise<string> {
  const { real, stats } = await findFile(path, admit);
  if (stats.isDirectory()) return findPage(join(path, 'index.html'), admit);
  if (!stats.isFile()) throw new TabshotError('INVALID_INPUT', `${path} is not a regular file.`);
  return real;
}

async function savedPictureFolders(): Promise<string[]> {
  const { screenshotDir } = await readConfig();
  try {
    return [screenshotFolder(screenshotDir)];
  } catch (error) {
    ignoring('screenshotDir has a variable that this client lacks')(error);
    return [];
  }
}

/** Clients start in the home folder or in "/" when nobody chose a place to work in, and tabshot's home has the vault's key. */
async function isProject(realFolder: string): Promise<boolean> {
  const [home, own] = await Promise.all([resolveLinks(homedir()), resolveLinks(tabshotHome())]);
  return !isBelow(realFolder, home) && realFolder !== own && realFolder !== parse(realFolder).root;
}

/** Refuses a file, given by its real path, unless it lies in a project folder or `screenshotDir` and is not hidden there. */
export async function admitAgentFile(real: string, roots: string[] = [], named?: string): Promise<void> {
  const offered = [...(roots.length ? roots : [process.cwd()]), ...(await savedPictureFolders())];
  const allowed: string[] = [];
  for (const folder of offered) {
    const realFolder = await resolveLinks(folder);
    if (!(await isProject(realFolder))) continue;
    if (isBelow(realFolder, real) && !hasDotName(relative(realFolder, real))) return;
    allowed.push(folder);
  }
  const sentences = [
    named && `${named} is not allowed.`,
    allowed.length > 0 &&
      `An agent may open only files under ${allowed.join(' or ')}, after links are resolved, and none with a name below that folder that starts with a dot.`,
    allowed.length < offered.length &&
      "The home folder, those above it and tabshot's own never count: the user can start the client in a project's folder.",
  ];
  throw new TabshotError('INVALID_INPUT', sentences.filter(Boolean).join(' '));
}
