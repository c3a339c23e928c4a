import { captureCalls } from './capture/calls.ts';
import { frameOwnerCalls } from './dom/frame-owners.ts';
import { actCalls } from './input/calls.ts';
import { find } from './read/find.ts';
import { secretCalls } from './secrets/calls.ts';

/** What the background can ask of a document over one port. `closed` aborts when that port closes. */
export function pageCalls(closed: AbortSignal) {
  return {
    find,
    ...frameOwnerCalls(closed),
    ...captureCalls(closed),
    ...actCalls(closed),
    ...secretCalls,
  };
}

export type PageCalls = ReturnType<typeof pageCalls>;
