// The script that a browser runs to start the host. A browser's PATH seldom has a version manager's Node.
import { chmod } from 'node:fs/promises';
import { join } from 'node:path';
import { engines } from '../../package.json';
import { replaceFile } from '../home/files.ts';
import type { Machine } from './machine.ts';

export const OLDEST_NODE: string = engines.node.replace('>=', '');

const [MAJOR, MINOR] = OLDEST_NODE.split('.');
const IS_SUITABLE = `v=process.versions.node.split('.');process.exit(Math.sign(v[0]-${MAJOR}||v[1]-${MINOR})===-1?1:0)`;

/** Left to itself, glibc keeps the memory of image work: in an arena for each thread, and ever larger blocks on the heap. */
const GIVE_MEMORY_BACK = { MALLOC_ARENA_MAX: '2', MALLOC_MMAP_THRESHOLD_: '262144' };

const USUAL_NODES = [
  '"$(command -v node)"',
  '"$HOME"/.nvm/versions/node/*/bin/node',
  '"$HOME"/.local/share/fnm/node-versions/*/installation/bin/node',
  '"$HOME/Library/Application Support"/fnm/node-versions/*/installation/bin/node',
  '"$HOME"/.local/share/mise/installs/node/*/bin/node',
  '"$HOME"/.asdf/installs/nodejs/*/bin/node',
  '"$HOME"/.volta/tools/image/node/*/bin/node',
  '/opt/homebrew/bin/node',
  '/usr/local/bin/node',
  '/usr/bin/node',
];

/** `text` as one word of a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function shellScript(node: string, host: string, env: [string, string][]): string {
  return `#!/bin/sh
# Written by \`tabshot setup\`. The browser runs this to start tabshot's host.
${env.map(([name, value]) => `export ${name}=${shellWord(value)}`).join('\n')}
ulimit -c 0
node=${shellWord(node)}
host=${shellWord(host)}
[ -x "$node" ] && exec "$node" "$host" "$@"
for other in ${USUAL_NODES.join(' \\\n  ')}; do
  [ -x "$other" ] && "$other" -e "${IS_SUITABLE}" </dev/null >/dev/null 2>&1 && exec "$other" "$host" "$@"
done
printf '%s is gone, and no other Node ${OLDEST_NODE} or newer was found.\\n' "$node" >&2
exit 127
`;
}

function batchScript(node: string, host: string, env: [string, string][]): string {
  const quoted = (text: string): string => `"${text.replaceAll('%', '%%')}"`;
  return [
    '@echo off',
    'setlocal DisableDelayedExpansion',
    // This file is UTF-8, which matters for a home folder with accents.
    '"%SystemRoot%\\System32\\chcp.com" 65001 <nul >nul',
    ...env.map(([name, value]) => `set ${quoted(`${name}=${value}`)}`),
    `set ${quoted(`TABSHOT_NODE=${node}`)}`,
    'if not exist "%TABSHOT_NODE%" set "TABSHOT_NODE=node.exe"',
    `"%TABSHOT_NODE%" ${quoted(host)}`,
    '',
  ].join('\r\n');
}

export function launcherPath({ platform }: Machine, dir: string): string {
  return join(dir, platform === 'win32' ? 'tabshot-host.cmd' : 'tabshot-host');
}

/** Writes the launcher into `dir` and gives its path. The host gets `env` on top of the browser's environment. */
export async function writeLauncher(machine: Machine, dir: string, env: Record<string, string> = {}): Promise<string> {
  const variables = Object.entries({ TABSHOT_HOME: machine.tabshotHome, ...GIVE_MEMORY_BACK, ...env });
  const script = machine.platform === 'win32' ? batchScript : shellScript;
  const path = launcherPath(machine, dir);
  await replaceFile(path, script(machine.node, join(machine.dist, 'host.js'), variables));
  await chmod(path, 0o700);
  return path;
}
