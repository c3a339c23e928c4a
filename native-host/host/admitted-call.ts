import type { Config } from '../home/config.ts';
import type { CallNote } from '../link/client-calls.ts';
import type { Step, ToolResult } from '../tools/context.ts';
import type { Call, TabTool } from '../tools/tool.ts';
import type { Browser } from './browser.ts';
import type { Delivery } from './image/answer.ts';
import type { CallPolicy } from './policy.ts';
import type { SendingCall } from './recorder/send-action.ts';
import type { Session } from './session.ts';

/** A call that the gate has let in. */
export interface AdmittedCall {
  call: Call;
  /** Its place among the session's calls. */
  callNumber: number;
  beganAt: number;
  browser: Browser;
  session: Session;
  config: Config;
  policy: CallPolicy;
  delivery: Delivery;
  signal: AbortSignal;
  note: (note: CallNote) => void;
  /** It is one of the steps of page_steps. */
  isStep?: boolean;
  /** The user's rules of this moment, for a step. */
  policyFor: (tool: TabTool) => Promise<CallPolicy>;
  /** Takes a step through what is left of the gate once the call has its turn in the tab. */
  runStep: (tool: TabTool, input: Step['input'], step: AdmittedCall, tab: number) => Promise<ToolResult>;
}

export type CallInTab = AdmittedCall & SendingCall;

/** The scope has the policy of this moment, so make a new one after the user was asked about a site. */
export function inTab(admitted: AdmittedCall, tab: number): CallInTab {
  const { call, browser, session, policy, note } = admitted;
  const scope = { tab, policy: policy.forExtension, emulation: session.emulations?.of(tab) };
  return {
    ...admitted,
    extension: browser.extension,
    scope,
    recorder: policy.recorder,
    onSent: (sent) => note({ sent }),
    readFilePiece: call.readFilePiece,
  };
}

export function noteTab({ browser, session }: AdmittedCall, tab: number): void {
  if (session.controlled) browser.control.noteTab(session.controlled, tab);
}
