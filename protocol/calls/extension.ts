import type { Caller } from '../rpc/contract.ts';
import { actCalls } from './act.ts';
import { captureCalls } from './capture.ts';
import { causeCalls } from './causes.ts';
import { controlCalls } from './control.ts';
import { debugCalls } from './debug.ts';
import { emulationCalls } from './emulation.ts';
import { consoleCalls, dialogCalls } from './page-events.ts';
import { secretCalls } from './secrets.ts';
import { tabCalls } from './tabs.ts';
import { watchCalls } from './watch.ts';

/** Everything that the host can ask of the extension. */
export const extensionCalls = {
  ...tabCalls,
  ...captureCalls,
  ...actCalls,
  ...dialogCalls,
  ...consoleCalls,
  ...causeCalls,
  ...secretCalls,
  ...watchCalls,
  ...emulationCalls,
  ...controlCalls,
  ...debugCalls,
};
export type Extension = Caller<typeof extensionCalls>;
