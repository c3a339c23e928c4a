import type { CaptureRequest } from '../../../protocol/calls/capture.ts';
import type { ImageSpec } from '../tab/driver.ts';
import { INTERMEDIATE_QUALITY } from '../tab/driver.ts';

/** Tiles that will be shrunk a lot need not be grabbed in full. */
export function tileSpec({ format, quality }: CaptureRequest, shrink: number): ImageSpec {
  const density = shrink > 1 / 3 ? 1 : 1 / Math.min(8, Math.floor(0.9 / shrink));
  return { format, quality: Math.max(quality, INTERMEDIATE_QUALITY), density };
}
