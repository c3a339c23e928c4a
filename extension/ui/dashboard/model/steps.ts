import { MAX_STEPS_AT_ONCE, type Step, type TrailFilter } from '../../../../protocol/trail-calls.ts';
import { type Answer, trail, useAnswer } from './host.ts';

/** The part of a timeline that is loaded. */
export interface Stretch {
  offset: number;
  steps: Step[];
  total: number;
}

const STRIDE = 20;

/** The steps from a little before `index` to well after it, however long the session. */
export function useStretch(session: number, filter: TrailFilter, index: number): Answer<Stretch> {
  const offset = Math.max(0, Math.floor(index / STRIDE) - 1) * STRIDE;
  return useAnswer({ session, filter, offset, limit: MAX_STEPS_AT_ONCE }, async (question) => ({
    offset: question.offset,
    ...(await trail.trailSteps(question)),
  }));
}

export const stepIn = (stretch: Stretch | undefined, index: number): Step | undefined =>
  stretch?.steps[index - stretch.offset];

/** The whole numbers from `from` up to but not including `to`. */
export const indexes = (from: number, to: number): number[] =>
  Array.from({ length: Math.max(0, to - from) }, (_, count) => from + count);
