import { InvalidArgumentError } from 'commander';
import { printableJson } from '../../../protocol/words/printable-json.ts';
import { forThisUser } from '../../setup/user-command.ts';

/** Text from a page, a file or an error, with nothing left that a terminal would act on. */
function printable(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, ' ');
}

/** A result, on stdout. */
export function print(line: string): void {
  process.stdout.write(`${printable(line)}\n`);
}

/** A message, on stderr. */
export function tell(line: string): void {
  process.stderr.write(`${printable(forThisUser(line))}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${printableJson(value)}\n`);
}

/** Rows in aligned columns. */
export function printTable(rows: (string | number)[][]): void {
  const cells = rows.map((row) => row.map(String));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  }
  for (const row of cells)
    print(
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    );
}

/** A commander parser for whole numbers. */
export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Expected a whole number.');
  return Number(text);
}

const BAR_WIDTH = 24;
const BAR_DELAY_MS = 400;

/** Runs `work` with a progress bar, which shows only on a terminal, and unless `atOnce` only when the work proves long. */
export async function withProgressBar<T>(
  label: string,
  work: (progress: (fraction: number) => void) => Promise<T>,
  { atOnce = false } = {},
): Promise<T> {
  const from = atOnce ? 0 : Date.now() + BAR_DELAY_MS;
  let shown = false;
  const progress = (fraction: number): void => {
    if (!process.stderr.isTTY || Date.now() < from) return;
    shown = true;
    const bar = '█'.repeat(Math.round(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
    process.stderr.write(`\r${label} ${bar} ${Math.round(fraction * 100)}% `);
  };
  try {
    return await work(progress);
  } finally {
    if (shown) process.stderr.write('\r\x1b[K');
  }
}
