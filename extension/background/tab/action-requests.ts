/** A request that begins this soon after an action's answer, or after one of its requests, follows from that action. */
const FOLLOW_MS = 1000;
/** A page needs a moment to show a reply. */
const SHOW_MS = 100;

/** Which of a tab's requests actions have started. The request log leaves out what only repeats. */
export class ActionRequests {
  /** Whether the last action has started any. */
  madeRequests = false;
  beganAt = Infinity;
  #followsUntil = 0;
  #lastEnd = 0;
  readonly #open = new Set<string>();

  /** What earlier actions have left under way stays pending. */
  begin(): void {
    this.madeRequests = false;
    this.beganAt = Date.now();
    this.#followsUntil = Infinity;
  }

  answered(): void {
    if (this.#followsUntil === Infinity) this.#followsUntil = Date.now() + FOLLOW_MS;
  }

  began(id: string): void {
    if (Date.now() > this.#followsUntil) return;
    this.madeRequests = true;
    this.#open.add(id);
  }

  ended(id: string): void {
    if (!this.#open.delete(id)) return;
    this.#lastEnd = Date.now();
    this.#followsUntil = Math.max(this.#followsUntil, this.#lastEnd + FOLLOW_MS);
  }

  /** What a new page loads is its own doing. */
  arrived(): void {
    this.#open.clear();
    this.#followsUntil = 0;
    this.#lastEnd = 0;
  }

  isPending(): boolean {
    return this.#open.size > 0 || Date.now() - this.#lastEnd < SHOW_MS;
  }
}
