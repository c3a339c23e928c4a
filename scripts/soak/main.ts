// `npm run soak [-- CALLS]`: eight clients work at once in both browsers, which then idle for two minutes.
import { sleep } from '../../protocol/rpc/waiting.ts';
import { median, memoryMb, printTable } from '../bench/measure.ts';
import { onDesktop, serve } from '../bench/rig.ts';
import { type Tally, work } from './client.ts';

const CLIENTS = 8;
const CALLS = Number(process.argv[2] ?? 5000);
const IDLE_MS = 120_000;
const HANG_MS = 30_000;
const QUARTERS = [0, 1, 2, 3];
/** How much more a host may hold in the last quarter than in the second, once it has loaded all that it needs. */
const MAX_GROWTH = 1.15;

const site = await serve();
const sound = await onDesktop(async (desk) => {
  const [chrome, firefox] = [await desk.browser('chrome'), await desk.browser('firefox')];
  const pids = [chrome, firefox].map((user) => user.hostPid());
  const agents = await Promise.all(Array.from({ length: CLIENTS }, () => desk.agent()));
  for (const [index, agent] of agents.entries())
    await agent.call('session_start', { browser: (index % 2 ? firefox : chrome).id });

  const tally: Tally = { times: [], faults: [] };
  const samples: number[][] = [];
  const sampler = setInterval(() => samples.push(pids.map((pid) => memoryMb(pid, 'VmRSS'))), 1000);
  const began = Date.now();
  await Promise.all(agents.map((agent, index) => work(agent, site, index, Math.ceil(CALLS / CLIENTS), tally)));
  const seconds = Math.round((Date.now() - began) / 1000);
  clearInterval(sampler);

  await sleep(IDLE_MS);
  const idle = pids.map((pid) => memoryMb(pid, 'VmRSS'));
  for (const agent of agents)
    await agent.call('page_screenshot').catch((error) => tally.faults.push(`after idling: ${error}`));
  const attached = await chrome.debuggedTabs();
  const slowest = Math.round(Math.max(...tally.times));
  const quarter = Math.floor(samples.length / 4);
  const memory = pids.map((_, host) =>
    QUARTERS.map((at) => median(samples.slice(at * quarter, (at + 1) * quarter).map((sample) => sample[host] ?? 0))),
  );
  printTable(
    ['', 'Measured'],
    [
      ['Calls', `${tally.times.length} in ${seconds} s`],
      ['Errors, wrong tabs and stale pictures', tally.faults.length],
      ['Median and slowest call', `${median(tally.times)} ms, ${slowest} ms`],
      ['Debuggers left attached', attached.length],
      ...['Chrome', 'Firefox'].map((name, host) => [
        `${name}'s host by quarters, then idle`,
        `${memory[host]?.join(', ')}, then ${idle[host]} MB`,
      ]),
    ],
  );
  for (const fault of new Set(tally.faults)) console.error(fault);
  const flat = memory.every(([, second = 0, , last = 0]) => last <= second * MAX_GROWTH);
  return flat && slowest < HANG_MS && tally.faults.length === 0 && attached.length === 0;
});
site.close();
process.exitCode = sound ? 0 : 1;
