import type { Control } from '../../protocol/calls/act.ts';
import type { Point } from '../../protocol/model/geometry.ts';
import type { Keystroke, Modifier } from '../../protocol/model/keys.ts';
import type { Target } from '../../protocol/model/target.ts';
import type { Failure } from '../../protocol/rpc/errors.ts';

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
  modifiers?: Modifier[];
  /** How long the button stays down. */
  holdMs?: number;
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
  /** A script's value. */
  json?: string;
  /** For the answer. */
  warnings?: string[];
  /** The action was sent and did not do what was asked. It stays in the trail, and the call fails with this. */
  failure?: Failure;
}

/** `click` and `press` fail only before they have sent anything that counts. */
export interface InputCalls {
  /**
   * What the pointer is to go to. If that is in reach: where, and the address that a click there would follow. A
   * disabled element can be hovered, and often has a tooltip that says why it is.
   */
  pointerTarget: (target: { aim: Aim; mayBeDisabled: boolean }) => {
    control: Control;
    spot?: Point;
    destination?: string;
  };
  /** Keys are sent even when the focus is on something disabled, so that Tab can leave it. */
  focusedControl: (ref: string) => Control;
  spotToClick: (aim: Aim) => Point;
  /** The address of the link or the form that a click at this point, or this key, would follow. */
  destinationOfClick: (point: Point) => string | undefined;
  destinationOfKey: (key: string) => string | undefined;
  fieldValue: (ref: string) => string | undefined;
  focused: (_: null) => { ref: string; isFrame: boolean };
  elementAt: (point: Point) => { ref: string; inFrame?: Point };
  freeSpotOn: (ref: string) => Point;
  outOfFrame: (inFrame: { owner: string; point: Point }) => Point;
  /** With `text`, it is that text of the element which is to show. */
  scrollToMiddle: (goal: { ref: string; text?: string }) => void;
  /** Scrolls the page, or the pane that an element is or lies in, if a position is given. Tells where it stands. */
  scrollPage: (goal: { to?: Point; pane?: string }) => Point;
  mainFrame: (_: null) => string | null;
  moveFocus: (ref: string | null) => void;
  tabFrom: (from: { ref: string | null; back: boolean }) => TabStep;
  hover: (hover: { aim: Aim; point: Point }) => Promise<Effect>;
  /** The pointer has gone to another document. */
  leave: (_: null) => void;
  click: (click: Click & { aim: Aim }) => Effect | Promise<Effect>;
  press: (press: { ref: string; stroke: Keystroke }) => Effect;
  post: (form: Posting) => void;
}

/** What a native drag carries, by type. */
export type Dragged = [type: string, data: string][];

/** How far a native drag has come in a document since `watchDrop`. */
export type DropProgress = 'none' | 'entered' | 'dropped';

export interface DragCalls {
  pressToDrag: (press: { aim: Aim; point: Point }) => Effect;
  /** Gives what is dragged once the drag is a native one. Another document needs that as `dragged`. */
  dragTo: (move: { point: Point; dragged?: Dragged }) => Dragged | undefined;
  releaseDrag: (release: { drops: boolean }) => void;
  middleOf: (ref: string) => Point;
  /** `pointer` is where the drag began, if that was in this document. */
  spotToDrop: (destination: { ref: string; pointer?: Point }) => Point;
  /** Answers once the page's short timers and an animation frame have run. */
  letPageReact: (_: null) => Promise<void>;
  watchDrop: (_: null) => void;
  dropProgress: (_: null) => DropProgress;
}
