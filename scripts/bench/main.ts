// `npm run bench [-- speed|costs|trail]` prints the tables of docs/performance.md. It needs what the tests need.
import { cpus } from 'node:os';
import { article } from './article.ts';
import { cliAndGrowth, hostMemory, recordingDelay } from './costs.ts';
import { printTable } from './measure.ts';
import { serve } from './rig.ts';
import { compareSpeed } from './speed.ts';
import { benchTrail } from './trail.ts';

const site = await serve();

const speed = (): Promise<void> => compareSpeed(site.add(article(10)));

async function costs(): Promise<void> {
  const rows = [
    ...(await cliAndGrowth(site)),
    ...(await hostMemory(site)),
    ...(await recordingDelay(site, 'chrome')),
    ...(await recordingDelay(site, 'firefox')),
  ];
  printTable(['', 'Measured', 'Target'], rows);
}

async function trail(): Promise<void> {
  const both = (chrome: number, firefox: number): string => `${chrome} / ${firefox} ms`;
  const rows = (await benchTrail()).map(({ sessions, chrome, firefox, exportMb }) => [
    sessions,
    ...(['list', 'session', 'frames'] as const).map((step) => both(chrome[step], firefox[step])),
    `${exportMb.json} / ${exportMb.html} MB`,
  ]);
  printTable(['Sessions', 'The list', 'A session', 'With both its frames', 'Export, JSON / HTML'], rows);
}

const parts = Object.entries({ speed, costs, trail }).filter(([name]) => (process.argv[2] ?? name) === name);
if (parts.length === 0) throw new Error('The parts are speed, costs and trail.');
console.log(`${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.versions.node}`);
for (const [, part] of parts) await part();
site.close();
