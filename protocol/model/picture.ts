import type { Size } from './geometry.ts';

export const FORMATS = ['jpeg', 'png', 'webp'] as const;
export type Format = (typeof FORMATS)[number];

/** An encoded image. */
export interface Picture extends Size {
  bytes: Buffer;
  format: Format;
}

/** The format that a file name's extension names, if any. */
export function formatNamedBy(filename: string): Format | undefined {
  const extension = /\.(\w+)$/.exec(filename.trim())?.[1]?.toLowerCase();
  return extension === 'jpg' ? 'jpeg' : FORMATS.find((format) => format === extension);
}
