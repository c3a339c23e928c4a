// page_steps: several calls in one turn of the tab. Each passes the gate, and all share one answer.
import { ignoring } from '../../protocol/rpc/debug-log.ts';
import { failureOf, TabshotError } from '../../protocol/rpc/errors.ts';
import { withDeadline } from '../../protocol/rpc/waiting.ts';
import type { CallNote } from '../link/client-calls.ts';
import type { ActionAnswer, Arrival, LookOption, Step, StepsAnswer, ToolResult } from '../tools/context.ts';
import { type CallInTab, inTab } from './admitted-call.ts';
import { followUpRequest, withFollowUp } from './follow-up.ts';

/** A little under the time that the whole call has, so that the error can still say which steps were done. */
const LIMIT_MS = { mcp: 50_000, other: 170_000 };

function withStep(all: StepsAnswer, answer: Partial<ActionAnswer & Arrival>): StepsAnswer {
  const { url, title = '', status, navigated = url === undefined ? undefined : { url, title }, opened = [] } = answer;
  const tabs = [...(all.opened ?? []), ...opened];
  return {
    done: all.done + 1,
    navigated: navigated ?? all.navigated,
    status: navigated ? status : all.status,
    opened: tabs.length ? tabs : undefined,
    closed: answer.closed,
    dialog: answer.dialog,
    download: answer.download ?? all.download,
    warnings: [...new Set([...all.warnings, ...(answer.warnings ?? [])])],
  };
}

function stepFailure(
  error: unknown,
  steps: Step[],
  { done, changes, warnings, ...outcome }: StepsAnswer,
): TabshotError {
  const { code, message } = failureOf(error);
  const named = (from: number, to: number): string =>
    steps
      .slice(from, to)
      .map(({ action }, at) => `steps[${from + at}] (${action})`)
      .join(', ') || 'none';
  const facts = JSON.stringify({ ...outcome, warnings: warnings.length ? warnings : undefined });
  const sentences = [
    `${named(done, done + 1)} failed: ${message}`,
    `Done: ${named(0, done)}.`,
    done + 1 < steps.length && `Not tried: ${named(done + 1, steps.length)}.`,
    facts !== '{}' && `So far: ${facts}`,
    changes && `Changes:\n${changes}`,
  ];
  return new TabshotError(code, sentences.filter(Boolean).join(' '));
}

export async function runSteps(steps: Step[], { look }: LookOption, call: CallInTab): Promise<ToolResult<StepsAnswer>> {
  const { tab } = call.scope;
  const ms = LIMIT_MS[call.session.caller === 'mcp' ? 'mcp' : 'other'];
  const endsAt = call.beganAt + ms;
  const late = (): TabshotError =>
    new TabshotError('TIMEOUT', `The steps have ${ms / 1000} s together. This one may have taken effect.`);
  let answer: StepsAnswer = { done: 0, warnings: [] };
  let { policy } = call;
  // A step that was refused does not take back those before it.
  const note = (one: CallNote): void =>
    call.note(typeof one === 'number' ? one : { sent: one.sent || answer.done > 0 });

  async function end(options: LookOption, readsAgain: boolean): Promise<ToolResult<StepsAnswer>> {
    // The user may have allowed a site meanwhile.
    const now = inTab({ ...call, policy }, tab);
    const request = { ...now.scope, ...followUpRequest(options, now, tab) };
    const asks = !answer.closed && (readsAgain || options.look);
    const ended = asks && (await call.extension.followUp(request, call).catch(ignoring('the tab has closed')));
    call.signal.throwIfAborted();
    return withFollowUp(
      answer,
      ended || {},
      { ...options, hasOwnRecord: false, tellsFocus: steps[answer.done - 1]?.action === 'press' },
      now,
    );
  }

  for (const { tool, input } of steps) {
    try {
      policy = await call.policyFor(tool);
      const step = { ...call, policy, note, isStep: true, call: { ...call.call, name: tool.name } };
      const limit = { ms: endsAt - Date.now(), late, signal: call.signal };
      const result = await withDeadline(limit, (signal) => call.runStep(tool, input, { ...step, signal }, tab));
      answer = withStep(answer, result.answer);
    } catch (error) {
      call.signal.throwIfAborted();
      throw stepFailure(error, steps, (await end({}, true)).answer);
    }
  }
  return end({ look }, steps.at(-1)?.action === 'wait');
}
