// Native messaging's framing, used on the socket too: a 4-byte length, then that many bytes of JSON. The length is in
// the machine's byte order, which is little-endian wherever Chrome and Firefox run.

const HEADER_BYTES = 4;

export function toFrame(message: unknown): Buffer {
  const json = JSON.stringify(message);
  const frame = Buffer.allocUnsafe(HEADER_BYTES + Buffer.byteLength(json));
  frame.writeUInt32LE(frame.length - HEADER_BYTES);
  frame.write(json, HEADER_BYTES);
  return frame;
}

interface FrameHandlers {
  maxBytes: number;
  onMessage: (message: unknown) => void;
  /** Gets a frame that is too large, is not JSON or made `onMessage` throw. Reading goes on with the next frame. */
  onFault: (error: unknown) => void;
}

/** Gives a function that takes a stream's chunks. An oversized frame is refused by its header and never held. */
export function frameReader({ maxBytes, onMessage, onFault }: FrameHandlers): (chunk: Buffer) => void {
  let state: 'header' | 'body' | 'skip' = 'header';
  let missing = HEADER_BYTES;
  let held: Buffer[] = [];

  const advance = (): void => {
    const bytes = Buffer.concat(held);
    const finished = state;
    held = [];
    missing = finished === 'header' ? bytes.readUInt32LE() : HEADER_BYTES;
    state = finished !== 'header' ? 'header' : missing > maxBytes ? 'skip' : 'body';
    if (state === 'skip') throw new RangeError(`A message of ${missing} bytes is over the limit of ${maxBytes}.`);
    if (finished === 'body') onMessage(JSON.parse(bytes.toString()));
  };

  return (chunk) => {
    for (let offset = 0; offset < chunk.length || missing === 0; ) {
      const taken = chunk.subarray(offset, offset + missing);
      if (state !== 'skip') held.push(taken);
      offset += taken.length;
      missing -= taken.length;
      try {
        if (missing === 0) advance();
      } catch (error) {
        onFault(error);
      }
    }
  };
}
