import type { TrailFrame } from '../../../protocol/calls/recording.ts';
import type { TakeFrame } from './field-typing.ts';

export const DUE_MS = 300;

/**
 * The after frame of an action that has come to rest. It is the picture that the action's `look` takes. Without one it
 * is taken 300 ms after the action or just before the next, whichever is first, so the answer does not wait for it.
 */
export class AfterFrame {
  readonly #taken = Promise.withResolvers<TrailFrame>();
  readonly frame = this.#taken.promise;
  #owed = true;
  #due: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly sentAt: number,
    private readonly takeWhenDue: TakeFrame,
    private readonly dueMs = DUE_MS,
  ) {}

  get isOwed(): boolean {
    return this.#owed;
  }

  waitUntilDue(): void {
    this.hold();
    const ms = this.sentAt + this.dueMs - Date.now();
    if (this.#owed) this.#due = setTimeout(() => this.take(this.takeWhenDue), ms);
  }

  hold(): void {
    clearTimeout(this.#due);
  }

  /** Takes the frame now, unless it has been taken. */
  take(takeFrame: TakeFrame): void {
    this.hold();
    if (this.#owed) this.#taken.resolve(takeFrame());
    this.#owed = false;
  }
}
