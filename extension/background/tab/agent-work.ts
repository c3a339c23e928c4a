// When agents have worked in a tab. tabshot's real input looks just like the user's, to a page and to the browser, so
// only its time tells whose a click, a navigation or a new tab is.

/** For this long after a click or a key, browsers let a page open a tab or a file chooser on the strength of it. */
export const USER_GESTURE_MS = 5000;
/** Browsers round the time that a page's scripts get. */
export const PAGE_CLOCK_SLACK_MS = 20;
const KEPT_SPANS = 20;

/**
 * A `call` changes the tab. Within it, `effects` last from a navigation's start or an action's first event until the
 * page is at rest, and `input` only while events are being sent.
 */
type Kind = 'call' | 'effects' | 'input';

export class AgentWork {
  readonly #spans: Record<Kind, { began: number; ended: number }[]> = { call: [], effects: [], input: [] };

  /** Call the result when the work has ended. */
  begin(kind: Kind): () => void {
    const span = { began: Date.now(), ended: Infinity };
    this.#spans[kind] = [...this.#spans[kind], span].slice(-KEPT_SPANS);
    return () => {
      span.ended = Math.min(span.ended, Date.now());
    };
  }

  during<T>(kind: Kind, work: () => Promise<T>): Promise<T> {
    const end = this.begin(kind);
    return work().finally(end);
  }

  /** Whether such work was under way at that time, or had ended less than `afterMs` before. */
  covers(kind: Kind, at = Date.now(), afterMs = 0): boolean {
    return this.#spans[kind].some(({ began, ended }) => began - PAGE_CLOCK_SLACK_MS <= at && at <= ended + afterMs);
  }
}
