import { actCalls } from './act-calls.ts';
import { captureCalls } from './capture-calls.ts';
import { find } from './find.ts';
import { frameOwnerCalls } from './frame-owners.ts';
import { secretCalls } from './secret-calls.ts';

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
