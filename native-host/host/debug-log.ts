// Where the lines of the debug log go. While it is on, the host follows the extension's lines, adds its own, and writes
// both to host.log and to each client that runs with TABSHOT_DEBUG=1. While it is off, the extension sends nothing.
import { once } from 'node:events';
import type { debugCalls } from '../../protocol/calls/debug.ts';
import type { Extension } from '../../protocol/calls/extension.ts';
import type { Handlers } from '../../protocol/rpc/contract.ts';
import { debug, ignoring, logTo, timed } from '../../protocol/rpc/debug-log.ts';
import { isDebugSet, log } from '../home/log.ts';

export class DebugLog {
  readonly #clients = new Set<(line: string) => void>();
  #configured = false;
  #fillsUnderWay = 0;
  #calls = 0;
  /** Present while the log is on. */
  #following: AbortController | undefined;

  constructor(
    private readonly extension: Pick<Extension, 'followDebugLog'>,
    private readonly inBlackout: () => boolean,
  ) {}

  readonly follow: Handlers<typeof debugCalls>['followDebugLog'] = async (_nothing, { note, signal }) => {
    if (signal.aborted) return;
    this.#clients.add(note);
    await once(signal, 'abort');
    this.#clients.delete(note);
    this.#switch();
  };

  /** Runs one call of a tool between two lines that name it. `configured` is the config's `debug`. */
  async around<T>(
    tool: { name: string; startsBlackout?: boolean },
    configured: boolean,
    run: () => Promise<T>,
  ): Promise<T> {
    this.#configured = configured;
    this.#switch();
    const call = `call ${++this.#calls} ${tool.name}`;
    if (!tool.startsBlackout) {
      debug(`${call} began`);
      return timed(call, run());
    }
    debug(`${call} began, and nothing is logged while a secret may be in a page`);
    this.#fillsUnderWay++;
    this.#switch();
    try {
      return await run();
    } finally {
      this.#fillsUnderWay--;
    }
  }

  #switch(): void {
    // Which steps a call takes, and for how long, can depend on a secret.
    const on = (this.#configured || this.#clients.size > 0 || isDebugSet) && !this.#fillsUnderWay && !this.inBlackout();
    if (on === (this.#following !== undefined)) return;
    this.#following?.abort();
    this.#following = on ? new AbortController() : undefined;
    logTo(on ? (line) => this.#write(line) : undefined);
    if (!this.#following) return;
    this.extension
      .followDebugLog({}, { signal: this.#following.signal, onNote: (line) => debug(`extension: ${line}`) })
      .catch(ignoring("the extension's lines have ended"));
  }

  #write(line: string): void {
    log(line);
    for (const client of this.#clients) client(line);
  }
}
