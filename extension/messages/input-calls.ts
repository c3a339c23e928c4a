import type { Control } from '../../protocol/calls/act.ts';
import type { Point } from '../../protocol/model/geometry.ts';
import type { Keystroke } from '../../protocol/model/keys.ts';

export interface Posting {
  action: string;
  enctype: string;
  fields: [string, string][];
}

/** A tab to open. With `post`, `url` is the form's own page, from which the new tab sends it. */
export interface Opening {
  url: string;
  post?: Posting;
}

/** Where Tab went: to an element here, into the frame with this ref, or past the document's end. */
export type TabStep = 'moved' | 'left' | { frame: string };

export interface Click {
  point: Point;
  button: 'left' | 'right';
  count: number;
}

/** What came of input, as far as the document can tell at once. */
export interface Effect {
  openings?: Opening[];
  value?: string;
  tabStep?: TabStep;
}

export interface InputCalls {
  control: (ref: string) => Control;
  /** Keys are sent even when the focus is on something disabled, so that Tab can leave it. */
  focusedControl: (ref: string) => Control;
  /** The field that a fill of `ref` goes to, and what must be in reach: its label, if it hides behind one. */
  fieldFor: (fill: { ref: string; text: string }) => { field: string; face: string };
  focused: (_: null) => { ref: string; isFrame: boolean };
  elementAt: (point: Point) => { ref: string; inFrame?: Point };
  freeSpotOn: (ref: string) => Point;
  outOfFrame: (inFrame: { owner: string; point: Point }) => Point;
  scrollToMiddle: (ref: string) => void;
  /** Scrolls the page if a position is given, and tells where it stands. */
  scrollPage: (to: Point | null) => Point;
  moveFocus: (ref: string | null) => void;
  tabFrom: (from: { ref: string | null; back: boolean }) => TabStep;
  click: (click: Click & { ref: string }) => Effect;
  fill: (fill: { ref: string; text: string }) => Effect;
  press: (stroke: Keystroke) => Effect;
  post: (form: Posting) => void;
}
