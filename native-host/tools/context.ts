// All that a tool can reach. The host implements it in host/context.ts, so the definitions import none of the host.

import type * as z from 'zod';
import type { Action, PageName, ScrollGoal, TargetOrPoint } from '../../protocol/calls/act.ts';
import type { Extension } from '../../protocol/calls/extension.ts';
import type { BrowserInfo } from '../../protocol/calls/host.ts';
import type { SeenControl } from '../../protocol/calls/secrets.ts';
import type { Destination, ListedTab } from '../../protocol/calls/tabs.ts';
import type { RecordedTab } from '../../protocol/calls/watch.ts';
import type { ConsoleEntry, ConsoleLevel } from '../../protocol/model/console.ts';
import type { Dialog } from '../../protocol/model/dialog.ts';
import type { Emulation } from '../../protocol/model/emulation.ts';
import type { Point } from '../../protocol/model/geometry.ts';
import type { Scope } from '../../protocol/model/policy.ts';
import type { Target } from '../../protocol/model/target.ts';
import type { TokenKind } from '../../protocol/model/token-kinds.ts';
import type { UploadFile } from '../../protocol/model/upload.ts';
import type { InspectAnswer, PickedAnswer, RequestsAnswer, ScriptValue } from './cause-answers.ts';
import type { Picture, ScreenshotAnswer, ScreenshotOrder } from './picture.ts';
import type { TabTool } from './tool.ts';

export interface ToolResult<Answer extends object = object> {
  answer: Answer;
  picture?: Picture;
}

/** What a navigation or an action can lead to besides a page. */
export interface PageEvents {
  /** The dialog that is open now. Until it is answered, other calls on the tab fail with DIALOG_OPEN. */
  dialog?: Dialog;
  /** A download that has begun. */
  download?: { filename: string; path?: string };
}

export type PageError = Omit<ConsoleEntry, 'time' | 'level'>;

/** What is new since the session's last answer about the tab. Each is left out when there is nothing. */
export interface PageChanges {
  /** Snapshot lines that came (+) and went (-). For a new page, the start of its snapshot. */
  changes?: string;
  /** The first five uncaught errors, console errors and failed requests. */
  errors?: PageError[];
}

/** The result of a navigation or an action. */
export interface PageResult<Answer extends PageEvents> extends ToolResult<Answer> {
  /** The answer's dialog before it was redacted and cut. It does not leave the host. */
  wholeDialog?: Dialog;
}

export interface LookOption {
  /** Adds the picture of the viewport to the result. */
  look?: boolean;
}

export interface DialogReply {
  accept?: boolean;
  text?: string;
}

export interface ConsoleAnswer extends PageName {
  entries: ConsoleEntry[];
  /** Whether older entries are left out. */
  truncated: boolean;
  warnings: string[];
}

export interface Arrival extends PageName, PageEvents, PageChanges {
  /** The HTTP status. It is left out when no request was made, as for an anchor. */
  status?: number;
  warnings: string[];
}

export interface ActionAnswer extends PageEvents, PageChanges {
  /** The page that the action led to. */
  navigated?: PageName;
  /** Tabs that the action opened. The session stays in its own. */
  opened?: (PageName & { tab: number })[];
  /** The action closed the tab. */
  closed?: true;
  warnings: string[];
}

export type ScriptAnswer = ScriptValue & ActionAnswer;

export interface Step {
  action: string;
  tool: TabTool;
  input: z.output<TabTool['input']>;
}

export interface StepsAnswer extends ActionAnswer, Pick<Arrival, 'status'> {
  /** How many steps were done. */
  done: number;
}

export interface SnapshotOrder {
  target?: Target;
  part?: number;
  find?: string;
  values?: boolean;
}

export interface SnapshotAnswer extends PageName {
  tree: string;
  /** There is more: in the next part, or in rows that come by scrolling. */
  truncated: boolean;
  /** How many parts there are, when there are several. */
  parts?: number;
  warnings: string[];
}

/** How the page says that it is rendered now. A tab with no web page gives what was asked for. */
export interface EmulationAnswer extends Emulation {
  warnings: string[];
}

export interface ObservedControl extends Omit<SeenControl, 'options'> {
  options?: string[];
  /** The amount in a choice's label. */
  price?: string;
  /** As they read before the first fill, where the reduced words do not tell them from others. */
  labelBefore?: string;
  optionsBefore?: string[];
}

export interface Observation {
  loading: boolean;
  /** Requests that the last action started are still under way. */
  pending?: true;
  /** Only when a token lists it. */
  origin?: string;
  page: 'challenge' | 'confirmation' | 'error' | 'signed-in' | 'form' | 'other';
  /** The form that was filled has been sent, and shows no more. */
  formGone?: true;
  total?: string;
  errorText?: string;
  /** While one is open, nothing else of the page is known. */
  dialog?: Dialog;
  controls: ObservedControl[];
  /** After session_handoff: whether the user still has the page. */
  handoff?: 'pending' | 'returned' | 'failed';
  /** Once a password that stays signed in has got past its form: how to see the page. */
  next?: string;
}

export interface ListedToken {
  token: string;
  kind: TokenKind;
  origins: string[];
  frameOrigins: string[];
  card?: string;
  /** It is only for pages whose path starts with one of these. */
  pages?: string[];
  /** How often a card number may be filled in 24 hours, and how much of that is left. */
  maxSpends?: number;
  spendsLeft?: number;
  staySignedIn?: boolean;
  /** With `staySignedIn`: whether it has cookies for `session_start`. The site may have ended that sign-in. */
  signedIn?: boolean;
}

export interface TaskOutcome {
  status: 'confirmed' | 'failed';
  total?: string;
}

/** One call's line to the extension about one tab. */
export interface TabCall {
  extension: Extension;
  scope: Scope;
  signal: AbortSignal;
}

/** For a tool that is about the browser. Titles and addresses come out of it as the caller may see them. */
export interface Context {
  listTabs: () => Promise<ListedTab[]>;
  /** The new tab becomes the session's. An address that is a download leaves no tab. */
  openTab: (
    url: string,
    options: LookOption & { background: boolean },
  ) => Promise<PageResult<Arrival & { tab?: number }>>;
  takePicks: () => Promise<ToolResult<PickedAnswer>>;
  listTokens: () => Promise<ListedToken[]>;
  recordOutcome: (outcome: TaskOutcome) => Promise<{ receipt: boolean; warnings: string[] }>;
  stopRecording: (tab: number | undefined) => Promise<RecordedTab[]>;
}

/** For a tool that is about one tab. */
export interface TabContext extends Context, TabCall {
  snapshot: (order: SnapshotOrder) => Promise<SnapshotAnswer>;
  navigate: (to: Destination, options: LookOption) => Promise<PageResult<Arrival>>;
  /** The files that came with the call. */
  files: UploadFile[];
  act: (action: Action, options: LookOption) => Promise<PageResult<ActionAnswer>>;
  scroll: (to: ScrollGoal, options: LookOption) => Promise<ToolResult<{ position: Point } & PageChanges>>;
  runSteps: (steps: Step[], options: LookOption) => Promise<ToolResult<StepsAnswer>>;
  answerDialog: (reply: DialogReply, options: LookOption) => Promise<PageResult<ActionAnswer>>;
  readConsole: (level: ConsoleLevel) => Promise<ConsoleAnswer>;
  inspect: (at: TargetOrPoint, properties: string[] | undefined) => Promise<InspectAnswer>;
  readRequests: (wanted: { match?: string; id?: number }) => Promise<RequestsAnswer>;
  evaluate: (script: string, options: LookOption) => Promise<ToolResult<ScriptAnswer>>;
  screenshot: (order: ScreenshotOrder) => Promise<ToolResult<ScreenshotAnswer>>;
  emulate: (change: Emulation, reset: boolean) => Promise<EmulationAnswer>;
  observe: () => Promise<Observation>;
  fillToken: (token: string, target: Target, options: LookOption) => Promise<ToolResult<{ warnings: string[] }>>;
  handOff: () => Promise<ToolResult<{ pending: boolean }>>;
  startRecording: () => Promise<RecordedTab[]>;
}

/** Without `private`, the emulation is for the tabs that the session opens. Only the CLI asks for that. */
export interface StartOptions extends Omit<Emulation, 'mobile'> {
  browser?: string;
  private?: boolean;
  headed?: boolean;
  /** With `private`: the vault token whose sign-in the browser starts with. */
  signedIn?: string;
}

export interface StartAnswer {
  session: number;
  browser: string;
  private: boolean;
  /** Whether the token that was named had cookies to start with. */
  signedIn?: boolean;
  warnings?: string[];
}

export interface EndAnswer {
  /** The tokens whose sign-ins the session has left in the vault. */
  signedIn?: string[];
  warnings?: string[];
}

/** Where several profiles of one browser run, each name ends in the profile's, as in `chrome-work`. */
export interface ListedBrowser extends Omit<BrowserInfo, 'name'> {
  name: string;
}

/** For a tool that chooses a browser or a session, and so runs in the client. */
export interface ClientContext {
  browsers: () => Promise<ListedBrowser[]>;
  start: (options: StartOptions, signal?: AbortSignal) => Promise<StartAnswer>;
  end: () => Promise<EndAnswer>;
}
