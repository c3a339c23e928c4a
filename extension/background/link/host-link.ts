import browser from 'webextension-polyfill';
import { hostCalls } from '../../../protocol/calls/host.ts';
import { releaseMismatch } from '../../../protocol/calls/releases.ts';
import { HOST_NAME } from '../../../protocol/model/identity.ts';
import { caller } from '../../../protocol/rpc/contract.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { messageOf, TabshotError } from '../../../protocol/rpc/errors.ts';
import { type CallOptions, Peer, type Routes } from '../../../protocol/rpc/peer.ts';
import { pieceJoiner, toPieces } from '../../../protocol/rpc/pieces.ts';
import { Repeats } from '../../../protocol/rpc/repeats.ts';
import { withDeadline } from '../../../protocol/rpc/waiting.ts';
import { portError } from '../../messages/port-peer.ts';
import { greeting, holdPause, onStateChange, readState } from './greeting.ts';

const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 3000;
const GREETING_MS = 20_000;

export type LinkStatus =
  | { state: 'connecting' }
  | { state: 'connected'; private: boolean; mismatch?: string }
  | { state: 'lost'; cause: string };

/** The native port. It starts the host, and starts it again for as long as the extension runs. */
export class HostLink {
  status: LinkStatus = { state: 'connecting' };
  /** Called when the status or the browser's state changes. */
  readonly watchers = new Set<() => void>();
  #peer: Peer | undefined;
  #retryMs = FIRST_RETRY_MS;

  start(routes: Routes): void {
    onStateChange(() => void this.#reportState());
    void this.#connect(routes);
  }

  async call(name: string, params: unknown, options?: CallOptions): Promise<unknown> {
    if (!this.#peer) throw new TabshotError('NO_BROWSER', 'The host is not connected. Run `tabshot setup`.');
    return this.#peer.call(name, params, options);
  }

  /** Resolves once there is a host, which after a loss is the next one. */
  connected(): Promise<void> {
    return new Promise((resolve) => {
      const check = (): void => {
        if (this.status.state !== 'connected') return;
        this.watchers.delete(check);
        resolve();
      };
      this.watchers.add(check);
      check();
    });
  }

  #announce(status: LinkStatus): void {
    this.status = status;
    for (const watcher of this.watchers) watcher();
  }

  async #reportState(): Promise<void> {
    this.#announce(this.status);
    const state = await readState();
    await caller(hostCalls, this)
      .updateState(state)
      .then(() => (state.paused ? holdPause(false) : undefined))
      .catch(ignoring('a host that misses this gets the state with the next greeting'));
  }

  async #connect(routes: Routes): Promise<void> {
    const port = browser.runtime.connectNative(HOST_NAME);
    const lose = (cause: string): void => {
      if (peer.closed.aborted) return;
      peer.close(new TabshotError('NO_BROWSER', 'The host has stopped. Try again.'));
      port.disconnect();
      this.#peer = undefined;
      this.#announce({ state: 'lost', cause });
      setTimeout(() => this.#connect(routes), this.#retryMs);
      this.#retryMs = Math.min(this.#retryMs * 2, LONGEST_RETRY_MS);
    };
    const peer: Peer = new Peer(
      (envelope) => {
        try {
          for (const piece of toPieces(envelope)) port.postMessage(piece);
        } catch (error) {
          lose(messageOf(error));
        }
      },
      routes,
      new Repeats(),
    );
    const join = pieceJoiner();
    port.onMessage.addListener((piece) => {
      const envelope = join(piece);
      if (envelope) peer.receive(envelope);
    });
    port.onDisconnect.addListener(() => lose(portError(port) ?? 'The host has exited.'));

    try {
      const hello = await greeting();
      const late = (): TabshotError => new TabshotError('TIMEOUT', 'The host does not answer.');
      const answer = await withDeadline({ ms: GREETING_MS, late }, () => caller(hostCalls, peer).greet(hello));
      this.#peer = peer;
      this.#retryMs = FIRST_RETRY_MS;
      this.status = {
        state: 'connected',
        private: answer.private,
        mismatch: releaseMismatch(answer.host, hello.extension),
      };
      // The user may have paused while the host was starting.
      await this.#reportState();
    } catch (error) {
      lose(messageOf(error));
    }
  }
}
