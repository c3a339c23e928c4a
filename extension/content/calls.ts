import type { PageCalls } from '../messages/page-calls.ts';
import { actionCalls } from './action-calls.ts';
import { adjustCalls } from './adjust/calls.ts';
import { captureCalls } from './capture/calls.ts';
import { displayCalls } from './dom/calls.ts';
import { frameOwnerCalls } from './dom/frame-owners.ts';
import { formCalls } from './forms/calls.ts';
import { uploadCalls } from './forms/upload-calls.ts';
import { guardCalls } from './guards/calls.ts';
import { clickCall, inputCalls } from './input/calls.ts';
import { dragCalls } from './input/drag.ts';
import { inspectCalls } from './inspect/calls.ts';
import { readCalls } from './read/calls.ts';
import { secretCalls } from './secrets/calls.ts';
import { settleCalls } from './settle/calls.ts';

/** Answers the calls of one job. `closed` aborts when the job ends or its port closes. */
export function pageCalls(closed: AbortSignal): PageCalls {
  const { watchAction, ...settling } = settleCalls(closed);
  return {
    ...frameOwnerCalls(closed),
    ...displayCalls(closed),
    ...readCalls,
    ...inspectCalls,
    ...adjustCalls(closed),
    ...settling,
    ...actionCalls({ watchAction, endLook: settling.endLook }, closed),
    ...captureCalls(closed),
    ...inputCalls,
    click: clickCall(closed),
    ...dragCalls(closed),
    ...guardCalls(closed),
    ...secretCalls(closed),
    ...formCalls(closed),
    ...uploadCalls(closed),
  };
}
