// What a document watches from just before an action until the page is at rest.
import type { GestureReport } from './guard-calls.ts';

export interface ActionOrder {
  /** The length of the wait that is to follow, for which the timer hooks are in place. Typing has none. */
  limitMs?: number;
  /** For the document that gets the events. */
  gestures?: { blackout: boolean };
}

export interface ActivityAtStart {
  hasFrames: boolean;
  hidden: boolean;
}

export interface ActionCalls {
  /** With `needsGestureHooks`, the document must get main-world/gesture-hooks.ts before the events. */
  beginAction: (order: ActionOrder) => { activity?: ActivityAtStart; needsGestureHooks: boolean };
  /** `rested` says that the wait has been a look's too. */
  endAction: (rested: boolean) => GestureReport;
}
