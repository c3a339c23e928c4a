import { createInterface } from 'node:readline';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { MAX_VALUE_BYTES, parseValue } from './token.ts';

/** With no output stream, readline edits the line in raw mode and echoes nothing. */
function askHidden(prompt: string): Promise<Buffer> {
  const terminal = createInterface({ input: process.stdin, terminal: true, historySize: 0 });
  process.stderr.write(prompt);
  const lines: string[] = [];
  return new Promise((resolve, reject) => {
    terminal.on('line', (line) => {
      lines.push(line);
      // The rest of a paste of several lines is read too, so that it is refused and does not reach the shell.
      setImmediate(() => terminal.close());
    });
    terminal.once('close', () => {
      process.stderr.write('\n');
      if (lines.length) resolve(Buffer.from([...lines, terminal.line].join('\n')));
      else reject(new TabshotError('CANCELLED', 'No value was given, and nothing was stored.'));
    });
  });
}

async function readPiped(): Promise<Buffer> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of process.stdin) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length > MAX_VALUE_BYTES) break;
  }
  return bytes;
}

/** A token's value, from a hidden prompt on a terminal and from stdin otherwise. */
export async function readValue(name: string): Promise<string> {
  return parseValue(await (process.stdin.isTTY ? askHidden(`Value of ${name} (hidden): `) : readPiped()));
}
