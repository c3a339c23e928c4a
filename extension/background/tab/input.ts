// The pointer and the keyboard of a tab. Chrome's debugger makes real events (driver/chrome/input/). In Firefox, and where
// Chrome refuses the debugger, a script in the page makes them up (script-input.ts).
import type { Point } from '../../../protocol/model/geometry.ts';
import type { Keystroke } from '../../../protocol/model/keys.ts';
import { type ErrorCode, hasCode } from '../../../protocol/rpc/errors.ts';
import type { Aim, Click, Effect } from '../../messages/input-calls.ts';
import type { PageDocument } from '../../messages/page-calls.ts';

/** A point in one of the tab's documents. */
export interface Place {
  document: PageDocument;
  point: Point;
  /** Gives a point of that document as one of the tab's screen. */
  onScreen: (point: Point) => Promise<Point>;
}

/** The page looks for the aim's element once more as the events come, and `point` is where it was last. */
export type PointerTarget = Place & { aim: Aim };

/** A button that is down. Whether the page makes a native drag of it shows as the pointer moves. */
export interface Drag {
  /** Of the press. */
  effect: Effect;
  isNative: () => boolean;
  moveTo: (place: Place) => Promise<void>;
  /** Without `drops` the pointer first goes back, as a library that follows it drops wherever it is let go. */
  release: (options: { drops: boolean }) => Promise<void>;
}

export interface ClickManner extends Omit<Click, 'point'> {
  /** Real input only: the modifiers' own keys do not go down, as the focus is in a frame that agents cannot reach. */
  withoutKeys?: boolean;
  /** Real input only: the pointer is not moved to the target first, which would take a frame. */
  isDirect?: boolean;
}

/** `wasNotSent` tells from an error whether the page may have had the input. */
export interface Input {
  /** Whether the page gets trusted events, which count as the user's gesture. */
  readonly trusted: boolean;
  /** How long it may take before its first event that counts. Past that it fails, and has sent nothing. */
  readonly leadMs: number;
  hover: (target: PointerTarget) => Promise<Effect>;
  /** Ends a hover in one document before the next in another. `corner` is that of the document's viewport. */
  leave: (corner: Place) => Promise<void>;
  click: (target: PointerTarget, how: ClickManner) => Promise<Effect>;
  startDrag: (target: PointerTarget) => Promise<Drag>;
  /** Presses a key on the element `ref`, which must have the focus. */
  press: (document: PageDocument, ref: string, stroke: Keystroke) => Promise<Effect>;
  /** Real input only: whether the browser has kept a file chooser shut since that time. */
  hasStoppedChooser?: (since: number) => boolean;
  /** Real input only: replaces the selection in the focused field in one edit. The caller guards it and checks it. */
  insertText?: (text: string) => Promise<void>;
  /** Real input only: half of a key that types nothing, so that it needs no guard. The caller's document makes the edit. */
  blankKey?: (type: 'down' | 'up') => Promise<void>;
}

/** How a document says that it has had nothing. */
const REFUSALS: ErrorCode[] = ['TARGET_NOT_FOUND', 'TARGET_NOT_ACTIONABLE', 'INVALID_INPUT', 'SELECTOR_REFUSED'];

const early = new WeakSet<object>();

/** For the steps before the first event that counts: whatever they fail with, nothing was sent. */
export function beforeSending<T>(steps: Promise<T>): Promise<T> {
  return steps.catch((error) => {
    if (error instanceof Object) early.add(error);
    throw error;
  });
}

export const wasNotSent = (error: unknown): boolean =>
  (error instanceof Object && early.has(error)) || REFUSALS.some((code) => hasCode(error, code));
