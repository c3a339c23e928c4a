// The library: `import { connect } from 'tabshot'`.

import type * as z from 'zod';
import type { Observation, StartOptions } from '../../tools/context.ts';
import { ALL_TOOLS, type TOOLS, toolNamed } from '../../tools/index.ts';
import type { LookAnswer } from '../../tools/picture.ts';
import { HostClient } from '../host-client.ts';

export type { Target } from '../../../protocol/model/target.ts';
export { type ErrorCode, TabshotError } from '../../../protocol/rpc/errors.ts';

type ToolName = (typeof TOOLS)[number]['name'];
type Named<Name extends ToolName> = Extract<(typeof TOOLS)[number], { name: Name }>;

export type Input<Name extends ToolName> = z.input<Named<Name>['input']>;
export type Answer<Name extends ToolName> = Awaited<ReturnType<Named<Name>['run']>>['answer'] &
  ('look' extends keyof Input<Name> ? Partial<LookAnswer & { image: Uint8Array }> : unknown) &
  (Name extends 'page_picked' ? { image?: Uint8Array } : unknown) &
  (Named<Name>['reach'] extends 'tab' | 'page' ? { tab: number } : unknown) & {
    browser?: string;
    /** In a blackout, what an action led to. Titles and URLs are left out then. */
    observation?: Observation;
    securityCodeAuthorizationReleased?: true;
  };

export interface CallOptions {
  signal?: AbortSignal;
  /** Called with a number from 0 to 1 as a long capture goes on. */
  onProgress?: (fraction: number) => void;
}

export interface ConnectOptions extends StartOptions {
  /** The name that the audit trail shows. */
  agent?: string;
}

type Method<Name extends ToolName, Extra = unknown> =
  Record<string, never> extends Input<Name>
    ? (input?: Input<Name>, options?: CallOptions) => Promise<Answer<Name> & Extra>
    : (input: Input<Name>, options?: CallOptions) => Promise<Answer<Name> & Extra>;

/** The session's method for each tool. */
const METHODS = {
  listBrowsers: 'browser_list',
  listTabs: 'tab_list',
  openTab: 'tab_open',
  closeTab: 'tab_close',
  navigate: 'page_navigate',
  screenshot: 'page_screenshot',
  emulate: 'page_emulate',
  snapshot: 'page_snapshot',
  steps: 'page_steps',
  click: 'page_click',
  fill: 'page_fill',
  upload: 'page_upload',
  press: 'page_press',
  hover: 'page_hover',
  drag: 'page_drag',
  scroll: 'page_scroll',
  answerDialog: 'page_dialog',
  readConsole: 'page_console',
  inspect: 'page_inspect',
  readRequests: 'page_requests',
  evaluate: 'page_evaluate',
  takePicked: 'page_picked',
  count: 'page_count',
  waitForSelector: 'page_wait',
  observe: 'page_observe',
  listTokens: 'vault_list',
  fillToken: 'vault_fill',
  handOff: 'session_handoff',
  recordOutcome: 'session_outcome',
  /** Ends this session and starts another. */
  start: 'session_start',
  /** Ends the session, which lets the program exit. */
  end: 'session_end',
} as const satisfies Record<string, ToolName>;

type Methods = { -readonly [Key in keyof typeof METHODS]: Method<(typeof METHODS)[Key]> };

/** Each method takes its tool's arguments, gives its answer, and rejects with a `TabshotError`. */
export interface Session extends Omit<Methods, 'screenshot'> {
  readonly id: number;
  /** Whether the session has started with the cookies of the token that `signedIn` named. */
  readonly signedIn: boolean;
  /** With `ifChanged` there is no `image` when nothing has changed. */
  screenshot: ((
    input: Input<'page_screenshot'> & { ifChanged: true },
    options?: CallOptions,
  ) => Promise<Answer<'page_screenshot'> & { image?: Uint8Array }>) &
    Method<'page_screenshot', { image: Uint8Array }>;
}

export async function connect({ agent = 'library', ...start }: ConnectOptions = {}): Promise<Session> {
  const client = new HostClient({ client: 'library', name: () => agent });
  let id = 0;
  let signedIn = false;
  async function call(name: ToolName, input: unknown, { signal, onProgress }: CallOptions = {}): Promise<unknown> {
    const { answer, image } = await client.call(
      toolNamed(name, ALL_TOOLS),
      { input, image: 'full' },
      { signal, onNote: onProgress },
    );
    if (name === 'session_start') [id, signedIn] = [Number(answer.session), answer.signedIn === true];
    return image ? { ...answer, image: Buffer.from(image.data, 'base64') } : answer;
  }

  const methods = Object.entries(METHODS).map(([method, name]) => [method, call.bind(undefined, name)]);
  // Each answer is the one that its tool's definition made in the host.
  const session: Session = {
    get id() {
      return id;
    },
    get signedIn() {
      return signedIn;
    },
    ...Object.fromEntries(methods),
  };
  await session.start(start);
  return session;
}
