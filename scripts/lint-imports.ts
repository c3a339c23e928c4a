// Part of `npm run lint`: imports run one way between any two folders.
import { readFileSync } from 'node:fs';
import { posix, sep } from 'node:path';
import { filesIn } from './sources.mjs';

const under = (parent: string, names: string): string[] => names.split(' ').map((name) => posix.join(parent, name));

const PROTOCOL = under('protocol', 'rpc model calls');
const MESSAGES = [...PROTOCOL, 'extension/messages'];

/** The folders of each program, lowest first. A file may import from its own folder and from those before it. */
const PROGRAMS: string[][] = [
  [
    ...MESSAGES,
    ...under('extension/background', 'driver driver/chrome driver/firefox .'),
    ...under('extension/background', 'link tabs access settle capture trail act secrets toolbar'),
  ],
  [...MESSAGES, ...under('extension/content', 'dom sensitive read settle input capture secrets watch .')],
  [...MESSAGES, 'extension/main-world'],
  [...MESSAGES, ...under('extension/ui', '. popup ask dashboard/model dashboard')],
  [...PROTOCOL, 'native-host/tools'],
  [
    ...PROTOCOL,
    ...under('native-host', 'tools redact home link trail trail/export vault'),
    ...under('native-host/host', 'image recorder blackout .'),
  ],
  [
    ...PROTOCOL,
    ...under('native-host', 'tools redact home link trail trail/export vault setup private-browser'),
    ...under('native-host/clients', '. doctor mcp library cli'),
  ],
];

/** The folders that `folder` may import from: what comes before it in every program that has it. */
function allowedFrom(folder: string): string[] | undefined {
  const lists = PROGRAMS.filter((list) => list.includes(folder)).map((list) => list.slice(0, list.indexOf(folder) + 1));
  return lists[0]?.filter((lower) => lists.every((list) => list.includes(lower)));
}

function faultsIn(file: string): string[] {
  const folder = posix.dirname(file);
  const allowed = allowedFrom(folder);
  if (!allowed) return [`${folder} has no place in scripts/lint-imports.ts`];
  return [...readFileSync(file, 'utf8').matchAll(/(?:from |import ?\(?)'(\.[^']*\.tsx?)'/g)]
    .map(([, path = '']) => posix.dirname(posix.join(folder, path)))
    .filter((target) => !allowed.includes(target))
    .map((target) => `${file} may not import from ${target}`);
}

const faults = ['protocol', 'native-host', 'extension']
  .flatMap(filesIn)
  .map((file) => file.replaceAll(sep, '/'))
  // Entry points only wire the parts together, and nothing imports them.
  .filter((file) => /(?<!\.d)\.tsx?$/.test(file) && !file.startsWith('extension/entrypoints/'))
  .flatMap(faultsIn);
for (const fault of new Set(faults)) console.error(fault);
process.exitCode = faults.length ? 1 : 0;
