import type { CaptureRequest } from '../../../protocol/calls/capture.ts';
import { driver } from '../current-driver.ts';
import type { ImageSpec } from '../driver/driver.ts';

/** For a grab that the host will encode again. */
const INTERMEDIATE_QUALITY = 95;

/** A viewport goes out as the browser encodes it, unless the host has to shrink it. */
export function viewportSpec({ format, quality }: CaptureRequest, shrink: number): ImageSpec {
  const final = shrink === 1 || driver.drawsOnRequest;
  return { format, quality: final ? quality : Math.max(quality, INTERMEDIATE_QUALITY), density: shrink };
}

/** Tiles that will be shrunk a lot need not be grabbed in full. */
export function tileSpec({ format, quality }: CaptureRequest, shrink: number): ImageSpec {
  const density = shrink > 1 / 3 ? 1 : 1 / Math.min(8, Math.floor(0.9 / shrink));
  return { format, quality: Math.max(quality, INTERMEDIATE_QUALITY), density };
}
