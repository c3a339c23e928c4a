import { readFileSync } from 'node:fs';
import { sleep } from '../../protocol/waiting.ts';

const WARM_UPS = 2;

export const median = (values: number[]): number =>
  Math.round(values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN);

/** The median time of `work` in milliseconds, with `pause` before each run. */
export async function timed(rounds: number, pause: number, work: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < WARM_UPS + rounds; round++) {
    await sleep(pause);
    const began = performance.now();
    await work();
    times.push(performance.now() - began);
  }
  return median(times.slice(WARM_UPS));
}

/** A process's resident memory now, or at its peak, in megabytes. Linux only. */
export function memoryMb(pid: number, field: 'VmRSS' | 'VmHWM'): number {
  const kilobytes = new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
  return Math.round((Number(kilobytes) * 1024) / 1e6);
}

export function printTable(head: string[], rows: (string | number)[][]): void {
  console.log(`\n${[head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n')}`);
}
