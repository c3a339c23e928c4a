import type { Control } from '../../protocol/calls/act.ts';
import type { Point } from '../../protocol/model/geometry.ts';
import type { Keystroke } from '../../protocol/model/keys.ts';
import type { Target } from '../../protocol/model/target.ts';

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

/** What an element stands for: its name, and the texts in it and in each small box around it, innermost first. */
export interface Identity {
  name: string;
  boxes: string[][];
}

/** What an action was asked to hit in one document: a point, or a target with the element that matched it at first. */
export type Aim =
  | { point: Point }
  | {
      ref: string;
      target: Target;
      /** A ref is taken whatever its element shows by now. In a blackout, a refusal would tell of the page's text. */
      trustsRef: boolean;
    };

/** What came of input, as far as the document can tell at once. */
export interface Effect {
  /** What a click or a fill really hit, and where a click did. */
  control?: Control;
  point?: Point;
  /** The target went, or became something else, after the press. The rest of the click was not sent. */
  cutShort?: 'gone' | 'replaced';
  openings?: Opening[];
  /** What the field holds, and before a key what it held. Absent for a sensitive one. */
  value?: string;
  valueBefore?: string;
  tabStep?: TabStep;
}

/** `click`, `fill` and `press` fail only before they have sent anything that counts. */
export interface InputCalls {
  clickedControl: (aim: Aim) => Control;
  /** Keys are sent even when the focus is on something disabled, so that Tab can leave it. */
  focusedControl: (ref: string) => Control;
  /** The field that a fill goes to, and for a checkbox or switch the state that the text asks for. */
  filledControl: (fill: { aim: Aim; text: string }) => { control: Control; checked?: boolean };
  spotToClick: (aim: Aim) => Point;
  spotToFill: (aim: Aim) => Point;
  /** With `aim`, also of a field that the page has drawn anew. */
  fieldValue: (field: { ref: string; aim?: Aim }) => string | undefined;
  focused: (_: null) => { ref: string; isFrame: boolean };
  elementAt: (point: Point) => { ref: string; inFrame?: Point };
  freeSpotOn: (ref: string) => Point;
  outOfFrame: (inFrame: { owner: string; point: Point }) => Point;
  scrollToMiddle: (ref: string) => void;
  /** Scrolls the page if a position is given, and tells where it stands. */
  scrollPage: (to: Point | null) => Point;
  mainFrame: (_: null) => string | null;
  moveFocus: (ref: string | null) => void;
  tabFrom: (from: { ref: string | null; back: boolean }) => TabStep;
  click: (click: Click & { aim: Aim }) => Effect;
  fill: (fill: { aim: Aim; text: string }) => Effect;
  press: (press: { ref: string; stroke: Keystroke }) => Effect;
  post: (form: Posting) => void;
}
