import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createConnection } from 'node:net';
import { join } from 'node:path';
import * as z from 'zod';
import { sleep } from '../../protocol/rpc/waiting.ts';

const replySchema = z.tuple([z.literal(1), z.int(), z.object({ message: z.string() }).nullable(), z.unknown()]);

async function portOf(profile: string): Promise<number> {
  for (;;) {
    const port = Number(await readFile(join(profile, 'MarionetteActivePort'), 'utf8').catch(() => ''));
    if (port) return port;
    await sleep(20);
  }
}

/** Marionette's messages are "<length in bytes>:<JSON>". */
async function* messages(chunks: AsyncIterable<Buffer>): AsyncGenerator<unknown> {
  let held = Buffer.alloc(0);
  for await (const chunk of chunks) {
    held = Buffer.concat([held, chunk]);
    for (let colon = held.indexOf(':'); colon > 0; colon = held.indexOf(':')) {
      const end = colon + 1 + Number(held.toString('latin1', 0, colon));
      if (held.length < end) break;
      yield JSON.parse(held.toString('utf8', colon + 1, end));
      held = held.subarray(end);
    }
  }
  throw new Error('it closed its automation port.');
}

/** Waits for the Firefox of `profile` to listen, runs `commands` in order, and hangs up. */
export async function runMarionette(profile: string, commands: [name: string, params: object][]): Promise<void> {
  const socket = createConnection(await portOf(profile), '127.0.0.1');
  try {
    await once(socket, 'connect');
    const incoming = messages(socket);
    // Firefox speaks first.
    await incoming.next();
    for (const [id, [name, params]] of commands.entries()) {
      const text = JSON.stringify([0, id, name, params]);
      socket.write(`${Buffer.byteLength(text)}:${text}`);
      const [, , error] = replySchema.parse((await incoming.next()).value);
      if (error) throw new Error(`${name}: ${error.message}`);
    }
  } finally {
    socket.destroy();
  }
}
