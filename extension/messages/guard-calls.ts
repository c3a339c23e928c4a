// What the background asks of a document around real input, and about what needs a user's gesture.
import type { Point } from '../../protocol/model/geometry.ts';
import type { Keystroke } from '../../protocol/model/keys.ts';
import type { Aim, Click, Effect } from './input-calls.ts';

/** What the pointer is about to do on its target. */
export type PointerIntent = { kind: 'hover' | 'drag' } | ({ kind: 'click' } & Omit<Click, 'point'>);

export const REFUSED_GESTURES = ['copy', 'copy-secret', 'paste', 'fullscreen', 'print', 'file-chooser'] as const;
export type RefusedGesture = (typeof REFUSED_GESTURES)[number];

/** What a page has tried in vain since the action began. */
export interface GestureReport {
  /** The addresses of the `window.open` calls that gave no window. */
  popUps: string[];
  refused: RefusedGesture[];
  /** The fields for which the browser did not send a form, as a message names them. */
  invalidFields: string[];
}

export interface GuardCalls {
  /** Starts to check the pointer's real events against the aim. Gives the point to move to. */
  guardPointer: (guard: { aim: Aim; point: Point; intent: PointerIntent }) => Point;
  /** After a move: null when the pointer is on the target, and else the point to move to next. */
  nextPointerMove: (_: null) => Point | null;
  /** Starts to check a real key. False means that the key must come from a script. */
  guardKey: (press: { ref: string; stroke: Keystroke }) => boolean;
  /** Ends either check. It fails only if the input surely has not come, or was held back as it would have missed. */
  endGuard: (_: null) => Effect;
  /** As `spotToClick`, but refuses a sensitive field. */
  spotToDrag: (aim: Aim) => Point;
  /** How far a page that is zoomed by pinching, as on a phone, is panned. */
  visualOffset: (_: null) => Point;
}
