import type { Control } from '../../protocol/calls/act.ts';
import type { Point } from '../../protocol/model/geometry.ts';
import type { Keystroke } from '../../protocol/model/keys.ts';
import type { Aim } from './input-calls.ts';

export interface FillOrder {
  aim: Aim;
  text: string;
  /** With 'script in a key', the document edits a text box between the halves of a real key that types nothing. */
  by: 'real input' | 'script in a key' | 'script';
  /** False in a blackout, where comparing a field with a text would confirm a guess at a secret. */
  mayRead: boolean;
}

/** What a fill needs the background to do before it can go on. */
export type FillNeed =
  | { need: 'text'; text: string }
  | { need: 'key'; ref: string; stroke: Keystroke }
  | { need: 'blank key'; type: 'down' | 'up' }
  | { need: 'click'; ref: string }
  /** The click with which a person enters a field. It edits nothing. */
  | { need: 'press'; ref: string }
  | { need: 'time'; ms: number };

/** Whether the page has booked a timer or an animation frame, in which it may yet change a field. */
export interface Booked {
  timer: boolean;
  frame: boolean;
}

/** Nothing is typed into the other kind, such as a checkbox or a select. */
export type FieldKind = 'text box' | 'editor' | 'other';

export interface FieldToFill {
  kind: FieldKind;
  control: Control;
  /** For a checkbox or switch: the state that the text asks for. */
  checked?: boolean;
  /** The ref of the element that shows the field, and where that is uncovered now, if it is. */
  shown: string;
  spot?: Point;
}

export interface FillResult {
  control: Control;
  /** What the field holds. Absent for a sensitive one. */
  value?: string;
  /** Says what the field holds in place of the text. */
  fault?: string;
  /** Absent for a field that cannot be read again without events, such as a code editor. */
  booked?: Booked;
}

/** A field that was filled earlier in the call. */
export type FieldNow = 'kept' | 'gone' | { fault: string };

export interface FormCalls {
  fieldToFill: (fill: { aim: Aim; text: string }) => FieldToFill;
  spotToFill: (aim: Aim) => Point;
  /** Until the fill ends, or with false, real typing in this document reaches only the field that is being filled. */
  guardTyping: (on: boolean) => void;
  /** Both fail only before anything has reached the field. */
  beginFill: (order: FillOrder) => Promise<FillNeed | FillResult>;
  resumeFill: (_: null) => Promise<FillNeed | FillResult>;
  afterBooked: (booked: Booked) => Promise<void>;
  readFields: (fills: { aim: Aim; text: string }[]) => FieldNow[];
}
