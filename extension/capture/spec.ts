import type { CaptureRequest } from '../../protocol/capture-calls.ts';
import type { GrabSpec } from '../grab/grabber.ts';

/** For a grab that the host will encode again. */
const INTERMEDIATE_QUALITY = 95;

/** A viewport goes out as the browser encodes it, unless the host has to shrink it. */
export function viewportSpec({ format, quality }: CaptureRequest, shrink: number, dpr: number): GrabSpec {
  const final = shrink === 1 || import.meta.env.FIREFOX;
  return { format, quality: final ? quality : Math.max(quality, INTERMEDIATE_QUALITY), density: shrink, dpr };
}

/** Tiles that will be shrunk a lot need not be grabbed in full. Halves and quarters keep their edges on whole pixels. */
export function tileSpec({ format, quality }: CaptureRequest, shrink: number, dpr: number): GrabSpec {
  const density = shrink > 1 / 3 ? 1 : shrink > 1 / 4 ? 1 / 2 : 1 / 4;
  return { format, quality: Math.max(quality, shrink > 1 / 3 ? INTERMEDIATE_QUALITY : 85), density, dpr };
}
