// The gate's rules in a blackout. What a tool has not declared is refused.

import type { Target } from '../../../protocol/model/target.ts';
import type { TabCall, ToolResult } from '../../tools/context.ts';
import type { HostTool } from '../../tools/tool.ts';
import type { Blackout } from './blackout.ts';
import { refusal } from './fixed-errors.ts';
import { observe } from './observation.ts';
import { refuseOtherTargets } from './targets.ts';

export function admitInBlackout(tool: HostTool, { target }: { target?: Target }, blackout: Blackout): void {
  const rule = tool.inBlackout;
  if (rule !== 'same' && typeof rule !== 'object') throw refusal('READ_REFUSED');
  if (blackout.handoff === 'pending' && !tool.readOnly && !tool.duringHandoff) throw refusal('BLOCKED_BY_USER');
  if (target && !(rule !== 'same' && rule.leavesPageAlone)) refuseOtherTargets(target);
}

/** An agent that gets no pictures learns from this what its action did. A page that cannot be read gives none. */
export async function withObservation(result: ToolResult, call: TabCall, blackout: Blackout): Promise<ToolResult> {
  return { ...result, answer: { ...result.answer, observation: await observe(call, blackout).catch(() => undefined) } };
}
