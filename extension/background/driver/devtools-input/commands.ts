import type { Point } from '../../../../protocol/model/geometry.ts';

/** What input needs of the debugger on a tab. */
export interface Commands {
  send: (method: string, params?: Record<string, unknown>) => Promise<unknown>;
  /** Told where the button is being held down, and then that it is up. */
  notePress?: (at: Point | undefined) => void;
  /** Hears what Chrome would have begun to drag, until the signal aborts. */
  onDragIntercepted: (listener: (params: unknown) => void, signal: AbortSignal) => void;
}
