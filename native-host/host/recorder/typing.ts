import { logFault } from '../../home/log.ts';
import { hasCardNumber } from '../../redact/urls.ts';
import { attachFrame, type Frame, updateInputValues } from '../../trail/store.ts';

/** One second without a keystroke, and half a second for the page to render. */
const QUIET_MS = 1500;
/** The store keeps fewer still; this bounds what is held meanwhile. */
const MAX_VALUES = 1000;

/** A stretch of typing in one field. Its record is stored already, and its frame is still to come. */
export class Typing {
  #values: string[] = [];
  #sawCard = false;
  #timer: NodeJS.Timeout | undefined;
  #ended: Promise<void> | undefined;

  constructor(
    readonly tab: number,
    readonly field: string,
    /** Undefined if the record could not be stored. */
    private readonly id: Promise<number | undefined>,
    private readonly shoot: () => Promise<Frame>,
  ) {}

  /** Whether more typing can join this record. */
  async isStored(): Promise<boolean> {
    return (await this.id) !== undefined;
  }

  get isOpen(): boolean {
    return this.#ended === undefined;
  }

  /** Adds what the field holds now, unless that is withheld. Resolves once the record is stored. */
  async add(value: string | undefined): Promise<void> {
    const id = await this.id;
    if (value === undefined || id === undefined) return;
    this.#values = [...this.#values.slice(1 - MAX_VALUES), value];
    this.#sawCard ||= hasCardNumber(value);
    // A card's number that is typed key by key is in the values before it too, all but its last digits.
    const values = this.#values.map((text) => (this.#sawCard ? text.replace(/\p{Nd}[\p{Nd}\s.-]*/gu, '…') : text));
    await updateInputValues(id, values);
  }

  /** Keeps the frame from being taken while another action is under way. */
  hold(): void {
    clearTimeout(this.#timer);
  }

  /** Takes the frame when no more typing has come for a while. */
  wait(): void {
    this.hold();
    if (this.isOpen) this.#timer = setTimeout(() => this.end(), QUIET_MS).unref();
  }

  /** Gives the record this frame, or one taken now. Only the first call counts. */
  end(frame?: Frame): Promise<void> {
    this.hold();
    this.#ended ??= Promise.all([this.id, frame ?? this.shoot()])
      .then(([id, taken]) => (id === undefined ? undefined : attachFrame(id, taken)))
      // The record keeps saying that its frame is missing.
      .catch((error) => logFault('a frame was not stored', error));
    return this.#ended;
  }
}
