import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createConnection } from 'node:net';
import { join } from 'node:path';
import { Mutex } from 'async-mutex';
import * as z from 'zod';
import { messageOf } from '../../protocol/rpc/errors.ts';
import { sleep } from '../../protocol/rpc/waiting.ts';

const replySchema = z.tuple([z.literal(1), z.int(), z.object({ message: z.string() }).nullable(), z.unknown()]);

async function portOf(profile: string): Promise<number> {
  for (;;) {
    // Firefox writes the file once it listens.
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

export interface Marionette {
  send: (name: string, params: object) => Promise<unknown>;
  /** Runs a script in Firefox's own window. */
  run: (script: string, args: unknown[]) => Promise<unknown>;
}

/**
 * Waits for the Firefox of `profile` to listen, and starts a WebDriver session. That must be done before any page is
 * open, as a new session waits without end for the tab in front to load.
 */
export async function connectMarionette(profile: string): Promise<Marionette> {
  const socket = createConnection(await portOf(profile), '127.0.0.1');
  await once(socket, 'connect');
  socket.unref();
  const incoming = messages(socket);
  // Firefox speaks first.
  await incoming.next();
  let id = 0;
  const turns = new Mutex();
  const send: Marionette['send'] = (name, params) =>
    turns.runExclusive(async () => {
      const text = JSON.stringify([0, ++id, name, params]);
      socket.write(`${Buffer.byteLength(text)}:${text}`);
      const [, , error, result] = replySchema.parse((await incoming.next()).value);
      if (error) throw new Error(`${name}: ${error.message}`);
      return result;
    });

  /** A session takes over the dialogs of its tab, and answers "Leave site?" unasked. So it gets a tab that has closed. */
  async function leaveTabs(): Promise<void> {
    const { handle } = z.object({ handle: z.string() }).parse(await send('WebDriver:NewWindow', { type: 'tab' }));
    await send('WebDriver:SwitchToWindow', { handle, focus: false });
    await send('WebDriver:CloseWindow', {});
  }

  await send('WebDriver:NewSession', { unhandledPromptBehavior: 'ignore' });
  await leaveTabs();
  await send('Marionette:SetContext', { value: 'chrome' });
  const runScript: Marionette['run'] = (script, args) => send('WebDriver:ExecuteScript', { script, args });
  return {
    send,
    run: (script, args) =>
      runScript(script, args).catch(async (error) => {
        // The person may have closed the session's window, and gone on in another.
        if (!/discarded/.test(messageOf(error))) throw error;
        const [handle] = z.array(z.string()).parse(await send('WebDriver:GetWindowHandles', {}));
        await send('WebDriver:SwitchToWindow', { handle, focus: false });
        return runScript(script, args);
      }),
  };
}
