import { type Pending, PICTURE_WAIT_MS } from '../../messages/settle-calls.ts';

export interface Limits {
  /** The longest wait. */
  ms: number;
  /** The shortest wait, even for a page that is at rest. */
  earliestMs: number;
  /** How long before the wait a request may have begun, and still be waited for. An older one is a long poll. */
  requestAgeMs: number;
  /** The longest wait for the page's timers, where that is shorter than `ms`. */
  timersMs?: number;
  /** What is not waited for. */
  ignores: Pending[];
}

/** A viewport, and each tile. */
export const PICTURE: Limits = { ms: PICTURE_WAIT_MS, earliestMs: 0, requestAgeMs: 10_000, ignores: [] };

/** A snapshot, which has no pixels. */
export const READING: Limits = { ...PICTURE, ignores: ['images', 'fonts', 'canvas'] };

/** Before `changes` is read from a page that has loaded or was scrolled. A long poll must not hold up every such call. */
export const GLANCE: Limits = { ...READING, ms: 1000 };

/** Before an action answers. A look that follows waits for the rest. */
export const ACTION: Limits = {
  ms: 2000,
  earliestMs: 0,
  timersMs: 350,
  requestAgeMs: 0,
  ignores: ['canvas', 'spinner'],
};

/** After an action that was not watched from its start, so that the timers which it set are unknown. */
export const UNWATCHED_ACTION: Limits = { ...ACTION, earliestMs: 300, ignores: [...ACTION.ignores, 'timers'] };
