// Third-party notices for a bundle, made from the list of files that the bundler put into it.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const INTRO = 'tabshot includes the following software, each under its own licence.';
const RULE = '-'.repeat(80);

/** Some packages, such as the MCP SDK, come with others built in, and mark where each begins. */
const BUILT_IN = /^\/\/#region \S*\/\.pnpm\/\S+?@(\d[\w.-]*?)(?:_\S+?)?\/node_modules\/((?:@[^/]+\/)?[^/]+)/gm;

interface Included {
  /** The installed package that has the licence. */
  folder: string;
  /** Given when it is not the installed one. */
  version?: string;
}

function packagesIn(file: string): Included[] {
  const folder = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file.replaceAll('\\', '/'))?.[0];
  if (!folder || !existsSync(file)) return [];
  const builtIn = [...readFileSync(file, 'utf8').matchAll(BUILT_IN)].map(([, version, name = '']) => {
    const installed = resolve('node_modules', name);
    if (!existsSync(installed))
      throw new Error(`${file} has ${name} built in. Add it to devDependencies for its licence.`);
    return { folder: installed, version };
  });
  return [{ folder: resolve(folder) }, ...builtIn];
}

function noticeOf({ folder, version }: Included): string {
  const about = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((name) => /^(licen[sc]e|copying|notice)/i.test(name))
    .map((name) => readFileSync(join(folder, name), 'utf8').trim());
  if (!about.license && !texts.length) throw new Error(`${about.name} is bundled and states no licence.`);
  const facts = [
    `${about.name} ${version ?? about.version}`,
    about.license && `Licence: ${about.license}`,
    about.author && `Author: ${about.author.name ?? about.author}`,
    about.repository && `Source: ${about.repository.url ?? about.repository}`,
  ];
  return [RULE, facts.filter(Boolean).join('\n'), ...texts].join('\n\n');
}

/** Writes THIRD-PARTY-NOTICES.txt into `outDir`. Of `bundled`, only files of installed packages count. */
export function writeNotices(outDir: string, bundled: string[]): void {
  const packages = new Map(
    [...new Set(bundled)].flatMap(packagesIn).map((one) => [`${one.folder} ${one.version}`, one]),
  );
  const notices = new Set([...packages.values()].map(noticeOf).sort());
  writeFileSync(join(outDir, 'THIRD-PARTY-NOTICES.txt'), `${[INTRO, ...notices].join('\n\n')}\n`);
}
