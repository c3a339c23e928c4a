import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { frameReader, toFrame } from '../../native-host/link/framing.ts';
import { nativePeer } from '../../native-host/link/native-port.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { MAX_NATIVE_FRAME_BYTES, MAX_OPEN_CALLS } from '../../protocol/rpc/limits.ts';
import { Peer } from '../../protocol/rpc/peer.ts';
import { PIECE_CHARS, pieceJoiner, toPieces } from '../../protocol/rpc/pieces.ts';

vi.stubEnv('TABSHOT_HOME', '/dev/null/no-log');
fc.configureGlobal({ seed: 20_261_231, numRuns: 300 });

const json = fc.jsonValue({ stringUnit: 'binary' }).map((value) => JSON.parse(JSON.stringify(value)));
const cuts = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });

function read(bytes, sizes, maxBytes = 1e6) {
  const [messages, faults] = [[], []];
  const take = frameReader({
    maxBytes,
    onMessage: (message) => messages.push(message),
    onFault: (fault) => faults.push(fault),
  });
  for (let at = 0, i = 0; at < bytes.length; at += sizes[i++ % sizes.length])
    take(bytes.subarray(at, at + sizes[i % sizes.length]));
  return { messages, faults };
}

function rawFrame(body) {
  const header = Buffer.alloc(4);
  header.writeUInt32LE(body.length);
  return Buffer.concat([header, body]);
}

describe('frames', () => {
  test('arrive whole and in order however the stream is cut', () => {
    fc.assert(
      fc.property(fc.array(json), cuts, (messages, sizes) => {
        expect(read(Buffer.concat(messages.map(toFrame)), sizes)).toEqual({ messages, faults: [] });
      }),
    );
  });

  test('any bytes give the same outcome however they are cut, and never a throw', () => {
    const bytes = fc.array(fc.oneof(fc.nat(255), fc.constant(0), fc.nat(9)), { maxLength: 200 }).map(Buffer.from);
    fc.assert(
      fc.property(bytes, cuts, (stream, sizes) => {
        expect(read(stream, sizes, 50)).toEqual(read(stream, [1e6], 50));
      }),
      { numRuns: 3000 },
    );
  });

  test('an oversized one is refused by its header, and the next is read', () => {
    const big = toFrame('x'.repeat(500));
    expect(read(big.subarray(0, 4), [4], 100).faults).toEqual([expect.any(RangeError)]);
    expect(read(Buffer.concat([big, toFrame('next')]), [7], 100).messages).toEqual(['next']);
  });
});

describe('pieces', () => {
  test('join to the envelope that was cut, and none splits a character', () => {
    fc.assert(
      fc.property(json, fc.integer({ min: 1, max: 50 }), (result, size) => {
        const envelope = { type: 'result', id: 1, result };
        const pieces = toPieces(envelope, size);
        expect(pieces.every(({ text }) => text.isWellFormed())).toBe(true);
        expect(pieces.map(pieceJoiner())).toEqual([...pieces.slice(1).map(() => undefined), envelope]);
      }),
    );
  });

  test.each(['a', '"', '€', '😀', '\0'])('of %j each fit a native message', (character) => {
    for (const piece of toPieces({ type: 'result', id: 1, result: character.repeat(PIECE_CHARS * 2) })) {
      expect(toFrame(piece).length).toBeLessThan(MAX_NATIVE_FRAME_BYTES);
    }
  });

  test('an endless message is refused once, and the next is read', () => {
    const join = pieceJoiner(100);
    const [first, second, ...rest] = toPieces({ type: 'result', id: 1, result: 'x'.repeat(400) }, 60);
    join(first);
    expect(() => join(second)).toThrow(RangeError);
    expect(rest.map(join).filter(Boolean)).toEqual([]);
    expect(join(toPieces({ type: 'cancel', id: 2 })[0])).toEqual({ type: 'cancel', id: 2 });
  });
});

test('the native port answers after any garbage', async () => {
  const envelope = fc.record({
    type: fc.constantFrom('call', 'result', 'error', 'note', 'cancel'),
    id: fc.nat(5),
    name: json,
    error: json,
  });
  const garbage = fc.oneof(
    fc.uint8Array().map((bytes) => rawFrame(Buffer.from(bytes))),
    json.map(toFrame),
    fc.oneof(fc.string(), envelope.map(JSON.stringify)).map((text) => toFrame({ text, more: false })),
    fc.constant(rawFrame(Buffer.alloc(MAX_NATIVE_FRAME_BYTES + 1))),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(garbage), async (frames) => {
      const [toHost, toBrowser] = [new PassThrough(), new PassThrough()];
      nativePeer(toHost, toBrowser, { double: (number) => number * 2 });
      const extension = nativePeer(toBrowser, toHost, {});
      for (const frame of frames) toHost.write(frame);
      await new Promise(setImmediate);
      expect(await extension.call('double', 21)).toBe(42);
    }),
  );
});

describe('a peer', () => {
  function pair(routes) {
    const server = new Peer((envelope) => queueMicrotask(() => client.receive(envelope)), routes);
    const client = new Peer((envelope) => queueMicrotask(() => server.receive(envelope)));
    return client;
  }
  const hang = (_params, { signal }) => new Promise((resolve) => signal.addEventListener('abort', resolve));

  test('carries a cancellation to the work', async () => {
    let stopped = false;
    const cancel = new AbortController();
    const call = pair({ work: (...args) => hang(...args).then(() => (stopped = true)) }).call('work', null, {
      signal: cancel.signal,
    });
    cancel.abort(new Error('enough'));
    await expect(call).rejects.toThrow('enough');
    await expect.poll(() => stopped).toBe(true);
  });

  test('refuses calls past its limit, and fails the rest when it closes', async () => {
    const client = pair({ hang });
    const open = Array.from({ length: MAX_OPEN_CALLS }, () => client.call('hang').catch(({ code }) => code));
    await expect(client.call('hang')).rejects.toMatchObject({ code: 'BUSY' });
    client.close(new TabshotError('NO_BROWSER', 'gone'));
    expect(new Set(await Promise.all(open))).toEqual(new Set(['NO_BROWSER']));
  });
});
