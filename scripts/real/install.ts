// Unpacks the packages that hold the real pages into the user's cache.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { installPackages } from '../system-packages.ts';
import type { Source } from './pages.ts';

const run = promisify(execFile);

/** Holds npm/NAME/ for each npm package, and one debian/ tree for all of Debian's, which link to each other. */
export const CACHE: string = join(homedir(), '.cache', 'tabshot-real');

/** The dependencies of a Debian manual that hold its scripts, styles and fonts. */
const DEBIAN_ASSETS = /^(libjs-|fonts-|sphinx-rtd-theme)(?!mathjax)/;

async function inScratchFolder(work: (folder: string) => Promise<void>): Promise<void> {
  await mkdir(CACHE, { recursive: true });
  const folder = await mkdtemp(join(CACHE, 'download-'));
  await work(folder).finally(() => rm(folder, { recursive: true }));
}

async function unpackNpm(spec: string): Promise<void> {
  const home = join(CACHE, 'npm', spec.replace(/(?<!^)@.*/, ''));
  if (existsSync(home)) return;
  console.error(`Fetching ${spec} from npm…`);
  await inScratchFolder(async (cwd) => {
    const { stdout } = await run('npm', ['pack', '--silent', '--ignore-scripts', spec], { cwd });
    await mkdir(join(cwd, 'files'));
    await run('tar', ['-xzf', stdout.trim(), '-C', 'files', '--strip-components=1'], { cwd });
    await mkdir(join(home, '..'), { recursive: true });
    await rename(join(cwd, 'files'), home);
  });
}

/** AdminLTE's pages load its dependencies from plugins/, which its own build makes by a table. */
async function addAdminLtePlugins(): Promise<void> {
  const home = join(CACHE, 'npm', 'admin-lte');
  if (existsSync(join(home, 'plugins'))) return;
  console.error("Fetching AdminLTE's dependencies from npm…");
  const table = await readFile(join(home, 'build/npm/Plugins.js'), 'utf8');
  const { dependencies } = JSON.parse(await readFile(join(home, 'package.json'), 'utf8'));
  await inScratchFolder(async (cwd) => {
    await writeFile(join(cwd, 'package.json'), JSON.stringify({ dependencies }));
    await run('npm', ['install', '--ignore-scripts', '--legacy-peer-deps', '--no-audit'], { cwd });
    for (const [, from = '', to = ''] of table.matchAll(/from: '(.+)',\s+to: '(.+)'/g)) {
      if (existsSync(join(cwd, from))) await cp(join(cwd, from), join(cwd, to), { recursive: true });
    }
    await rename(join(cwd, 'plugins'), join(home, 'plugins'));
  });
}

async function unpackDebian(name: string): Promise<void> {
  const stamp = join(CACHE, 'debian', `.${name}`);
  if (existsSync(stamp)) return;
  console.error(`Fetching ${name} from Debian…`);
  const { stdout } = await run('apt-cache', ['depends', '--recurse', '--important', name], { maxBuffer: 2 ** 26 });
  const assets = stdout.split('\n').filter((line) => DEBIAN_ASSETS.test(line));
  await inScratchFolder(async (cwd) => {
    await run('apt-get', ['download', name, ...assets], { cwd });
    for (const file of await readdir(cwd)) await run('dpkg-deb', ['--extract', file, join(CACHE, 'debian')], { cwd });
  });
  await writeFile(stamp, '');
}

/** A theme of MkDocs has no pages of its own, so it gets tabshot's manual. */
async function buildMkdocs(theme: string): Promise<void> {
  const site = join(CACHE, 'mkdocs', theme);
  if (existsSync(site)) return;
  await installPackages(['mkdocs', `mkdocs-${theme}`], `One page needs MkDocs and its theme ${theme}.`);
  await inScratchFolder(async (cwd) => {
    const config = { site_name: 'tabshot', docs_dir: resolve('docs'), site_dir: site, theme };
    await writeFile(join(cwd, 'mkdocs.yml'), JSON.stringify(config));
    await run('mkdocs', ['build', '--quiet'], { cwd });
  });
}

export async function install(source: Source): Promise<void> {
  if ('mkdocs' in source) return buildMkdocs(source.mkdocs);
  if ('debian' in source) return unpackDebian(source.debian);
  for (const spec of source.npm) {
    await unpackNpm(spec);
    if (spec.startsWith('admin-lte@3')) await addAdminLtePlugins();
  }
}
