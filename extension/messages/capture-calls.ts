import type { Colour } from '../../protocol/calls/capture.ts';
import type { Point, Rect, Size } from '../../protocol/model/geometry.ts';
import type { PageActivity, ReportOptions } from './settle-calls.ts';

/** What this document contributes to one pane of a picture. */
export type SubjectSpec =
  | { kind: 'document' }
  /** A frame that leads on to the subject. */
  | { kind: 'frame'; ref: string }
  /** The content of a scroll box. Without `sideways` it is no wider than the box. */
  | { kind: 'panel'; ref: string; sideways: boolean }
  /** An element's box, with `whole` also what overflows it, and `padding` CSS pixels around that. */
  | { kind: 'element'; ref: string; whole: boolean; padding: number };

/** Where a wanted area goes when it fits the window. */
export type Fit = 'center' | 'end';

/** Where a pane lies in the one around it, from that one's corner. */
export interface PanePlace {
  /** Where its content shows. */
  hole: Rect;
  /** The hole with the pane's scrollbars. */
  outline: Rect;
  /** The parts of what floats over the pane that lie on its scrollbars. With `atEnd` they go to the pane's end. */
  overScrollbars: { box: Rect; atEnd: boolean }[];
  /** Where the pane around it is cut open to make room, which is clear of text. */
  seam: Point;
  /** The room that a pane which lies on top keeps below itself. */
  margin: number;
  /**
   * `flow` pushes what is below and beside it away. `over` lies on top, as a dialog or a fixed sidebar does, and needs
   * room only past its seam. `bottom` lies on top and keeps its distance from the bottom, as a toast does.
   */
  layer: 'flow' | 'over' | 'bottom';
}

/** A scroll box that the picture shows only as it is on screen. */
export interface LeftOut {
  kind: 'box' | 'widget' | 'frame';
  ref: string;
  tag: string;
  /** From the subject's corner. */
  box: Rect;
}

export interface PaneSearch {
  panes: (PanePlace & { subject: SubjectSpec })[];
  leftOut: LeftOut[];
  /** Whether the subject is an element's box, and content sticks out of that. */
  overflows: boolean;
  /** Whether a dialog is all that the user can scroll, so that the picture ends with it. */
  endsWithDialog: boolean;
  /** The flat colour behind the subject's content, if it has one. */
  background?: Colour;
}

export interface PrepareSpec {
  subject: SubjectSpec;
  /** Whether what is pinned to the bottom of the window goes at the end of this subject. */
  footers: boolean;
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
  /** Where it can show, clear of the shadows and bars over a panel's edges. */
  window: Rect;
  /** With scrollbars. */
  viewport: Size;
  /** Without them. */
  client: Size;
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
  /** Whether the page has changed anything since the last tile, in view or not. */
  reacted: boolean;
  /** Boxes that changed since the last aim, and boxes that may be waiting for a better look. */
  changed: Rect[];
  waiting: Rect[];
  /** The pins that show in the first tile. */
  pinned: Rect[];
}

/** What came of making a stop fit the tile above it. */
export interface Held {
  /** Whether anything was put back as that tile has it. */
  held: boolean;
  /** Whether something across the seam still looks different. */
  mismatched: boolean;
  /** Whether a section that the page keeps on screen shows something else by now. */
  pinnedSection: boolean;
}

/** Where an open menu or tooltip was in the viewport, and where it belongs from the corner of its button's pane. */
export interface PopupPlace {
  from: Rect;
  subject: SubjectSpec;
  to: Rect;
}

export interface CaptureCalls {
  hiddenContent: (_: null) => 'none' | 'little' | 'much';
  /** Lets the person point at an element. Gives its ref, or null if they cancel. */
  pickElement: (_: null) => Promise<string | null>;
  /** The same for an agent. The picker stays until the job ends or the person does, and is asked for each next element. */
  pointAtElement: (_: null) => Promise<string | null>;
  /** The person's note on that element, or null if they drop it. */
  askForNote: (_: null) => Promise<string | null>;
  /** Notes the popups that are open, ahead of `prepare`. If there are any, it gives the viewport's size. */
  findPopups: (_: null) => Size | null;
  placePopups: (_: null) => { places: PopupPlace[]; closed: boolean };
  /** Makes the document ready for a capture, or turns one that is ready to another subject. */
  prepare: (spec: PrepareSpec) => View;
  findPanes: (_: null) => PaneSearch;
  aim: (aim: Aim) => View;
  report: (options: ReportOptions & { mark?: boolean }) => Promise<Report>;
  hold: (_: null) => Held;
  nudge: (_: null) => void;
  giveUp: (_: null) => void;
  showFooters: (_: null) => number | null;
  restore: (_: null) => Promise<void>;
}
