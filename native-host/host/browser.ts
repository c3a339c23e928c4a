import { actCalls } from '../../protocol/calls/act.ts';
import { captureCalls } from '../../protocol/calls/capture.ts';
import type { BrowserState, Greeting } from '../../protocol/calls/host.ts';
import { secretCalls } from '../../protocol/calls/secrets.ts';
import { tabCalls } from '../../protocol/calls/tabs.ts';
import { type Caller, caller } from '../../protocol/rpc/contract.ts';
import type { Peer } from '../../protocol/rpc/peer.ts';
import type { Config } from '../home/config.ts';
import type { Blackout } from './blackout/blackout.ts';
import { FillLock } from './blackout/fill-lock.ts';
import { TabQueues } from './tab-queues.ts';

/** The browser that started this host. */
export class Browser {
  readonly tabs: Caller<typeof tabCalls>;
  readonly pixels: Caller<typeof captureCalls>;
  readonly pages: Caller<typeof actCalls>;
  readonly secrets: Caller<typeof secretCalls>;
  readonly fillLock = new FillLock();
  /** Whether a private browser has a window that the user can see. */
  readonly isHeaded = process.env.TABSHOT_PRIVATE_HEADED === '1';
  /** It is the browser's and not a session's, so that it holds for the popup too. */
  blackout: Blackout | undefined;
  readonly queues = new TabQueues();
  /** The calls of agents that are under way. Pausing stops them. */
  readonly running = new Set<AbortController>();
  state: BrowserState;

  constructor(
    peer: Peer,
    readonly greeting: Greeting,
    readonly isPrivate: boolean,
  ) {
    this.tabs = caller(tabCalls, peer);
    this.pixels = caller(captureCalls, peer);
    this.pages = caller(actCalls, peer);
    this.secrets = caller(secretCalls, peer);
    this.state = greeting.state;
  }

  /** A private browser shows no bar, so there the debugger costs nothing. */
  prefersDebugger(config: Config): boolean {
    return this.isPrivate || config.foregroundCapture === 'debugger';
  }
}
