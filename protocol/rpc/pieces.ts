import * as z from 'zod';
import { envelopeSchema } from './contract.ts';
import { MAX_MESSAGE_CHARS } from './limits.ts';
import type { Envelope } from './peer.ts';

/** A character takes at most three bytes as JSON in UTF-8, so a piece stays under the 1 MiB of a native message. */
export const PIECE_CHARS = 300_000;

const pieceSchema = z.object({ text: z.string(), more: z.boolean() });

/** What crosses the native port: a slice of an envelope's JSON. The pieces of one envelope are never interleaved. */
export type Piece = z.infer<typeof pieceSchema>;

export function toPieces(envelope: Envelope, size: number = PIECE_CHARS): Piece[] {
  const json = JSON.stringify(envelope);
  const pieces: Piece[] = [];
  for (let start = 0; start < json.length; ) {
    let end = start + size;
    // Chrome turns half a surrogate pair into U+FFFD.
    if ((json.codePointAt(end - 1) ?? 0) > 0xffff) end++;
    pieces.push({ text: json.slice(start, end), more: end < json.length });
    start = end;
  }
  return pieces;
}

/** Gives a function that takes pieces in order and returns an envelope with its last. It throws on anything else. */
export function pieceJoiner(maxChars: number = MAX_MESSAGE_CHARS): (piece: unknown) => Envelope | undefined {
  let held = '';
  let discarding = false;
  return (piece) => {
    const before = held;
    held = '';
    const { text, more } = pieceSchema.parse(piece);
    if (discarding) {
      discarding = more;
      return undefined;
    }
    if (before.length + text.length > maxChars) {
      discarding = more;
      throw new RangeError(`A message is longer than ${maxChars} characters.`);
    }
    if (!more) return envelopeSchema.parse(JSON.parse(before + text));
    held = before + text;
    return undefined;
  };
}
