import { randomInt } from 'node:crypto';
import { Mutex } from 'async-mutex';
import type { Emulation } from '../../protocol/model/emulation.ts';
import { parseInput, routes } from '../../protocol/rpc/contract.ts';
import { ignoring } from '../../protocol/rpc/debug-log.ts';
import { failureOf, hasCode, TabshotError } from '../../protocol/rpc/errors.ts';
import type { CallOptions } from '../../protocol/rpc/peer.ts';
import { readConfig } from '../home/config.ts';
import { unlessPaused } from '../home/pause.ts';
import {
  type CallNote,
  endedByUser,
  MAX_REQUEST_BYTES,
  MAY_HAVE_ACTED,
  type SessionClaim,
  sessionCalls,
  type WireReply,
} from '../link/client-calls.ts';
import { type Connection, dial } from '../link/dial.ts';
import type { ClientContext, EndAnswer, ListedBrowser, StartAnswer, StartOptions } from '../tools/context.ts';
import type { Call, Tool } from '../tools/tool.ts';
import { admitAgentFile, uploadPathsIn } from './allowed-files.ts';
import { CallOrder } from './call-order.ts';
import { findHost, listBrowsers } from './find-host.ts';
import { fileUrlsIn, LocalPages, withServedUrl } from './local-pages.ts';
import { restoreSignIn, sealSignIns } from './sign-in.ts';
import { OfferedFiles, readUploads } from './upload-files.ts';
import { withUsersCommands } from './users-commands.ts';

/** A session as the client holds it, so that it outlives a host. */
interface Bound {
  id: number;
  connection: Connection;
  /** The session's tab, and the browser run in which that id holds. */
  resume?: SessionClaim['resume'];
  newTabs?: Emulation;
  /** Whether answers name the browser, because there were several. */
  named: boolean;
  signIn?: Pick<StartAnswer, 'signedIn' | 'warnings'>;
  closePrivate?: () => Promise<void>;
}

/** `markSent` lets the next call go (call-order.ts). */
type Sending = CallOptions<number> & { markSent: () => void };

const LEAVE_MS = 3000;

const newSessionId = (): number => randomInt(1e11, 1e12);

const outcomeUnknown = ({ name }: Tool): TabshotError =>
  new TabshotError(
    'OUTCOME_UNKNOWN',
    `The link to the browser broke after ${name} may have been sent, so it may have taken effect. Look at the page before you repeat it.`,
  );

/** Adds to a time-out that the action may have been sent. When a pause stops the call, the gate adds that. Steps say what was done. */
function stoppedAfterSending(error: unknown): unknown {
  const { code, message } = failureOf(error);
  if (code !== 'TIMEOUT') return error;
  return new TabshotError(code, `${message} ${MAY_HAVE_ACTED}`);
}

/** Takes calls to the right host. MCP, the CLI and the library each hold one. */
export class HostClient implements ClientContext {
  #bound: Bound | undefined;
  #startFailed = false;
  /** Set from the user's End session until the next `start`, whatever restarts meanwhile. */
  #isEndedByUser = false;
  readonly #offered = new OfferedFiles();
  readonly #routes = routes(sessionCalls, {
    readFilePiece: (piece) => this.#offered.readPiece(piece),
    endedByUser: () => {
      this.#isEndedByUser = true;
    },
  });
  /** Lets the session and its connection be changed by one caller at a time. */
  readonly #changes = new Mutex();
  readonly order = new CallOrder();
  readonly #localPages = new LocalPages();

  /** `agent` gives its name for the trail. Without one, as in a terminal, calls belong to no session. */
  constructor(private readonly agent?: { client: SessionClaim['client']; name: () => string }) {}

  /** It takes the tool and not its name, so that a command loads only the tools that it uses. */
  call(
    tool: Tool,
    request: Omit<Call, 'name'>,
    options?: CallOptions<number> & { roots?: string[] },
  ): Promise<Pick<WireReply, 'answer' | 'image'>> {
    const call = (markSent: () => void) => this.#call(tool, request, { ...options, markSent });
    return withUsersCommands(this.order.run(tool, request.input, call, options?.signal));
  }

  async #call(
    tool: Tool,
    request: Omit<Call, 'name'>,
    options: Sending & { roots?: string[] },
  ): Promise<Pick<WireReply, 'answer' | 'image'>> {
    // The gate parses it again; here a mistake is named even when no browser is connected.
    const input = parseInput(tool.input, request.input ?? {});
    if (tool.reach === 'client') {
      // A change of session takes `#changes` before any later call can, and those wait there.
      options.markSent();
      return { answer: { ...(await tool.run(input, this, options.signal)).answer } };
    }

    const paths = uploadPathsIn(input);
    if (paths) {
      const read = await readUploads(paths, options.roots);
      return this.#offered.during(read, (files) => this.#send(tool, { ...request, files }, options));
    }
    // A person at a terminal may name any file.
    const admit = this.agent && ((real: string) => admitAgentFile(real, options.roots));
    const load = (given: unknown): Promise<Pick<WireReply, 'answer' | 'image'>> => {
      const [fileUrl] = fileUrlsIn(given);
      if (!fileUrl) return this.#send(tool, { ...request, input: given }, options);
      return this.#localPages.open(fileUrl, admit, (url) => load(withServedUrl(given, fileUrl, url)), {
        outlivesFailure: tool.hasSteps === true,
      });
    };
    const { answer, image } = await load(request.input);
    if (tool.name === 'tab_close') this.#localPages.closeTab(answer.tab);
    return { answer: this.#localPages.warnOfMissing(answer), image };
  }

  async #send(
    tool: Tool,
    request: Omit<Call, 'name'>,
    { signal, onNote, markSent }: Sending,
  ): Promise<Pick<WireReply, 'answer' | 'image'>> {
    const call = { name: tool.name, ...request };
    if (Buffer.byteLength(JSON.stringify(call)) > MAX_REQUEST_BYTES - 1024) {
      throw new TabshotError('INVALID_INPUT', 'The arguments are larger than 1 MiB.');
    }

    const bound = await this.#changes.runExclusive(() => this.#connected(signal));
    const { calls, status, close } = bound.connection;
    let sent = false;
    const hear = (note: CallNote): void => {
      if (typeof note === 'number') onNote?.(note);
      else sent = note.sent;
    };
    signal?.throwIfAborted();
    markSent();
    const { answer, image, tab, ...kept } = await calls.tool(call, { signal, onNote: hear }).catch((error) => {
      if (!hasCode(error, 'NO_BROWSER'))
        throw sent && tool.recordsItself && !tool.hasSteps ? stoppedAfterSending(error) : error;
      // That host is about to exit, and the next call must look for its successor.
      close();
      throw sent ? outcomeUnknown(tool) : error;
    });
    if (tab !== undefined) bound.resume = { tab, ...kept, run: status.run };
    return { answer: bound.named ? { ...answer, browser: status.browser.id } : answer, image };
  }

  browsers(): Promise<ListedBrowser[]> {
    return listBrowsers();
  }

  start(options: StartOptions, signal?: AbortSignal): Promise<StartAnswer> {
    return withUsersCommands(
      this.#changes.runExclusive(async () => {
        const ended = await this.#release();
        this.#isEndedByUser = false;
        this.#startFailed = Boolean(options.private || options.browser);
        const { id, connection, signIn } = await this.#bind(options, signal);
        this.#startFailed = false;
        const started = { session: id, browser: connection.status.browser.id, private: options.private ?? false };
        const warnings = [...(ended.warnings ?? []), ...(signIn?.warnings ?? [])];
        return { ...started, ...signIn, ...(warnings.length > 0 && { warnings }) };
      }),
    );
  }

  end(): Promise<EndAnswer> {
    return this.#changes.runExclusive(() => this.#release());
  }

  #claim(id: number, resume?: Bound['resume']): SessionClaim | undefined {
    return this.agent && { id, client: this.agent.client, agent: this.agent.name().slice(0, 200), resume };
  }

  async #connected(signal?: AbortSignal): Promise<Bound> {
    if (this.#isEndedByUser) throw endedByUser();
    // Calls meant for a private or a named browser must never drift to another.
    if (this.#startFailed)
      throw new TabshotError(
        'NO_BROWSER',
        'session_start failed. Call it again, or session_end to use the usual browser.',
      );
    const bound = this.#bound ?? (await this.#bind({}, signal));
    if (!bound.connection.closed.aborted) return bound;
    if (bound.closePrivate) {
      throw new TabshotError('NO_BROWSER', 'The private browser has ended. Use session_start for a new one.');
    }
    const wanted = bound.connection.status.browser.id;
    const introduction = { session: this.#claim(bound.id, bound.resume), newTabs: bound.newTabs };
    bound.connection = await findHost({ wanted, expected: true, introduction, routes: this.#routes, signal });
    return bound;
  }

  async #bind(options: StartOptions, signal?: AbortSignal): Promise<Bound> {
    const id = newSessionId();
    const config = await readConfig();
    if (options.private) this.#bound = await this.#bindPrivate(id, options, signal);
    else {
      const wanted = options.browser ?? config.browser;
      const { viewport, scale, colorScheme } = options;
      const newTabs = (viewport ?? scale ?? colorScheme) ? { viewport, scale, colorScheme } : undefined;
      const introduction = { session: this.#claim(id), newTabs };
      const connection = await findHost({ wanted, expected: false, introduction, routes: this.#routes, signal });
      this.#bound = { id, connection, newTabs, named: connection.among > 1 };
    }
    const { tab, run } = this.#bound.connection.status;
    if (tab !== undefined) this.#bound.resume = { tab, run };
    return this.#bound;
  }

  async #bindPrivate(id: number, options: StartOptions, signal?: AbortSignal): Promise<Bound> {
    const { launchPrivate } = await import('../private-browser/launch.ts');
    const launched = await unlessPaused((paused) =>
      launchPrivate(options, signal ? AbortSignal.any([signal, paused]) : paused),
    );
    let connection: Connection | undefined;
    try {
      connection = await dial(launched.listing, { session: this.#claim(id) }, this.#routes);
      connection.closed.addEventListener('abort', () => void launched.close());
      const asker = { isAgent: this.agent !== undefined, signal };
      const signIn = options.signedIn ? await restoreSignIn(connection, options.signedIn, asker) : undefined;
      return { id, connection, named: false, signIn, closePrivate: launched.close };
    } catch (error) {
      connection?.close();
      await launched.close();
      throw error;
    }
  }

  async #release(): Promise<EndAnswer> {
    const bound = this.#bound;
    this.#bound = undefined;
    this.#startFailed = false;
    // `leave` lets the trail take the picture of the last typing while the page is still open. If that fails, the
    // record is kept and marked as having no picture.
    await bound?.connection.calls
      .leave({}, { signal: AbortSignal.timeout(LEAVE_MS) })
      .catch(ignoring('the host has gone or is slow'));
    const ended = bound?.closePrivate ? await sealSignIns(bound.connection) : {};
    bound?.connection.close();
    this.#localPages.closeAll();
    await bound?.closePrivate?.();
    return ended;
  }
}
