import { randomBytes, timingSafeEqual } from 'node:crypto';
import { chmod, rm } from 'node:fs/promises';
import { createServer, type Socket } from 'node:net';
import { Mutex } from 'async-mutex';
import type { BrowserInfo } from '../../protocol/calls/host.ts';
import type { Emulation } from '../../protocol/model/emulation.ts';
import type { ReadFilePiece } from '../../protocol/model/upload.ts';
import { caller, type Handlers, routes } from '../../protocol/rpc/contract.ts';
import { ignoring } from '../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import type { Peer, Serving } from '../../protocol/rpc/peer.ts';
import { withDeadline } from '../../protocol/rpc/waiting.ts';
import { makePrivateDir } from '../home/files.ts';
import type { Call } from '../tools/tool.ts';
import {
  type CallNote,
  clientCalls,
  type HostStatus,
  type Keeper,
  keeperCalls,
  MAX_REQUEST_BYTES,
  type SessionClaim,
  sessionCalls,
  type WireReply,
} from './client-calls.ts';
import { removeListing, socketPath, sweepListings, writeListing } from './listing.ts';
import { connectTo, listenAt, socketPeer } from './socket.ts';

const MAX_CLIENTS = 256;
const HELLO_MS = 5000;
const KEEPER_MS = 15_000;

/** The calls to a private browser's keeper, each with a deadline. */
function keeperOn(peer: Peer): Keeper {
  const late = (): TabshotError => new TabshotError('TIMEOUT', 'The private browser did not answer. Try again.');
  return caller(keeperCalls, {
    call: (name, params, options) =>
      withDeadline({ ms: KEEPER_MS, late, signal: options?.signal }, (signal) => peer.call(name, params, { signal })),
  });
}

/** The host's side of one client. */
export interface Admitted extends Omit<Handlers<typeof clientCalls>, 'hello' | 'tool'> {
  status: HostStatus;
  tool: (call: Call, serving: Serving<CallNote>) => Promise<WireReply>;
}

/** A client that has brought the token. */
export interface Client {
  claim?: SessionClaim;
  newTabs?: Emulation;
  /** Present when this is no client, but the keeper of a private browser. */
  keeper?: Keeper;
  tellEnded: () => void;
  closed: AbortSignal;
}

export type Admit = (client: Client) => Promise<Admitted>;

export interface Listener {
  /** Lists the host, or notes that its browser was focused. */
  publish: (focusedAt: number) => Promise<void>;
  /** Takes no more clients and removes the listing. Those connected stay. */
  close: () => Promise<void>;
}

function serveClient(socket: Socket, token: string, admit: Admit): void {
  let admitted: Promise<Admitted> | undefined;
  const stranger = setTimeout(() => socket.destroy(), HELLO_MS);
  const refuse = (): never => {
    socket.destroy();
    throw new TabshotError('INVALID_INPUT', 'A connection starts with one hello that has the token.');
  };
  const table = routes(clientCalls, {
    async hello({ token: given, session, newTabs, isKeeper }) {
      const [ours, theirs] = [Buffer.from(token), Buffer.from(given)];
      if (admitted || ours.length !== theirs.length || !timingSafeEqual(ours, theirs)) refuse();
      clearTimeout(stranger);
      const keeper = isKeeper ? keeperOn(peer) : undefined;
      const tellEnded = (): void =>
        void caller(sessionCalls, peer).endedByUser({}).catch(ignoring('the client has gone'));
      admitted = admit({ claim: session, newTabs, keeper, tellEnded, closed: peer.closed });
      return (await admitted).status;
    },
    async tool(call, serving) {
      const readFilePiece: ReadFilePiece = (piece) =>
        caller(sessionCalls, peer).readFilePiece(piece, { signal: serving.signal });
      return (await (admitted ?? refuse())).tool({ ...call, readFilePiece }, serving);
    },
    followDebugLog: async (nothing, serving) => (await (admitted ?? refuse())).followDebugLog(nothing, serving),
    restoreSignIn: async (named, serving) => (await (admitted ?? refuse())).restoreSignIn(named, serving),
    sealSignIns: async (nothing, serving) => (await (admitted ?? refuse())).sealSignIns(nothing, serving),
    leave: async (nothing, serving) => (await (admitted ?? refuse())).leave(nothing, serving),
  });
  const peer: Peer = socketPeer(socket, {
    maxBytes: MAX_REQUEST_BYTES,
    routes: table,
    // On Windows anyone can open the pipe, so a stranger gets no byte, not even an error.
    mayWrite: () => admitted !== undefined,
    lost: () => new TabshotError('CANCELLED', 'The client has gone.'),
  });
}

/** Listens for clients on a socket in `dir`, or a named pipe on Windows. */
export async function listen(dir: string, browser: BrowserInfo, admit: Admit): Promise<Listener> {
  const { pid } = process;
  const token = randomBytes(32).toString('hex');
  const onWindows = process.platform === 'win32';
  const address = onWindows ? `\\\\.\\pipe\\tabshot-${randomBytes(16).toString('hex')}` : socketPath(dir, pid);
  const server = createServer((socket) => serveClient(socket, token, admit));
  server.maxConnections = MAX_CLIENTS;

  await makePrivateDir(dir);
  await chmod(dir, 0o700);
  // A host in a container can have the same process id. The extension then starts this one again, under another.
  const rival = await connectTo(address).catch(ignoring('no host listens there'));
  rival?.destroy();
  if (rival) throw new TabshotError('BUSY', `Another host listens at ${address}.`);
  await rm(socketPath(dir, pid), { force: true });
  await listenAt(server, address);

  const listing = new Mutex();
  return {
    publish: (focusedAt) =>
      listing.runExclusive(async () => {
        if (!server.listening) return;
        // On a full disk, the room of a killed host's listing serves for this one.
        await sweepListings(dir);
        await writeListing(dir, { version: 1, pid, address, token, browser, focusedAt });
      }),
    close() {
      server.close();
      return listing.runExclusive(() => removeListing(dir, pid));
    },
  };
}
