// Every call of every client passes here. In order, the gate:
//  1. finds the tool and validates its arguments;
//  2. applies the user's pause (control.ts) and site rules (policy.ts), and after a fill those of the blackout;
//  3. finds the session's tab and waits for its turn there, so that a stuck tab delays no other;
//  4. runs the tool with its context (context.ts), under a deadline, and takes the picture for `look`;
//  5. logs a failure, and in a blackout replaces its message.
import { releaseMismatch } from '../../protocol/calls/releases.ts';
import { PROTOCOL_VERSION, VERSION } from '../../protocol/model/identity.ts';
import { parseInput } from '../../protocol/rpc/contract.ts';
import { failureOf, hasCode, TabshotError } from '../../protocol/rpc/errors.ts';
import type { Serving } from '../../protocol/rpc/peer.ts';
import { withDeadline } from '../../protocol/rpc/waiting.ts';
import { readConfig } from '../home/config.ts';
import { log, logFault } from '../home/log.ts';
import { type CallNote, MAY_HAVE_ACTED } from '../link/client-calls.ts';
import type { ToolResult } from '../tools/context.ts';
import { HOST_TOOLS, toolNamed } from '../tools/index.ts';
import type { BrowserTool, Call, HostTool, TabTool } from '../tools/tool.ts';
import { fixedError } from './blackout/fixed-errors.ts';
import { admitInBlackout, withObservation } from './blackout/rules.ts';
import type { Browser } from './browser.ts';
import { type AdmittedCall, blackoutContext, browserContext, noteTab, tabCallOf, tabContext } from './context.ts';
import { collectWhenIdle } from './idle.ts';
import { LOOK_REQUEST, withLook } from './look.ts';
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

async function runInBrowser(tool: BrowserTool, admitted: AdmittedCall): Promise<ToolResult> {
  const { call, browser, policy, signal } = admitted;
  const input = parseInput(tool.input, call.input ?? {});
  const { blackout } = browser.secrets;
  if (input.look && !blackout) admitted.look.request = LOOK_REQUEST;
  if (blackout) admitInBlackout(tool, call.input, {}, blackout);
  if (input.url) await policy.admitUrl(input.url, signal);
  await announceChange(tool, admitted);
  const inBlackout = blackout && typeof tool.inBlackout === 'object' ? tool.inBlackout : undefined;
  const result = await (inBlackout ?? tool).run(input, browserContext(admitted));
  const tab = 'tab' in result.answer ? result.answer.tab : undefined;
  if (tool.readOnly || typeof tab !== 'number') return result;
  const observed = blackout ? await withObservation(result, tabCallOf(admitted, tab), blackout) : result;
  return input.look ? withLook(observed, admitted, tab) : observed;
}

async function runInTab(tool: TabTool, admitted: AdmittedCall): Promise<ToolResult> {
  const { call, browser, session, policy, signal } = admitted;
  const input = parseInput(tool.input, call.input ?? {});
  const { blackout } = browser.secrets;
  if (input.look && !blackout) admitted.look.request = LOOK_REQUEST;
  if (blackout) admitInBlackout(tool, call.input, input, blackout);
  const inBlackout = blackout && typeof tool.inBlackout === 'object' ? tool.inBlackout : undefined;
  const use = tool.leavesSessionTab ? 'leaves the session' : tool.readOnly || tool.onlyScrolls ? 'reads' : 'acts';
  const { tab, undoMove } = await session.tab.enter(input.tab, admitted.callNumber, use);
  const acts = !tool.readOnly && !tool.leavesSessionTab;

  async function work(): Promise<ToolResult> {
    // An action can take a while, and the popup should name its tab meanwhile.
    if (acts) noteTab(admitted, tab);
    await announceChange(tool, admitted);
    // A blackout takes no pictures, so nothing else makes a hidden tab render. Showing it disturbs nobody, as the
    // browser is a private one.
    if (blackout && acts) await browser.extension.prepareForAction({ tab });
    const result = await (blackout && inBlackout
      ? inBlackout.run(input, blackoutContext(admitted, tab, blackout))
      : tool.run(input, tabContext(admitted, tab)));
    noteTab(admitted, tab);
    const named = { ...result, answer: { ...result.answer, tab } };
    // The call itself may have started the blackout.
    const now = browser.secrets.blackout;
    const observed = now && acts ? await withObservation(named, tabCallOf(admitted, tab), now) : named;
    return input.look ? withLook(observed, admitted, tab) : observed;
  }

  async function run(): Promise<ToolResult> {
    if (input.url) await policy.admitUrl(input.url, signal);
    return inBlackout?.leavesPageAlone ? work() : policy.inTab(tab, tool, signal, work);
  }

  // Calls that overlap join the queue in the order they were made. So nothing is awaited first.
  try {
    return await (tool.unqueued ? run() : browser.queues.run(tab, signal, run));
  } catch (error) {
    if (TAB_REFUSED.some((code) => hasCode(error, code))) undoMove?.();
    throw error;
  }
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
  const limit = {
    ms: CALL_DEADLINE_MS,
    late: () => new TabshotError('TIMEOUT', `${tool.name} did not finish in ${CALL_DEADLINE_MS / 1000} s.`),
    signal: serving.signal,
  };
  try {
    const config = await readConfig();
    const policy = new CallPolicy(browser, session, config, !tool.readOnly && tool.reach !== 'browser');
    // A read-only call from a terminal is not listed as a working session, as it changes nothing that is guarded.
    if (session.controlled && (session.claim || !tool.readOnly)) browser.control.enter(session.controlled, config);
    const run = (signal: AbortSignal): Promise<ToolResult> => {
      const admitted = { call, callNumber, browser, session, config, policy, signal, note: serving.note, look: {} };
      return tool.reach === 'browser' ? runInBrowser(tool, admitted) : runInTab(tool, admitted);
    };
    const kind = tool.startsBlackout ? 'alone' : tool.readOnly ? 'looks' : 'changes';
    const result = await browser.debugLog.around(tool, config.debug, () =>
      withDeadline(limit, (signal) => (browser.isPrivate ? secrets.fillLock.pass(kind, signal, run) : run(signal))),
    );
    const released = secrets.blackout?.cardCode.takeReleased();
    return released ? { ...result, answer: { ...result.answer, securityCodeAuthorizationReleased: true } } : result;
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
