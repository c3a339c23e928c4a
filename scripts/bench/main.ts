// `npm run bench` prints the tables of docs/performance.md. It needs what the tests need.
import { cpus } from 'node:os';
import { Argument, Command } from 'commander';
import * as z from 'zod';
import { cliAndGrowth, hostMemory, largestPng, type Row, recordingDelay, twentyAddresses } from './costs.ts';
import { benchFeatures } from './features.ts';
import { benchLivePages } from './live.ts';
import { idleCpu, largestUpload, manyBlockedHosts } from './loads.ts';
import { printTable } from './measure.ts';
import { peerEntrants } from './peers.ts';
import { race } from './race.ts';
import { type Site, serve } from './rig.ts';
import { LARGE_STEPS, SPEED_STEPS } from './steps.ts';
import { tabshotEntrants } from './tabshot.ts';
import { benchTrail } from './trail.ts';

const ENTRANTS = [...peerEntrants, ...tabshotEntrants];

const inBoth =
  (measure: (site: Site, browser: string) => Promise<Row[]>) =>
  async (site: Site): Promise<Row[]> => [...(await measure(site, 'chrome')), ...(await measure(site, 'firefox'))];

const COSTS: Record<string, (site: Site) => Promise<Row[]>> = {
  cli: cliAndGrowth,
  addresses: twentyAddresses,
  memory: hostMemory,
  png: largestPng,
  recording: inBoth(recordingDelay),
  upload: inBoth(largestUpload),
  blocked: inBoth(manyBlockedHosts),
  idle: idleCpu,
};

async function trail(): Promise<void> {
  const both = (chrome: number, firefox: number): string => `${chrome} / ${firefox} ms`;
  const rows = (await benchTrail()).map(({ sessions, chrome, firefox, exportMb }) => [
    sessions,
    ...(['list', 'session', 'frames'] as const).map((step) => both(chrome[step], firefox[step])),
    `${exportMb.json} / ${exportMb.html} MB`,
  ]);
  printTable(['Sessions', 'The list', 'A session', 'With both its frames', 'Export, JSON / HTML'], rows);
}

const PARTS = { speed: SPEED_STEPS, large: LARGE_STEPS, live: {}, features: {}, costs: COSTS, trail: {} };
const names = Object.entries(PARTS).flatMap(([part, rows]) => [part, ...Object.keys(rows)]);
const program = new Command('npm run bench --')
  .addArgument(
    new Argument(
      '[names...]',
      'whole parts (speed, large, live, features, costs, trail) or single rows; all by default',
    ).choices(names),
  )
  .option('--tools <list>', `starts of ids, with commas between: ${ENTRANTS.map(({ id }) => id).join(', ')}`)
  .option('--pauses <list>', 'seconds before each call of a step, with commas between', '1,6')
  .option('--runs <n>', 'timed runs of each step, with no wait for a quiet machine')
  .parse();
const { tools, pauses, runs } = z
  .object({
    tools: z.string().default(''),
    pauses: z.preprocess((list) => String(list).split(','), z.array(z.coerce.number().min(0))),
    runs: z.coerce.number().int().min(1).optional(),
  })
  .parse(program.opts());
const entrants = ENTRANTS.filter(({ id }) => tools.split(',').some((start) => id.startsWith(start)));
if (entrants.length === 0) program.error(`No tool's id starts with ${tools}.`);

const isAsked = (name: string): boolean => program.args.length === 0 || program.args.includes(name);
const asked = <T>(part: string, rows: Record<string, T>): T[] =>
  Object.entries(rows).flatMap(([name, row]) => (isAsked(part) || isAsked(name) ? [row] : []));

console.log(`${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.versions.node}`);
const site = await serve();
for (const [index, seconds] of pauses.entries()) {
  const steps = [...asked('speed', SPEED_STEPS), ...(index === 0 ? asked('large', LARGE_STEPS) : [])];
  if (steps.length > 0) await race(site, steps, entrants, { pauseMs: seconds * 1000, runs });
}
for (const browser of isAsked('live') ? ['chrome', 'firefox'] : [])
  await benchLivePages(site, browser, (pauses[0] ?? 0) * 1000, runs);
if (isAsked('features')) await benchFeatures(site);
const costs: Row[] = [];
for (const measure of asked('costs', COSTS)) costs.push(...(await measure(site)));
if (costs.length > 0) printTable(['', 'Measured'], costs);
if (isAsked('trail')) await trail();
site.close();
