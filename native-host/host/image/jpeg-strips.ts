// A tall JPEG that is encoded strip by strip, so that most of it is done while the browser still takes tiles. Strips
// with the same tables join into one file, with a restart marker between them, and give the very pixels of one encoding.
import type { Size } from '../../../protocol/model/geometry.ts';
import { shrunk } from '../../../protocol/model/sizing.ts';
import type { Picture } from '../../tools/picture.ts';
import { encode, toRaster } from './codec.ts';
import { inlineShrink } from './inline.ts';
import type { Raster } from './raster.ts';

/** The side of the blocks in which a JPEG with halved colour resolution is coded. */
const BLOCK = 16;
/** Whole blocks, and at any width fewer than the 65,536 that may lie between two restart markers. */
const STRIP_ROWS = 32 * BLOCK;

const MARKER = { frame: 0xc0, restart: 0xd0, end: 0xd9, scan: 0xda, restartInterval: 0xdd };

/** Where the segment with this marker begins. Each has its length after its marker. */
function segmentAt(jpeg: Buffer, marker: number): number {
  let at = 2;
  while (jpeg[at + 1] !== marker) at += 2 + jpeg.readUInt16BE(at + 2);
  return at;
}

function joined(strips: Buffer[], { width, height }: Size): Buffer {
  const [first = Buffer.alloc(0)] = strips;
  const scan = segmentAt(first, MARKER.scan);
  const dataAt = scan + 2 + first.readUInt16BE(scan + 2);
  const tables = Buffer.from(first.subarray(0, scan));
  tables.writeUInt16BE(height, segmentAt(first, MARKER.frame) + 5);
  const interval = Buffer.from([0xff, MARKER.restartInterval, 0, 4, 0, 0]);
  interval.writeUInt16BE((Math.ceil(width / BLOCK) * STRIP_ROWS) / BLOCK, 4);
  const data = strips.flatMap((strip, index) => [
    strip.subarray(dataAt, -2),
    Buffer.from([0xff, index === strips.length - 1 ? MARKER.end : MARKER.restart + (index % 8)]),
  ]);
  return Buffer.concat([tables, interval, first.subarray(scan, dataAt), ...data]);
}

/** The picture as far as it is known. */
export interface Draft extends Size {
  /** The same for as long as these rows would be drawn the same. */
  versionOf: (top: number, rows: number) => string;
  draw: (top: number, rows: number) => Promise<Raster>;
}

interface Strip {
  jpeg: Buffer;
  /** Its rows of the copy for a model. */
  small?: Raster;
}

export class JpegStrips {
  readonly #strips: { version: string; made: Promise<Strip> }[] = [];

  constructor(
    private readonly quality: number,
    private readonly wantsCopy: boolean,
  ) {}

  /** Begins to encode the new strips that end by row `end`. One that changes later waits for `finish`, as it may change again. */
  readonly encodeAhead = async (draft: Draft, end: number): Promise<void> => {
    while ((this.#strips.length + 1) * STRIP_ROWS <= Math.min(end, draft.height))
      await this.#begin(draft, this.#strips.length);
  };

  async #begin(draft: Draft, index: number): Promise<void> {
    const top = index * STRIP_ROWS;
    const rows = Math.min(STRIP_ROWS, draft.height - top);
    const version = draft.versionOf(top, rows);
    if (this.#strips[index]?.version === version) return;
    const made = this.#encode(await draft.draw(top, rows), top, draft);
    // `finish` reports the failure, unless the strip is made anew.
    made.catch(() => {});
    this.#strips[index] = { version, made };
  }

  async finish(draft: Draft): Promise<{ picture: Picture; forCopy?: Raster }> {
    const { width, height } = draft;
    const count = Math.ceil(height / STRIP_ROWS);
    for (let index = 0; index < count; index++) await this.#begin(draft, index);
    const strips = await Promise.all(this.#strips.slice(0, count).map(({ made }) => made));
    const bytes = joined(
      strips.map(({ jpeg }) => jpeg),
      draft,
    );
    const smalls = strips.flatMap(({ small }) => small ?? []);
    const data = Buffer.concat(smalls.map((small) => small.data));
    const forCopy = smalls[0] && { ...smalls[0], ...shrunk(draft, inlineShrink(draft)), data };
    return { picture: { bytes, format: 'jpeg', width, height }, forCopy };
  }

  async #encode(band: Raster, top: number, whole: Size): Promise<Strip> {
    const copy = shrunk(whole, inlineShrink(whole));
    const rowInCopy = (row: number): number => Math.round((row * copy.height) / whole.height);
    const size = { width: copy.width, height: rowInCopy(top + band.height) - rowInCopy(top) };
    const isInCopy = this.wantsCopy && inlineShrink(whole) < 1 && size.height > 0;
    const [{ bytes }, small] = await Promise.all([
      encode(band, band, 'jpeg', this.quality),
      isInCopy ? toRaster(band, size, band.channels) : undefined,
    ]);
    return { jpeg: bytes, small };
  }
}
