import { once } from 'node:events';
import { mkdtemp, rm, symlink } from 'node:fs/promises';
import { createConnection, type Server, type Socket } from 'node:net';
import { basename, dirname, join } from 'node:path';
import { envelopeSchema } from '../../protocol/rpc/contract.ts';
import type { TabshotError } from '../../protocol/rpc/errors.ts';
import { Peer, type Routes } from '../../protocol/rpc/peer.ts';
import { errnoOf } from '../home/files.ts';
import { frameReader, toFrame } from './framing.ts';

/** macOS's limit; Linux allows 107. Node 20 cuts a longer path without a word. */
const MAX_SOCKET_PATH_BYTES = 103;

/** A socket whose path is too long is reached through a short-lived link to its folder. */
async function withShortPath<T>(address: string, use: (path: string) => Promise<T>): Promise<T> {
  if (process.platform === 'win32' || Buffer.byteLength(address) <= MAX_SOCKET_PATH_BYTES) return use(address);
  // Not os.tmpdir(), which can be long too.
  const dir = await mkdtemp('/tmp/tabshot-');
  try {
    await symlink(dirname(address), join(dir, 'run'));
    return await use(join(dir, 'run', basename(address)));
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}

export async function listenAt(server: Server, address: string): Promise<void> {
  await withShortPath(address, (path) => once(server.listen(path), 'listening'));
}

export function connectTo(address: string): Promise<Socket> {
  return withShortPath(address, async (path) => {
    const socket = createConnection(path);
    await once(socket, 'connect');
    return socket;
  });
}

/** What an error of `connectTo` proves: that the listener has died, or that no socket is there. Any other proves nothing. */
export function absenceFrom(error: unknown): 'dead' | 'missing' | undefined {
  if (!(error instanceof Error && 'syscall' in error && error.syscall === 'connect')) return undefined;
  if (errnoOf(error) === 'ENOENT') return 'missing';
  return errnoOf(error) === 'ECONNREFUSED' ? 'dead' : undefined;
}

interface SocketRules {
  maxBytes: number;
  routes?: Routes;
  /** While this is false, the connection ends instead of saying anything. */
  mayWrite?: () => boolean;
  lost: () => TabshotError;
}

/** One end of the local socket. Anything malformed or over `maxBytes` ends the connection. */
export function socketPeer(socket: Socket, { maxBytes, routes, mayWrite = () => true, lost }: SocketRules): Peer {
  const peer = new Peer((envelope) => (mayWrite() ? socket.write(toFrame(envelope)) : close()), routes);
  const close = (): void => {
    if (!peer.closed.aborted) peer.close(lost());
    socket.destroy();
  };
  const read = frameReader({
    maxBytes,
    onMessage: (message) => peer.receive(envelopeSchema.parse(message)),
    onFault: close,
  });
  socket.on('data', read).on('close', close).on('error', close);
  return peer;
}
