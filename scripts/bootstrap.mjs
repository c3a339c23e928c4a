// Installs and builds whatever is out of date, then runs the TypeScript file that its arguments name, if any.
// With `--no-build` first, it only installs. It is plain JavaScript because it runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { BUILD_STAMP, sourcesDigest } from './sources.mjs';

/** @typedef {Record<string, {version?: string, optional?: boolean}>} Packages */

/** @type {(path: string) => string | undefined} */
const textOf = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : undefined);

/** @type {(lockfile: string) => Packages} */
const packagesIn = (lockfile) => JSON.parse(textOf(lockfile) ?? '{"packages": {}}').packages;

/** @type {(args: string[], stdout: 1 | 2) => void} */
function node(args, stdout) {
  const { status } = spawnSync(process.execPath, args, { stdio: [0, stdout, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

/** @type {(message: string) => never} */
function fail(message) {
  console.error(message);
  process.exit(1);
}

const oldest = JSON.parse(readFileSync('package.json', 'utf8')).engines.node.replace('>=', '');
if (process.versions.node.localeCompare(oldest, 'en', { numeric: true }) < 0) {
  fail(`tabshot needs Node ${oldest} or newer, and this is ${process.versions.node}.`);
}

// To prepare a git URL for a global install, npm links its temporary clone into place and then deletes it.
const { _PACOTE_NO_PREPARE_: fromGit, npm_config_global: isGlobal, npm_config_install_links: copies } = process.env;
if (fromGit && isGlobal && !copies) {
  fail('To install tabshot globally from git, npm needs one more flag: npm install --global --install-links URL');
}

const installed = packagesIn('node_modules/.package-lock.json');
const wanted = Object.entries(packagesIn('package-lock.json'));
if (wanted.some(([path, { version, optional }]) => path && !optional && installed[path]?.version !== version)) {
  console.error('Installing dependencies…');
  const npm = process.env.npm_execpath ?? fail('Run this through npm, as in `npm start`.');
  // `npm install --global` of a git URL and `npm pack --dry-run` hand their flags down to this.
  const here = ['--global=false', '--location=project', '--dry-run=false', '--prefix', process.cwd()];
  node([npm, 'ci', ...here, '--include=dev', '--include=optional', '--ignore-scripts', '--no-audit', '--no-fund'], 2);
}

const skipsBuild = process.argv[2] === '--no-build';
const script = process.argv.slice(skipsBuild ? 3 : 2);

if (!skipsBuild && textOf(BUILD_STAMP) !== sourcesDigest()) {
  console.error('Building…');
  node(['--import', 'tsx', 'scripts/build.ts'], 2);
}

if (script.length) node(['--import', 'tsx', ...script], 1);
