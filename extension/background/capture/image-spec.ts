import type { CaptureRequest } from '../../../protocol/calls/capture.ts';
import type { GrabSpec } from '../driver/driver.ts';

/** For a grab that the host will encode again. */
const INTERMEDIATE_QUALITY = 95;

/** A viewport goes out as the browser encodes it, unless the host has to shrink it. */
export function viewportSpec({ format, quality }: CaptureRequest, shrink: number, dpr: number): GrabSpec {
  const final = shrink === 1 || import.meta.env.FIREFOX;
  return { format, quality: final ? quality : Math.max(quality, INTERMEDIATE_QUALITY), density: shrink, dpr };
}

/** Tiles that will be shrunk a lot need not be grabbed in full. */
export function tileSpec({ format, quality }: CaptureRequest, shrink: number, dpr: number): GrabSpec {
  const density = shrink > 1 / 3 ? 1 : 1 / Math.min(8, Math.floor(0.9 / shrink));
  return { format, quality: Math.max(quality, INTERMEDIATE_QUALITY), density, dpr };
}
