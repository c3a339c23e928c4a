// One port to each of a tab's documents that was needed. It lasts until the document goes or the tab's last session
// ends, and the script in the page then takes its listeners out. Each job opens the documents that it uses over these
// ports. What the job changes in a document is undone when the job closes it, or when the port is lost.
import browser from 'webextension-polyfill';
import { ignoring, timed } from '../../../protocol/rpc/debug-log.ts';
import type { Routes } from '../../../protocol/rpc/peer.ts';
import { withDeadline } from '../../../protocol/rpc/waiting.ts';
import {
  type DocumentAtStart,
  PAGE_ANSWER_MS,
  type PageDocument,
  type PageReports,
  pageChanged,
  unresponsive,
} from '../../messages/page-calls.ts';
import { PAGE_PORT } from '../../messages/port-names.ts';
import { type PortPeer, portPeer } from '../../messages/port-peer.ts';
import type { NavigationEvent } from './navigation.ts';
import type { Tab } from './tab.ts';
import { whyNotInjected } from './unreachable-page.ts';

let lastOpening = 0;

export class Documents {
  /** Every frame that the browser has told of in the tab's page. */
  readonly frameIds = new Set<number>();
  /** To the document that each frame has now. */
  readonly #current = new Map<number, Promise<PortPeer>>();
  /** Also those that may be to a document which is just leaving. */
  readonly #ports = new Set<PortPeer>();

  constructor(private readonly tab: Tab) {}

  hear({ kind, frameId = 0 }: NavigationEvent): void {
    if (kind === 'commit' && frameId === 0) {
      this.#current.clear();
      this.frameIds.clear();
    }
    // The old document can still answer for a moment. Its port is not closed, as it may be to the new one already.
    if (kind === 'commit') this.#current.delete(frameId);
    this.frameIds.add(frameId);
  }

  async inject(frameId: number, file: string, world?: 'MAIN'): Promise<void> {
    const began = Date.now();
    try {
      const target = { tabId: this.tab.id, frameIds: [frameId] };
      const [outcome] = await browser.scripting.executeScript({
        target,
        files: [file],
        injectImmediately: true,
        world,
      });
      if (!outcome) throw new Error('The script did not run.');
    } catch (error) {
      throw await whyNotInjected(this.tab, frameId, error, began);
    }
  }

  isConnected(frameId: number): boolean {
    return this.#current.has(frameId);
  }

  /** From now on the frame's document reports real input, downloads, and what is typed into its sensitive fields. */
  connect(frameId: number): Promise<PortPeer> {
    const known = this.#current.get(frameId);
    if (known) return known;
    const forget = (): void => void (this.#current.get(frameId) === connecting && this.#current.delete(frameId));
    const connecting = this.#newPort(frameId);
    connecting.then(({ peer }) => peer.closed.addEventListener('abort', forget), forget);
    this.#current.set(frameId, connecting);
    return connecting;
  }

  async #newPort(frameId: number): Promise<PortPeer> {
    const { tab } = this;
    await timed(`injected the script into frame ${frameId}`, this.inject(frameId, '/page.js'));
    // A page that was stuck may take the script only when its session has ended.
    if (!tab.isInUse && !tab.driven) throw pageChanged();
    const reports: PageReports = {
      realInput: (at) => tab.hear({ kind: 'real-input', at }),
      downloadLink: ({ url, filename }) => tab.hear({ kind: 'download-link', url, filename }),
      secrets: ({ documentId, values }) => tab.history.noteSecrets(documentId, values),
    };
    // Both ends are built from the same source, so the script's types hold.
    const routes = reports as unknown as Routes;
    const port = portPeer(browser.tabs.connect(tab.id, { name: PAGE_PORT, frameId }), pageChanged, routes);
    this.#ports.add(port);
    port.peer.closed.addEventListener('abort', () => this.#ports.delete(port));
    return port;
  }

  /** A frame's document for one job, once it has answered. `signal` ends each wait for it. */
  async open(frameId: number, signal: AbortSignal, ms: number = PAGE_ANSWER_MS): Promise<PageDocument> {
    const opening = ++lastOpening;
    const ended = new AbortController();
    let port: PortPeer | undefined;
    const send = async (name: string, params: unknown, limit?: AbortSignal): Promise<unknown> => {
      ended.signal.throwIfAborted();
      if (!port) throw pageChanged();
      return timed(
        `asked frame ${frameId} for ${name}`,
        port.peer.call('inJob', { opening, name, params }, { signal: limit }),
      );
    };
    const close = (): void => {
      send('endJob', null).catch(ignoring('the document has gone, or was closed already'));
      ended.abort(pageChanged());
    };
    const begin = async (limit: AbortSignal): Promise<[PortPeer, unknown]> => {
      port = await this.connect(frameId);
      return [port, await send('beginJob', null, limit)];
    };
    try {
      const [{ peer }, atStart] = await withDeadline({ ms, late: unresponsive, signal }, (limit) =>
        // A port that is known may have closed on its way here.
        this.#current.has(frameId) ? begin(limit).catch(() => begin(limit)) : begin(limit),
      );
      const call = (name: string, params: unknown, { ms = PAGE_ANSWER_MS } = {}): Promise<unknown> =>
        withDeadline({ ms, late: unresponsive, signal }, (limit) => send(name, params, limit));
      const closed = AbortSignal.any([peer.closed, ended.signal]);
      return { frameId, atStart: atStart as DocumentAtStart, closed, call: call as PageDocument['call'], close };
    } catch (error) {
      close();
      throw error;
    }
  }

  disconnect(): void {
    this.#current.clear();
    for (const port of this.#ports) port.disconnect();
  }
}
