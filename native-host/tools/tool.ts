import * as z from 'zod';
import { tabId } from '../../protocol/model/policy.ts';
import type { Target } from '../../protocol/model/target.ts';
import type { ReadFilePiece, UploadFile } from '../../protocol/model/upload.ts';
import type { ClientContext, Context, TabContext, ToolResult } from './context.ts';

export interface Call {
  name: string;
  input?: unknown;
  /** Which image the client wants back: the whole one, one within a model's limits, or none. */
  image: 'full' | 'inline' | 'none';
  /** What the client has read for page_upload. */
  files?: UploadFile[];
  /** In the host: fetches their bytes from the client. */
  readFilePiece?: ReadFilePiece;
}

interface Described<Name extends string, Input extends z.ZodType> {
  name: Name;
  /** For a model: when to use the tool and what it costs. */
  description: string;
  input: Input;
  /** Whether it leaves the browser and its pages as they are. */
  readOnly: boolean;
  /** It changes something, but nothing that the user could lose. */
  destroysNothing?: true;
  /**
   * The tool itself ends or continues the trail's run of typing, and tells the client when its action may be sent. For
   * any other tool that changes things, the gate does both (`announceChange`).
   */
  recordsItself?: true;
  /** It does several things in turn. When it fails, some of them stay done, and its error says which. */
  hasSteps?: true;
}

/** Chooses a browser or a session, so it runs in the client. */
export interface ClientTool<
  Name extends string = string,
  Input extends z.ZodType = z.ZodType,
  Answer extends object = object,
> extends Described<Name, Input> {
  reach: 'client';
  run(input: z.output<Input>, client: ClientContext, signal?: AbortSignal): Promise<ToolResult<Answer>>;
}

/** The gate checks a `url` against the user's rules before the tool runs. */
type TakesUrl = z.ZodType<object & { url?: string | undefined }>;

export interface BrowserTool<
  Name extends string = string,
  Input extends TakesUrl = TakesUrl,
  Answer extends object = object,
> extends Described<Name, Input> {
  reach: 'browser';
  run(input: z.output<Input>, context: Context): Promise<ToolResult<Answer>>;
}

type TakesTab = z.ZodType<{
  tab?: number | 'active' | undefined;
  target?: Target | undefined;
  url?: string | undefined;
}>;

/** Runs in its tab's queue. With `page` it uses the content of the tab and its frames; with `tab`, only the tab. */
export interface TabTool<
  Name extends string = string,
  Input extends TakesTab = TakesTab,
  Answer extends object = object,
> extends Described<Name, Input> {
  reach: 'tab' | 'page';
  /** It asks the extension for nothing but one action, which checks the tab's site by itself. */
  isOneAction?: boolean;
  /** Naming a tab makes it the session's, unless this is set. */
  leavesSessionTab?: true;
  /** It is a way to read on, so like a read it does not move the session into a tab of the user's. */
  onlyScrolls?: true;
  /** It only watches, so it stays out of the queue: what it waits for may be another call's doing. */
  unqueued?: true;
  /** It never looks at the page, so the user's site rules have nothing to refuse. */
  ignoresPage?: true;
  run(input: z.output<Input>, context: TabContext): Promise<ToolResult<Answer>>;
}

export type HostTool = BrowserTool | TabTool;
export type Tool = ClientTool | HostTool;

export function clientTool<Name extends string, Input extends z.ZodType, Answer extends object>(
  tool: ClientTool<Name, Input, Answer>,
): typeof tool {
  return tool;
}

export function browserTool<Name extends string, Input extends TakesUrl, Answer extends object>(
  tool: BrowserTool<Name, Input, Answer>,
): typeof tool {
  return tool;
}

export function tabTool<Name extends string, Input extends TakesTab, Answer extends object>(
  tool: TabTool<Name, Input, Answer>,
): typeof tool {
  return tool;
}

export const tabArgument = z.union([tabId, z.literal('active')], 'expected a tab id or "active"').optional();

/** The tool's context adds the picture. The server's instructions explain it once, for every tool that takes it. */
export const lookArgument = z.boolean().optional();
