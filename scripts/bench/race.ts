// Times tabshot and its peers side by side. While one of them pauses, another has its turn.
import { Mutex, Semaphore } from 'async-mutex';
import { messageOf } from '../../protocol/rpc/errors.ts';
import { Clock, type Timing } from './clock.ts';
import type { Contestant, Entrant } from './contestant.ts';
import { median, printTable, untilQuiet } from './measure.ts';
import { type Desk, desktop, type Site } from './rig.ts';
import type { Step } from './steps.ts';

const WARM_UPS = 1;
/** About the longest turn. It says how many tools fit into one pause. */
const TURN_MS = 500;
/** Keeps a page that was timed from working while the others are. */
const BLANK = '<title>Start</title>';

interface Runner {
  tool: Contestant;
  clock: Clock;
}

interface Result {
  tool: Contestant;
  runs: Timing[];
  size?: string;
  failure?: string;
}

export interface RaceOptions {
  pauseMs: number;
  /** With it, the race does not wait for a quiet machine. */
  runs?: number;
}

async function timeStep(step: Step, { tool, clock }: Runner, url: string, rounds: number): Promise<Result> {
  const result: Result = { tool, runs: [] };
  try {
    await (step.open?.(tool, url) ?? tool.open(url));
    for (let round = 1; round <= WARM_UPS + rounds; round++) {
      const run = await clock.time(step.acts === true, await step.prepare(tool, round, url));
      if (round > WARM_UPS) result.runs.push(run);
      result.size = await run.result();
    }
  } catch (error) {
    result.failure = messageOf(error).replace(/\s+/g, ' ').slice(0, 200);
    process.exitCode = 1;
  }
  return result;
}

function printResults(title: string, results: Result[]): void {
  const timeOf = ({ runs }: Result): number => median(runs.map(({ ms }) => ms));
  const peers = results.filter(({ tool, failure }) => tool.isPeer && failure === undefined);
  const best = Math.min(...peers.map(timeOf));
  printTable(
    [title, 'Median', 'Range', 'To the fastest peer', 'Calls', 'Pause', 'Picture'],
    results.map((result) => {
      const { tool, runs, size = '', failure } = result;
      if (failure !== undefined) return [tool.name, `Failed: ${failure}`, '', '', '', '', ''];
      const times = runs.map(({ ms }) => Math.round(ms));
      const range = `${Math.min(...times)} to ${Math.max(...times)}`;
      const ratio = peers.length ? (timeOf(result) / best).toFixed(2) : '';
      const pause = `${(median(runs.flatMap(({ pauses }) => pauses)) / 1000).toFixed(1)} s`;
      return [tool.name, `${timeOf(result)} ms`, range, ratio, runs[0]?.pauses.length ?? 0, pause, size];
    }),
  );
}

/** Each entrant has a desktop of its own. A wrong picture fails that entrant's step, and the rest go on. */
export async function race(site: Site, steps: Step[], entrants: Entrant[], options: RaceOptions): Promise<void> {
  const desks: Desk[] = [];
  const machine = new Mutex();
  const lanes = new Semaphore(Math.max(1, Math.floor(options.pauseMs / TURN_MS)));
  try {
    const field: Runner[] = [];
    for (const { start } of entrants) {
      // The popup opens only in a window that has the focus.
      const desk = await desktop({ windowManager: true });
      desks.push(desk);
      const clock = new Clock(machine, options.pauseMs);
      field.push({ tool: await start(desk, clock), clock });
    }
    // The peers start their browsers at the first call.
    for (const { tool } of field) await tool.open(site.add(BLANK));
    if (options.runs === undefined) await untilQuiet();
    for (const step of steps) {
      const url = site.add(step.page());
      const run = (runner: Runner): Promise<Result> =>
        timeStep(step, runner, url, options.runs ?? step.runs).finally(() => runner.tool.open(site.add(BLANK)));
      const suited = field.filter(({ tool }) => step.suits?.(tool) ?? true);
      const results = await Promise.all(suited.map((runner) => lanes.runExclusive(() => run(runner))));
      printResults(`${step.title}, ${options.pauseMs / 1000} s apart`, results);
    }
  } finally {
    for (const desk of desks) await desk.close();
  }
}
