import type { Line } from '../../protocol/model/snapshot.ts';
import type { Target } from '../../protocol/model/target.ts';

export interface Found {
  refs: string[];
  /** Those of the refs that are of frames. */
  frames: string[];
  exact: boolean;
}

export interface ReadCalls {
  /** The visible elements that match, `nth` aside. `exact` says that the text is all that they have. */
  find: (target: Target) => Found;
  outline: (part: { ref?: string; maxChars: number }) => Line[];
  /** Only for keeping them out of the console's entries. They never leave the extension. */
  sensitiveValues: (_: null) => string[];
  /** An element as a message names it. */
  mention: (ref: string) => string;
}
