import type { Point } from '../../../../../protocol/model/geometry.ts';
import type { Listen, Send } from '../protocol.ts';

/** What input needs of the debugger on a tab. */
export interface Commands {
  send: Send;
  on: Listen;
  /** Told where the button is being held down, and then that it is up. */
  notePress?: (at: Point | undefined) => void;
}
