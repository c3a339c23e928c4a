import type { Readable, Writable } from 'node:stream';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { MAX_NATIVE_FRAME_BYTES } from '../../protocol/rpc/limits.ts';
import { Peer, type Routes } from '../../protocol/rpc/peer.ts';
import { pieceJoiner, toPieces } from '../../protocol/rpc/pieces.ts';
import { Repeats } from '../../protocol/rpc/repeats.ts';
import { log } from '../home/log.ts';
import { frameReader, toFrame } from './framing.ts';

/** The host's end of the native messaging port. */
export function nativePeer(input: Readable, output: Writable, routes: Routes): Peer {
  const peer = new Peer(
    (envelope) => {
      for (const piece of toPieces(envelope)) output.write(toFrame(piece));
    },
    routes,
    new Repeats(),
  );
  const join = pieceJoiner();
  const read = frameReader({
    maxBytes: MAX_NATIVE_FRAME_BYTES,
    onMessage(piece) {
      const envelope = join(piece);
      if (envelope) peer.receive(envelope);
    },
    onFault: () => log('refused a malformed or oversized message on the native port'),
  });
  const close = (): void =>
    peer.close(new TabshotError('NO_BROWSER', 'The browser closed, or its extension stopped. Try again.'));
  input.on('data', read).on('end', close).on('error', close);
  output.on('error', close);
  return peer;
}
