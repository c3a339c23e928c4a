// `file:` URLs. No extension may read one without a browser setting, so the client serves the file on loopback and
// gives the host that address. The server ends when its tab is closed through tabshot, or with the session.
import { fileURLToPath } from 'node:url';
import * as z from 'zod';
import { messageOf, TabshotError } from '../../protocol/rpc/errors.ts';
import type { WireReply } from '../link/client-calls.ts';
import { isFileUrl } from '../tools/address.ts';
import { findPage } from './allowed-files.ts';
import type { FolderServer } from './folder-server.ts';

type Answer = WireReply['answer'];

const SERVERS_PER_TAB = 5;

const withUrl = z.object({ url: z.string() });
const withSteps = z.object({ steps: z.array(z.unknown()) });
const withWarnings = z.object({ tab: z.number(), warnings: z.array(z.string()) });

function fileUrlOf(input: unknown): string | undefined {
  const url = withUrl.safeParse(input).data?.url.trim();
  return url && isFileUrl(url) ? url : undefined;
}

/** The `file:` URLs among a tool's arguments, those of its steps too. */
export const fileUrlsIn = (input: unknown): string[] =>
  [input, ...(withSteps.safeParse(input).data?.steps ?? [])].flatMap((one) => fileUrlOf(one) ?? []);

/** The arguments with `url` in the place of that `file:` URL. */
export function withServedUrl(input: unknown, fileUrl: string, url: string): unknown {
  const steps = withSteps.safeParse(input).data?.steps.map((step) => withServedUrl(step, fileUrl, url));
  return Object.assign({}, input, steps && { steps }, fileUrlOf(input) === fileUrl && { url });
}

export function pathOfFileUrl(url: string): string {
  try {
    // On Windows a host in the URL would make this machine sign in to it.
    if (new URL(url).host) throw new Error('it names another machine');
    return fileURLToPath(url);
  } catch (error) {
    throw new TabshotError(
      'INVALID_INPUT',
      `The file: URL is no local path (${messageOf(error)}). Write file:///full/path.`,
    );
  }
}

export class LocalPages {
  /** By tab. A tab keeps its last few servers, as its history leads back to them. */
  readonly #servers = new Map<unknown, FolderServer[]>();

  /** Serves the file, and has `load` take a tab to its address. */
  async open<Reply extends { answer: Answer }>(
    fileUrl: string,
    admit: ((real: string) => Promise<void>) | undefined,
    load: (url: string) => Promise<Reply>,
    { outlivesFailure = false } = {},
  ): Promise<Reply> {
    const page = await findPage(pathOfFileUrl(fileUrl), admit);
    const server = await (await import('./folder-server.ts')).serveFolderOf(page);
    try {
      const { search, hash } = new URL(fileUrl);
      const reply = await load(server.url + search + hash);
      this.#keep(reply.answer.tab, server);
      return reply;
    } catch (error) {
      // A failure names no tab, so the server then lasts as long as the session.
      if (outlivesFailure) this.#keep(undefined, server);
      else server.close();
      throw error;
    }
  }

  #keep(tab: unknown, server: FolderServer): void {
    const servers = [...(this.#servers.get(tab) ?? []), server];
    if (servers.length > SERVERS_PER_TAB) servers.shift()?.close();
    // What the tab's earlier pages lacked is no news about this one.
    for (const earlier of servers.slice(0, -1)) earlier.takeMissing();
    this.#servers.set(tab, servers);
  }

  /** Adds a warning about the files that the tab's page did not get, since its picture lacks them. */
  warnOfMissing(answer: Answer): Answer {
    const { tab, warnings = [] } = withWarnings.safeParse(answer).data ?? {};
    // An answer in a blackout must not carry what a page chose.
    if (answer.observation || answer.redaction === 'blackout') return answer;
    const missing = this.#servers.get(tab)?.flatMap((server) => server.takeMissing()) ?? [];
    if (!missing.length) return answer;
    const warning = `The page did not get ${missing.join(', ')}. Only files in and below its own folder are served, and no hidden ones.`;
    return { ...answer, warnings: [...warnings, warning] };
  }

  closeTab(tab: unknown): void {
    for (const server of this.#servers.get(tab) ?? []) server.close();
    this.#servers.delete(tab);
  }

  closeAll(): void {
    for (const tab of this.#servers.keys()) this.closeTab(tab);
  }
}
