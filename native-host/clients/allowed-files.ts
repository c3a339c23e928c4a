// Which of the user's files an agent may name.
import { realpath, stat } from 'node:fs/promises';
import { isAbsolute, join, parse, relative, sep } from 'node:path';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { readConfig } from '../home/config.ts';
import { nearestExisting } from '../home/disk.ts';
import { errnoOf } from '../home/files.ts';
import { fromHome } from '../home/paths.ts';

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

/** The real path of a page: the file, or a folder's index.html. `admit` sees it before anything is said about it. */
export async function findPage(path: string, admit?: (real: string) => Promise<void>): Promise<string> {
  const real = await resolveLinks(path);
  await admit?.(real);
  const stats = await stat(real).catch((error) => {
    const fault = /ENOENT|ENOTDIR/.test(errnoOf(error) ?? '') ? 'does not exist' : `cannot be read (${errnoOf(error)})`;
    throw new TabshotError('INVALID_INPUT', `The file ${path} ${fault}.`);
  });
  if (stats.isDirectory()) return findPage(join(path, 'index.html'), admit);
  if (!stats.isFile()) throw new TabshotError('INVALID_INPUT', `${path} is not a regular file.`);
  return real;
}

/** Refuses a file, given by its real path, that is hidden or lies outside the client's roots and `screenshotDir`. */
export async function admitAgentFile(real: string, roots: string[] = []): Promise<void> {
  // Desktop apps start their MCP servers in "/", which nobody chose as a place to work in.
  const working = [process.cwd()].filter((folder) => folder !== parse(folder).root);
  const folders = [...(roots.length ? roots : working), fromHome((await readConfig()).screenshotDir)];
  const realFolders = await Promise.all(folders.map(resolveLinks));
  if (!hasDotName(real) && realFolders.some((folder) => isBelow(folder, real))) return;
  throw new TabshotError(
    'INVALID_INPUT',
    `An agent may open only files under ${folders.join(' or ')}, after links are resolved, and none with a name in its path that starts with a dot.`,
  );
}
