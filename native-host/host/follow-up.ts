// What the answer of an action or a navigation gets beyond its own facts: `changes`, `errors`, and with `look` a picture.
import type { FollowedUp, FollowUp } from '../../protocol/calls/changes.ts';
import { isClosedTo } from '../../protocol/model/sites.ts';
import type { LookOption, PageChanges, ToolResult } from '../tools/context.ts';
import type { AdmittedCall, CallInTab } from './admitted-call.ts';
import { TabMemory } from './changes/tab-memory.ts';
import { lookRequest, withWarnings } from './image/look.ts';
import { type Placed, withLook } from './reads.ts';

/** A terminal command has no use for changes, and in a blackout the page is not read. */
const memoriesOf = ({ browser, session }: AdmittedCall) => (browser.secrets.blackout ? undefined : session.memories);

/** `tab` is undefined for one that is yet to open. */
export function followUpRequest({ look }: LookOption, call: AdmittedCall, tab: number | undefined): FollowUp {
  const memories = memoriesOf(call);
  return {
    look: lookRequest(look),
    read: memories && (tab === undefined ? new TabMemory() : memories.of(tab)).request,
  };
}

export interface FollowUpOptions extends LookOption {
  /** A move of the focus is a change, as it is after a key. */
  tellsFocus?: boolean;
  /** False for a call that has left nothing in the trail. */
  hasOwnRecord?: boolean;
}

export async function withFollowUp<Answer extends Placed>(
  done: Answer,
  { look: looked, reading }: FollowedUp,
  { look, tellsFocus = false, hasOwnRecord = true }: FollowUpOptions,
  call: CallInTab,
): Promise<ToolResult<Answer & PageChanges>> {
  const { answer, picture } = look ? await withLook(done, looked, call) : { answer: done, picture: undefined };
  const memory = memoriesOf(call)?.of(call.scope.tab);
  const mayRead = reading && !isClosedTo(call.policy.forExtension, reading.page.url);
  const unrecorded = mayRead
    ? await call.recorder?.changesRead(call.call.name, call.scope.tab, reading.page, hasOwnRecord)
    : [];
  if (mayRead) memory?.noteReading(reading);
  // The steps of one call are told of together.
  const { warnings = [], ...news } = (!call.isStep && memory?.tell({ tellsFocus })) || {};
  return { answer: { ...withWarnings(answer, [...(unrecorded ?? []), ...warnings]), ...news }, picture };
}
