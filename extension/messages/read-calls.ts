import type { Target } from '../../protocol/model/target.ts';

export interface Line {
  depth: number;
  text: string;
  /** The ref of a frame, whose own lines belong below this one. */
  frame?: string;
}

export interface ReadCalls {
  /** The visible elements that match, `nth` aside. `exact` says that the text is all that they have. */
  find: (target: Target) => { refs: string[]; exact: boolean };
  outline: (part: { ref?: string; maxChars: number }) => Line[];
  /** An element as a message names it. */
  mention: (ref: string) => string;
}
