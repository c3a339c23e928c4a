import * as z from 'zod';
import type { Scope } from '../../protocol/calls/act.ts';
import { tabId } from '../../protocol/calls/tabs.ts';
import type { Picture } from '../../protocol/model/picture.ts';
import type { Target } from '../../protocol/model/target.ts';
import type { HostClient } from '../clients/host-client.ts';
import type { Config } from '../home/config.ts';
import type { Blackout } from '../host/blackout/blackout.ts';
import type { Browser } from '../host/browser.ts';
import type { Session } from '../host/session.ts';

export interface Call {
  name: string;
  input?: unknown;
  /** Which image the client wants back: the whole one, one within a model's limits, or none. */
  image: 'full' | 'inline' | 'none';
}

export interface Context {
  browser: Browser;
  session: Session;
  config: Config;
  signal: AbortSignal;
  progress: (fraction: number) => void;
  image: Call['image'];
}

export interface TabContext extends Context {
  tab: number;
  /** Refuses a blocked site. The gate has called it; call it again after reading, as the page can move meanwhile. */
  checkTab: () => Promise<void>;
}

export interface BlackoutContext extends TabContext {
  blackout: Blackout;
}

/**
 * What a tool may do once a secret has been filled: nothing; the same as before, because its answer never has text
 * or pixels of a page; or what a handler of its own allows.
 */
type InBlackout<Input, Ctx> =
  | 'refused'
  | 'same'
  | {
      /** It never looks at the page, so any target will do. */
      leavesPageAlone?: true;
      run(input: Input, context: Ctx & { blackout: Blackout }): Promise<Outcome>;
    };

export interface Outcome<Answer extends object = object> {
  answer: Answer;
  picture?: Picture;
}

interface Described<Name extends string, Input extends z.ZodType> {
  name: Name;
  /** For a model: when to use the tool and what it costs. */
  description: string;
  input: Input;
  /** Whether it leaves the browser and its pages as they are. */
  readOnly: boolean;
  /** It ends a stretch of typing by itself, or types on. Before any other tool that changes things, the gate does. */
  recordsItself?: true;
  /** No other call may be under way while it runs. */
  startsBlackout?: true;
  /** It may run while the user has the page, like the tools that only look. */
  duringHandoff?: true;
}

/** Chooses a browser or a session, so it runs in the client. */
export interface ClientTool<
  Name extends string = string,
  Input extends z.ZodType = z.ZodType,
  Answer extends object = object,
> extends Described<Name, Input> {
  reach: 'client';
  inBlackout: 'same';
  run(input: z.output<Input>, client: HostClient, signal?: AbortSignal): Promise<Outcome<Answer>>;
}

export interface BrowserTool<
  Name extends string = string,
  Input extends z.ZodType = z.ZodType,
  Answer extends object = object,
> extends Described<Name, Input> {
  reach: 'browser';
  inBlackout: InBlackout<z.output<Input>, Context>;
  run(input: z.output<Input>, context: Context): Promise<Outcome<Answer>>;
}

type TakesTab = z.ZodType<{ tab?: number | 'active' | undefined; target?: Target | undefined }>;

/** Runs in its tab's queue. With `page` it uses the content of the tab and its frames; with `tab`, only the tab. */
export interface TabTool<
  Name extends string = string,
  Input extends TakesTab = TakesTab,
  Answer extends object = object,
> extends Described<Name, Input> {
  reach: 'tab' | 'page';
  inBlackout: InBlackout<z.output<Input>, TabContext>;
  /** Naming a tab makes it the session's, unless this is set. */
  leavesSessionTab?: true;
  /** It only watches, so it stays out of the queue: what it waits for may be another call's doing. */
  unqueued?: true;
  run(input: z.output<Input>, context: TabContext): Promise<Outcome<Answer>>;
}

export type HostTool = BrowserTool | TabTool;
export type Tool = ClientTool | HostTool;

export function clientTool<Name extends string, Input extends z.ZodType, Answer extends object>(
  tool: ClientTool<Name, Input, Answer>,
): typeof tool {
  return tool;
}

export function browserTool<Name extends string, Input extends z.ZodType, Answer extends object>(
  tool: BrowserTool<Name, Input, Answer>,
): typeof tool {
  return tool;
}

export function tabTool<Name extends string, Input extends TakesTab, Answer extends object>(
  tool: TabTool<Name, Input, Answer>,
): typeof tool {
  return tool;
}

export const scopeOf = ({ tab, config }: TabContext): Scope => ({ tab, blockedHosts: config.blockedHosts });

export const tabArgument = z.union([tabId, z.literal('active')], 'expected a tab id or "active"').optional();

export const urlArgument = z
  .string()
  .max(65_536)
  .refine(
    (text) => /^https?:$/.test(URL.parse(text)?.protocol ?? ''),
    'expected a URL that starts with http:// or https://',
  );
