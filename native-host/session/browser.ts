import { actCalls } from '../../protocol/act-calls.ts';
import { captureCalls } from '../../protocol/capture-calls.ts';
import { type Caller, caller } from '../../protocol/contract.ts';
import type { BrowserState, Greeting } from '../../protocol/host-calls.ts';
import type { Peer } from '../../protocol/peer.ts';
import { tabCalls } from '../../protocol/tab-calls.ts';
import { TabQueues } from './tab-queues.ts';

/** The browser that started this host. */
export class Browser {
  readonly tabs: Caller<typeof tabCalls>;
  readonly pixels: Caller<typeof captureCalls>;
  readonly pages: Caller<typeof actCalls>;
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
    this.state = greeting.state;
  }
}
