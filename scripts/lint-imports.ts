// Part of `npm run lint`: imports run one way between any two folders, and few files ask which browser they are in.
import { readFileSync } from 'node:fs';
import { posix, sep } from 'node:path';
import { filesIn } from './sources.mjs';

const MAX_FILES_THAT_ASK_BROWSER = 4;

const under = (parent: string, names: string): string[] => names.split(' ').map((name) => posix.join(parent, name));

const PROTOCOL = under('protocol', 'rpc model redact calls words');
const MESSAGES = [...PROTOCOL, 'extension/messages/page-events', 'extension/messages'];

/** The folders of each program, lowest first. A file may import from its own folder and from those before it. */
const PROGRAMS: string[][] = [
  [
    ...MESSAGES,
    ...under('extension/background', 'trail tab driver driver/chrome driver/firefox . link access job'),
    ...under(
      'extension/background',
      'settle sources console capture read causes navigation emulation act watch secrets toolbar',
    ),
  ],
  [
    ...MESSAGES,
    ...under(
      'extension/content',
      'dom hooks layout sensitive read picker inspect adjust settle input guards forms capture secrets watch .',
    ),
  ],
  [...MESSAGES, 'extension/main-world'],
  [...MESSAGES, ...under('extension/ui', '. popup ask dashboard/model dashboard')],
  [...PROTOCOL, 'native-host/tools'],
  [
    ...PROTOCOL,
    ...under('native-host', 'tools redact home link trail trail/export vault'),
    ...under('native-host/host', 'image recorder sign-in blackout page-events changes causes .'),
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

/** All of Chrome's driver counts as one folder. */
const folderOf = (path: string): string => posix.dirname(path).replace(/(?<=driver\/chrome)\/.*/, '');

function faultsIn(file: string): string[] {
  const folder = folderOf(file);
  const allowed = allowedFrom(folder);
  if (!allowed) return [`${folder} has no place in scripts/lint-imports.ts`];
  return [...readFileSync(file, 'utf8').matchAll(/(?:from |import ?\(?)'(\.[^']*\.tsx?)'/g)]
    .map(([, path = '']) => folderOf(posix.join(file, '..', path)))
    .filter((target) => !allowed.includes(target))
    .map((target) => `${file} may not import from ${target}`);
}

function scatteredBrowserTests(code: string[]): string[] {
  const asking = code.filter((file) => /import\.meta\.env\b/.test(readFileSync(file, 'utf8')));
  if (asking.length <= MAX_FILES_THAT_ASK_BROWSER) return [];
  return [
    `At most ${MAX_FILES_THAT_ASK_BROWSER} files may read import.meta.env.FIREFOX, and these do: ${asking.join(', ')}. Put the difference behind the driver, or in browser-quirks.ts.`,
  ];
}

const files = ['protocol', 'native-host', 'extension'].flatMap(filesIn).map((file) => file.replaceAll(sep, '/'));
const code = files.filter((file) => /(?<!\.d)\.tsx?$/.test(file));
const faults = [
  // Entry points only wire the parts together, and nothing imports them.
  ...code.filter((file) => !file.startsWith('extension/entrypoints/')).flatMap(faultsIn),
  ...scatteredBrowserTests(code),
];
for (const fault of new Set(faults)) console.error(fault);
process.exitCode = faults.length ? 1 : 0;
