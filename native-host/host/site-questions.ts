import type { SiteAnswer } from '../../protocol/calls/control.ts';
import type { Extension } from '../../protocol/calls/extension.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { updateConfig } from '../home/config.ts';

/** More windows than this would bury the user's screen. */
const MAX_OPEN = 4;

/**
 * What one session has asked the user about sites. A question outlasts the call that put it, so a late answer counts,
 * and calls about the same site share one window.
 */
export class SiteQuestions {
  /** The sites that the user has allowed for this session only. */
  readonly approved: string[] = [];
  readonly #open = new Map<string, { answer: Promise<SiteAnswer>; window: AbortController }>();

  constructor(
    private readonly extension: Extension,
    private readonly agent: string,
  ) {}

  /** Resolves once the answer is in force. A question that was withdrawn gives undefined. */
  async ask(host: string): Promise<SiteAnswer | undefined> {
    const { answer, window } = this.#open.get(host) ?? this.#put(host);
    return answer.catch((error) => (window.signal.aborted ? undefined : Promise.reject(error)));
  }

  /** Closes the windows whose questions no longer need an answer. */
  withdraw(isSettled: (host: string) => boolean): void {
    for (const [host, { window }] of this.#open) if (isSettled(host)) window.abort();
  }

  #put(host: string): { answer: Promise<SiteAnswer>; window: AbortController } {
    if (this.#open.size >= MAX_OPEN) {
      const hosts = [...this.#open.keys()].join(', ');
      throw new TabshotError('BUSY', `The user has yet to answer about ${hosts}. Ask them to do that first.`);
    }
    const window = new AbortController();
    const answer = this.extension
      .askUser({ agent: this.agent, host }, { signal: window.signal })
      .then((given) => this.#keep(host, given))
      .finally(() => this.#open.delete(host));
    this.#open.set(host, { answer, window });
    return { answer, window };
  }

  async #keep(host: string, answer: SiteAnswer): Promise<SiteAnswer> {
    if (answer === 'session') this.approved.push(host);
    const list = answer === 'always' ? 'allowedHosts' : answer === 'never' ? 'blockedHosts' : undefined;
    if (list) await updateConfig((config) => ({ [list]: [...new Set([...config[list], host])] }));
    return answer;
  }
}
