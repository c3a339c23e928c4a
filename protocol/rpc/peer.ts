import { type Failure, failureOf, LastingError, NeedsSite, TabshotError } from './errors.ts';
import { MAX_OPEN_CALLS } from './limits.ts';
import type { Large, Repeats } from './repeats.ts';

export type Envelope = { large?: Large[] } & (
  | { type: 'call'; id: number; name: string; params?: unknown }
  | { type: 'cancel'; id: number }
  | { type: 'note'; id: number; note?: unknown }
  | { type: 'result'; id: number; result?: unknown }
  | { type: 'error'; id: number; error: Failure; lasting?: true; needsSite?: string }
);

export interface CallOptions<Note = unknown> {
  signal?: AbortSignal;
  /** Gets what the other side reports while it works. If it throws, the call fails. */
  onNote?: (note: Note) => void;
}

export interface Serving<Note = unknown> {
  /** Aborts when the caller cancels or goes away. */
  signal: AbortSignal;
  note: (note: Note) => void;
}

export type Routes = Record<string, (params: unknown, serving: Serving) => unknown>;

interface Asked {
  resolve: (result: unknown) => void;
  reject: (error: unknown) => void;
  onNote: (note: unknown) => void;
}

/** One end of a channel on which both sides make calls. The socket, the native port and page ports all use it. */
export class Peer {
  readonly #asked = new Map<number, Asked>();
  readonly #serving = new Map<number, AbortController>();
  readonly #life = new AbortController();
  #lastId = 0;

  constructor(
    private readonly send: (envelope: Envelope) => void,
    private readonly routes: Routes = {},
    /** Both ends have this, or neither. */
    private readonly repeats?: Repeats,
  ) {}

  /** Aborts, with the cause, when the channel has closed. */
  get closed(): AbortSignal {
    return this.#life.signal;
  }

  async call(name: string, params: unknown, { signal, onNote }: CallOptions = {}): Promise<unknown> {
    this.closed.throwIfAborted();
    signal?.throwIfAborted();
    const id = ++this.#lastId;
    const giveUp = (reason: unknown): void => {
      this.#asked.get(id)?.reject(reason);
      this.#post({ type: 'cancel', id });
    };
    const abort = (): void => giveUp(signal?.reason);
    const note = (value: unknown): void => {
      try {
        onNote?.(value);
      } catch (error) {
        giveUp(error);
      }
    };
    signal?.addEventListener('abort', abort, { once: true });
    try {
      return await new Promise((resolve, reject) => {
        this.#asked.set(id, { resolve, reject, onNote: note });
        this.#post({ type: 'call', id, name, params });
      });
    } finally {
      this.#asked.delete(id);
      signal?.removeEventListener('abort', abort);
    }
  }

  receive(envelope: Envelope): void {
    if (this.closed.aborted) return;
    this.repeats?.unpack(envelope);
    const asked = this.#asked.get(envelope.id);
    if (envelope.type === 'call') void this.#answer(envelope.id, envelope.name, envelope.params);
    else if (envelope.type === 'cancel') this.#serving.get(envelope.id)?.abort();
    else if (envelope.type === 'note') asked?.onNote(envelope.note);
    else if (envelope.type === 'result') asked?.resolve(envelope.result);
    else if (envelope.needsSite) asked?.reject(new NeedsSite(envelope.needsSite));
    else
      asked?.reject(new (envelope.lasting ? LastingError : TabshotError)(envelope.error.code, envelope.error.message));
  }

  close(cause: TabshotError): void {
    this.#life.abort(cause);
    for (const asked of this.#asked.values()) asked.reject(cause);
    for (const serving of this.#serving.values()) serving.abort(cause);
  }

  #post(envelope: Envelope): void {
    if (!this.closed.aborted) this.send(this.repeats?.pack(envelope) ?? envelope);
  }

  async #answer(id: number, name: string, params: unknown): Promise<void> {
    if (this.#serving.has(id)) return;
    const serving = new AbortController();
    this.#serving.set(id, serving);
    try {
      const route = Object.hasOwn(this.routes, name) ? this.routes[name] : undefined;
      if (!route) {
        throw new TabshotError('VERSION_MISMATCH', 'A call is unknown to the other side. Run `tabshot doctor`.');
      }
      if (this.#serving.size > MAX_OPEN_CALLS) {
        throw new TabshotError('BUSY', `More than ${MAX_OPEN_CALLS} calls are under way. Wait for some to finish.`);
      }
      const note = (value: unknown): void => this.#post({ type: 'note', id, note: value });
      this.#post({ type: 'result', id, result: await route(params, { signal: serving.signal, note }) });
    } catch (error) {
      this.#post({
        type: 'error',
        id,
        error: failureOf(error),
        ...(error instanceof LastingError && { lasting: true }),
        ...(error instanceof NeedsSite && { needsSite: error.origin }),
      });
    } finally {
      this.#serving.delete(id);
    }
  }
}
