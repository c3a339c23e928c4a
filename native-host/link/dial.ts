import { type Caller, caller } from '../../protocol/rpc/contract.ts';
import { debug, ignoring, logTo } from '../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import type { Routes } from '../../protocol/rpc/peer.ts';
import { withDeadline } from '../../protocol/rpc/waiting.ts';
import { isDebugSet } from '../home/log.ts';
import { clientCalls, type HostStatus, type Introduction } from './client-calls.ts';
import type { Listing } from './listing.ts';
import { connectTo, socketPeer } from './socket.ts';

/** What the host may answer: V8's longest string. */
const MAX_REPLY_BYTES = 2 ** 29 - 24;

const HELLO_MS = 3000;

/** An open line to one host. */
export interface Connection {
  status: HostStatus;
  calls: Caller<typeof clientCalls>;
  closed: AbortSignal;
  close: () => void;
}

/** `routes` are the calls that the host may make in return. */
export async function dial(
  { address, token }: Listing,
  introduction: Introduction = {},
  routes?: Routes,
): Promise<Connection> {
  const socket = await connectTo(address);
  const lost = (): TabshotError =>
    new TabshotError('NO_BROWSER', 'The connection to the browser was lost during the call. Try again.');
  const peer = socketPeer(socket, { maxBytes: MAX_REPLY_BYTES, routes, lost });
  const close = (): void => {
    peer.close(lost());
    socket.destroy();
  };
  const calls = caller(clientCalls, peer);
  const late = (): TabshotError => new TabshotError('TIMEOUT', 'The host did not answer. Run `tabshot doctor`.');
  try {
    const status = await withDeadline({ ms: HELLO_MS, late }, (signal) =>
      calls.hello({ token, ...introduction }, { signal }),
    );
    if (isDebugSet) {
      logTo((line) => console.error(`tabshot: ${line}`));
      calls.followDebugLog({}, { onNote: debug }).catch(ignoring("the host's lines have ended"));
    }
    return { status, calls, closed: peer.closed, close };
  } catch (error) {
    socket.destroy();
    throw error;
  }
}
