import type { Announcement, DocumentReading } from '../../protocol/calls/changes.ts';
import type { Line, OutlineOrder } from '../../protocol/model/outline.ts';
import type { Target } from '../../protocol/model/target.ts';

export interface Found {
  refs: string[];
  /** Those of the refs that are of frames. */
  frames: string[];
  exact: boolean;
}

export interface ReadCalls {
  /**
   * The visible elements that match, `nth` aside. `exact` says that the text is all that they have. With `followsRef`, a
   * ref whose element has left the page goes to the element that was drawn in its place, if that is sure.
   */
  find: (target: Target & { followsRef?: boolean }) => Found;
  /** False for each element that is inert, or behind a modal dialog. */
  withinReach: (refs: string[]) => boolean[];
  outline: (order: OutlineOrder & { ref?: string }) => {
    lines: Line[];
    documentId: string;
    announcements: Announcement[];
  };
  /** It takes the ids of the documents that the caller has read before. */
  readChanges: (knownDocuments: string[]) => DocumentReading;
  /** Only for keeping them out of the console's entries. They never leave the extension. */
  sensitiveValues: (_: null) => string[];
  /** An element as a message names it. */
  mention: (ref: string) => string;
}
