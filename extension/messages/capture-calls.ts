import type { Point, Rect, Size } from '../../protocol/model/geometry.ts';
import type { PageActivity, ReportOptions } from './settle-calls.ts';

/** What this document contributes to a picture: its own content, a panel's, an element, or a frame that leads on. */
export type SubjectSpec = { kind: 'document' } | { kind: 'panel' | 'element' | 'frame'; ref: string };

/** Where a wanted area goes when it fits the window. */
export type Fit = 'center' | 'end';

export interface PanelSearch {
  /** What may scroll instead of the document, largest first. Whether a frame does, only its own document knows. */
  candidates: { ref: string; isFrame: boolean }[];
  documentScrolls: boolean;
}

export interface PrepareSpec {
  subject: SubjectSpec;
  /** Whether the picture is of a whole page, pinned things included. */
  whole: boolean;
}

export interface Aim {
  /** From the subject's corner; left out for the very start of the content. */
  want?: Rect;
  fit: Fit;
  fromRight: boolean;
  /** Whether this is the tile in which headers appear. */
  first: boolean;
}

/** In CSS pixels of this document's viewport. */
export interface View {
  /** The whole subject. */
  box: Rect;
  /** Where it can show. */
  window: Rect;
  /** The window with the scrollbars of a panel. */
  outline: Rect;
  /** With scrollbars. */
  viewport: Size;
  /** Without them. */
  client: Size;
  /** How far the document reaches below the viewport and the window. */
  beyond: number;
  /** How much a frame's content is enlarged. */
  zoom: number;
  fromRight: boolean;
  /** Whether a canvas, a video or a frame is in the window. */
  drawn: boolean;
  /** Of the document. */
  scroll: Point;
}

export interface Report extends PageActivity {
  view: View;
  /** Boxes that changed since the last aim, and boxes that may be waiting for a better look. */
  changed: Rect[];
  waiting: Rect[];
  /** The pins that show in the first tile. */
  pinned: Rect[];
}

export interface CaptureCalls {
  searchPanels: (_: null) => PanelSearch;
  /** Lets the person point at an element. Gives its ref, or null if they cancel. */
  pickElement: (_: null) => Promise<string | null>;
  prepare: (spec: PrepareSpec) => View;
  aim: (aim: Aim) => View;
  report: (options: ReportOptions & { mark?: boolean }) => Promise<Report>;
  nudge: (_: null) => void;
  giveUp: (_: null) => void;
  showFooters: (_: null) => number | null;
  restore: (_: null) => void;
}
