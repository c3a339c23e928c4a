// Every call of every client passes here. In order, the gate:
//  1. finds the tool and validates its arguments;
//  2. applies the user's pause (control.ts), and in a blackout puts what that allows in the tool's place;
//  3. finds the session's tab and waits for its turn there, so that a stuck tab delays no other;
//  4. applies the site rules (policy.ts), and runs the tool with its context (context.ts), under a deadline;
//  5. logs a failure. In a blackout, which the call itself may have started, it replaces the message.
import type * as z from 'zod';
import { releaseMismatch } from '../../protocol/calls/releases.ts';
import { PROTOCOL_VERSION, VERSION } from '../../protocol/model/identity.ts';
import { parseInput } from '../../protocol/rpc/contract.ts';
import { failureOf, hasCode, TabshotError } from '../../protocol/rpc/errors.ts';
import type { Serving } from '../../protocol/rpc/peer.ts';
import { withDeadline } from '../../protocol/rpc/waiting.ts';
import { type Config, readConfig } from '../home/config.ts';
import { log, logFault } from '../home/log.ts';
import { type CallNote, MAY_HAVE_ACTED } from '../link/client-calls.ts';
import type { TabCall, ToolResult } from '../tools/context.ts';
import { HOST_TOOLS, toolNamed } from '../tools/index.ts';
import type { BrowserTool, Call, HostTool, TabTool } from '../tools/tool.ts';
import { type AdmittedCall, inTab, noteTab } from './admitted-call.ts';
import { toolInBlackout } from './blackout/allowed-tools.ts';
import { fixedError } from './blackout/fixed-errors.ts';
import { startsBlackout } from './blackout/secrets.ts';
import type { Browser } from './browser.ts';
import { browserContext, tabContext } from './context.ts';
import { collectWhenIdle } from './image/idle.ts';
import { CallPolicy } from './policy.ts';
import type { Session } from './session.ts';

/** Above the longest honest call: 48 tiles under Chrome's quota, on a page that loads as it goes. */
const CALL_DEADLINE_MS = 180_000;

/** After one of these errors, the session keeps the tab that it had before the call. */
const TAB_REFUSED = ['TAB_NOT_FOUND', 'BLOCKED_BY_USER', 'APPROVAL_PENDING'] as const;

function toolToRun(browser: Browser, name: string): HostTool {
  const tool = toolNamed(name, HOST_TOOLS);
  const { extension } = browser.greeting;
  const mismatch = releaseMismatch({ version: VERSION, protocol: PROTOCOL_VERSION }, extension);
  if (mismatch && extension.protocol !== PROTOCOL_VERSION) throw new TabshotError('VERSION_MISMATCH', mismatch);
  return tool;
}

/**
 * Before a tool changes anything: completes the record of earlier typing, and tells the client that the change may be
 * sent. An action does both itself, once it has found its target.
 */
async function announceChange(tool: HostTool, { session, note }: AdmittedCall): Promise<void> {
  if (tool.readOnly || tool.recordsItself) return;
  await session.recorder?.flush();
  note({ sent: true });
}

async function runInBrowser(
  tool: BrowserTool,
  input: z.output<BrowserTool['input']>,
  admitted: AdmittedCall,
): Promise<ToolResult> {
  if (input.url) await admitted.policy.admitUrl(input.url, admitted.signal);
  await announceChange(tool, admitted);
  return tool.run(input, browserContext(admitted));
}

async function runInTurn(
  tool: TabTool,
  input: z.output<TabTool['input']>,
  admitted: AdmittedCall,
  tab: number,
): Promise<ToolResult> {
  const { policy, signal } = admitted;
  async function work(): Promise<ToolResult> {
    // An action can take a while, and the popup should name its tab meanwhile.
    if (!tool.readOnly && !tool.leavesSessionTab) noteTab(admitted, tab);
    await announceChange(tool, admitted);
    const { answer, picture } = await tool.run(input, tabContext(inTab(admitted, tab)));
    noteTab(admitted, tab);
    return { answer: { ...answer, tab }, picture };
  }
  if (input.url) await policy.admitUrl(input.url, signal);
  return tool.ignoresPage ? work() : policy.inTab(tab, tool, signal, work);
}

async function runInTab(tool: TabTool, input: z.output<TabTool['input']>, admitted: AdmittedCall): Promise<ToolResult> {
  const { browser, session, signal } = admitted;
  const use = tool.leavesSessionTab ? 'leaves the session' : tool.readOnly || tool.onlyScrolls ? 'reads' : 'acts';
  const { tab, undoMove } = await session.tab.enter(input.tab, admitted.callNumber, use);
  const run = (): Promise<ToolResult> => runInTurn(tool, input, admitted, tab);
  // Calls that overlap join the queue in the order they were made. So nothing is awaited first.
  try {
    return await (tool.unqueued ? run() : browser.queues.run(tab, signal, run));
  } catch (error) {
    if (TAB_REFUSED.some((code) => hasCode(error, code))) undoMove?.();
    throw error;
  }
}

async function runAdmitted(asked: HostTool, admitted: AdmittedCall): Promise<ToolResult> {
  const { call, browser, delivery } = admitted;
  const input: z.output<TabTool['input']> = parseInput(asked.input, call.input ?? {});
  const { blackout } = browser.secrets;
  const callIn = (tab: number): TabCall => inTab(admitted, tab);
  const tool = blackout
    ? toolInBlackout(asked, { given: call.input, target: input.target }, { blackout, delivery, callIn })
    : asked;
  return tool.reach === 'browser' ? runInBrowser(tool, input, admitted) : runInTab(tool, input, admitted);
}

async function runTool(
  browser: Browser,
  session: Session,
  call: Call,
  serving: Serving<CallNote>,
): Promise<ToolResult> {
  const tool = toolToRun(browser, call.name);
  const { secrets } = browser;
  const callNumber = session.tab.numberCall();
  const beganAt = Date.now();
  const limit = {
    ms: CALL_DEADLINE_MS,
    late: () => new TabshotError('TIMEOUT', `${tool.name} did not finish in ${CALL_DEADLINE_MS / 1000} s.`),
    signal: serving.signal,
  };
  try {
    const config = await readConfig();
    const policyOf = ({ readOnly, reach }: HostTool, rules: Config): CallPolicy =>
      new CallPolicy(browser, session, rules, !readOnly && reach !== 'browser');
    const policy = policyOf(tool, config);
    // A read-only call from a terminal is not listed as a working session, as it changes nothing that is guarded.
    if (session.controlled && (session.claim || !tool.readOnly)) browser.control.enter(session.controlled, config);
    const run = (signal: AbortSignal): Promise<ToolResult> => {
      const delivery = { inline: call.image === 'inline', screenshotDir: config.screenshotDir, signal };
      return runAdmitted(tool, {
        call,
        callNumber,
        beganAt,
        browser,
        session,
        config,
        policy,
        delivery,
        signal,
        note: serving.note,
        policyFor: async (step) => policyOf(step, await readConfig()),
        runStep: runInTurn,
      });
    };
    const logged = { name: tool.name, startsBlackout: startsBlackout(tool) };
    return await browser.debugLog.around(logged, config.debug, () =>
      withDeadline(limit, (signal) => secrets.inTurn(tool, signal, run)),
    );
  } catch (error) {
    const { code } = failureOf(error);
    if (code === 'INTERNAL') logFault(`${tool.name} failed`, error);
    else log(`${tool.name} failed: ${code}`);
    throw secrets.blackout ? fixedError(error) : error;
  } finally {
    collectWhenIdle();
  }
}

export function gate(browser: Browser, session: Session, call: Call, serving: Serving<CallNote>): Promise<ToolResult> {
  if (!session.controlled) return runTool(browser, session, call, serving);
  return browser.control.run(session.controlled, async (stopped) => {
    let sent = false;
    const note = (callNote: CallNote): void => {
      if (typeof callNote !== 'number') sent = callNote.sent;
      serving.note(callNote);
    };
    try {
      return await runTool(browser, session, call, { signal: AbortSignal.any([serving.signal, stopped]), note });
    } catch (error) {
      if (!stopped.aborted) throw error;
      const { code, message } = failureOf(stopped.reason);
      throw new TabshotError(code, sent ? `${message} ${MAY_HAVE_ACTED}` : message);
    }
  });
}
