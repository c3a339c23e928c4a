import { getDomain } from 'tldts';
import type { Question, SiteAnswer } from '../../protocol/calls/control.ts';
import type { Extension } from '../../protocol/calls/extension.ts';
import { isOnSite } from '../../protocol/model/sites.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';

/** One agent must not queue up questions without end. */
const MAX_OPEN = 4;

/** The domain that someone registered, if `host` is below it. A suffix such as co.uk or github.io has many owners. */
function parentDomainOf(host: string): string | undefined {
  const domain = getDomain(host, { allowPrivateDomains: true });
  return domain && domain !== host ? domain : undefined;
}

interface OpenQuestion {
  answer: Promise<SiteAnswer | undefined>;
  withdrawal: AbortController;
}

/**
 * What one session has asked the user about sites, or with `scripts` about scripts on hosts. A question outlasts the call that put it, so a late answer counts,
 * and calls about the same site share one question.
 */
export class SiteQuestions {
  /** The sites that the user has allowed for this session only. */
  readonly approved: string[] = [];
  readonly #open = new Map<string, OpenQuestion>();
  /** The hosts that got a "not now" which no call has heard yet. */
  readonly #unheardRefusals = new Set<string>();

  constructor(
    private readonly extension: Extension,
    private readonly agent: string,
    private readonly scripts?: true,
  ) {}

  /**
   * Resolves once the answer is in force. A question that was withdrawn, as by "always" or "never", gives undefined.
   * `waiting` aborts when the caller stops waiting, and a later "not now" is then kept for the next call.
   */
  async ask(host: string, waiting: AbortSignal): Promise<SiteAnswer | undefined> {
    if (this.#unheardRefusals.delete(host)) return 'not-now';
    const { agent, scripts } = this;
    const question = scripts ? { agent, host, scripts } : { agent, host, parent: parentDomainOf(host) };
    const answer = await (this.#open.get(host) ?? this.#put(question)).answer;
    if (!waiting.aborted) this.#unheardRefusals.delete(host);
    return answer;
  }

  /** A yes to a site is one to its subdomains too. A yes to scripts is not. */
  approve(host: string): void {
    this.approved.push(host);
    if (!this.scripts) this.withdraw((other) => isOnSite(`http://${other}`, this.approved));
  }

  /** Takes back the questions that no longer need an answer. */
  withdraw(isSettled: (host: string) => boolean): void {
    for (const [host, { withdrawal }] of this.#open) if (isSettled(host)) withdrawal.abort();
  }

  #put(question: Question): OpenQuestion {
    if (this.#open.size >= MAX_OPEN) {
      const hosts = [...this.#open.keys()].join(', ');
      throw new TabshotError('BUSY', `The user has yet to answer about ${hosts}. Ask them to do that first.`);
    }
    const withdrawal = new AbortController();
    const answer = this.extension
      .askUser(question, { signal: withdrawal.signal })
      .then(
        (given) => this.#keep(question, given),
        (error) => (withdrawal.signal.aborted ? undefined : Promise.reject(error)),
      )
      .finally(() => this.#open.delete(question.host));
    this.#open.set(question.host, { answer, withdrawal });
    return { answer, withdrawal };
  }

  #keep({ host, parent = host }: Question, answer: SiteAnswer): SiteAnswer {
    if (answer === 'not-now') this.#unheardRefusals.add(host);
    else this.approve(answer === 'session' ? host : parent);
    return answer;
  }
}
