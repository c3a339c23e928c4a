// All that a tool can reach. The host implements it in host/context.ts, so the definitions import none of the host.
import type { Action, PageName } from '../../protocol/calls/act.ts';
import type { Extension } from '../../protocol/calls/extension.ts';
import type { BrowserInfo } from '../../protocol/calls/host.ts';
import type { SeenControl } from '../../protocol/calls/secrets.ts';
import type { Destination, ListedTab } from '../../protocol/calls/tabs.ts';
import type { RecordedTab } from '../../protocol/calls/watch.ts';
import type { Emulation } from '../../protocol/model/emulation.ts';
import type { Scope } from '../../protocol/model/policy.ts';
import type { Target } from '../../protocol/model/target.ts';
import type { TokenKind } from '../../protocol/model/token-kinds.ts';
import type { Picture, ScreenshotAnswer, ScreenshotOrder } from './picture.ts';

export interface ToolResult<Answer extends object = object> {
  answer: Answer;
  picture?: Picture;
}

export interface Arrival extends PageName {
  /** The HTTP status. It is left out when no request was made, as for an anchor. */
  status?: number;
  warnings: string[];
}

export interface ActionAnswer {
  /** The page that the action led to. */
  navigated?: PageName;
  /** Tabs that the action opened. The session stays in its own. */
  opened?: (PageName & { tab: number })[];
  /** The action closed the tab. */
  closed?: true;
  warnings: string[];
}

/** How the page says that it is rendered now. A tab with no web page gives what was asked for. */
export interface EmulationAnswer extends Emulation {
  warnings: string[];
}

export interface Observation {
  loading: boolean;
  /** Only when a token lists it. */
  origin?: string;
  page: 'challenge' | 'confirmation' | 'error' | 'signed-in' | 'form' | 'other';
  total?: string;
  errorText?: string;
  controls: SeenControl[];
  /** After session_handoff: whether the user still has the page. */
  handoff?: 'pending' | 'returned' | 'failed';
}

export interface ListedToken {
  token: string;
  kind: TokenKind;
  origins: string[];
  frameOrigins: string[];
  card?: string;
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
  /** The new tab becomes the session's. */
  openTab: (url: string, background: boolean) => Promise<Arrival & { tab: number }>;
  listTokens: () => Promise<ListedToken[]>;
  recordOutcome: (outcome: TaskOutcome) => Promise<{ receipt: boolean; warnings: string[] }>;
  stopRecording: (tab: number | undefined) => Promise<RecordedTab[]>;
}

/** For a tool that is about one tab. */
export interface TabContext extends Context, TabCall {
  /** Records that the tool has read a page. Gives its title and address as the caller may see them. */
  pageWasRead: (page: PageName) => Promise<PageName & { warnings: string[] }>;
  navigate: (to: Destination) => Promise<Arrival>;
  act: (action: Action) => Promise<ActionAnswer>;
  screenshot: (order: ScreenshotOrder) => Promise<ToolResult<ScreenshotAnswer>>;
  emulate: (change: Emulation, reset: boolean) => Promise<EmulationAnswer>;
  observe: () => Promise<Observation>;
  /** Gives the warnings for the answer. */
  fillToken: (token: string, target: Target) => Promise<string[]>;
  handOff: () => Promise<void>;
  startRecording: () => Promise<RecordedTab[]>;
}

/** For a tool about one tab after a secret was filled. Text in a target is then matched against reduced text only. */
export interface BlackoutContext extends TabContext {
  /** A target that the extension may look for by itself. */
  resolveTarget: (target: Target) => Promise<Target>;
  resolveFill: (target: Target, text: string) => Promise<{ target: Target; text: string }>;
  count: (target: Target) => Promise<number>;
  waitFor: (target: Target, visible: boolean, ms: number) => Promise<void>;
  blackScreenshot: (order: ScreenshotOrder) => Promise<ToolResult<ScreenshotAnswer>>;
}

/** Without `private`, the emulation is for the tabs that the session opens. Only the CLI asks for that. */
export interface StartOptions extends Omit<Emulation, 'mobile'> {
  browser?: string;
  private?: boolean;
  headed?: boolean;
}

/** For a tool that chooses a browser or a session, and so runs in the client. */
export interface ClientContext {
  browsers: () => Promise<BrowserInfo[]>;
  start: (
    options: StartOptions,
    signal?: AbortSignal,
  ) => Promise<{ session: number; browser: string; private: boolean }>;
  end: () => Promise<void>;
}
