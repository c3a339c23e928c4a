// page_fill. A form is one action, in which each field has its own wait for its target and its own record. In the end
// the fields are read again, as a page may change one a moment later or when another is filled.

import type { Acted, FieldText } from '../../../protocol/calls/act.ts';
import { dialogOpenError } from '../../../protocol/calls/dialog-words.ts';
import type { SiteRules } from '../../../protocol/model/policy.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { type Failure, failureOf, TabshotError } from '../../../protocol/rpc/errors.ts';
import { within } from '../../../protocol/rpc/waiting.ts';
import type { FieldNow } from '../../messages/form-calls.ts';
import { FRAME_WAIT_MS } from '../../messages/page-calls.ts';
import type { Job } from '../job/job.ts';
import type { Of } from './plan.ts';
import { type FillPlan, planFill } from './plan-fill.ts';
import type { ActionSender, SentAction } from './sender.ts';

const UNCHECKED = 'The page went on before the field could be checked.';

const named = (indexes: number[]): string => indexes.map((index) => `fields[${index}]`).join(', ') || 'none';

function interruption(dialog: Acted['dialog'], warnings: string[], sites: SiteRules): Failure {
  if (!dialog) {
    const message = 'The page went away or stopped answering, so the text was not typed. Look, and fill it again.';
    return { code: 'PAGE_CHANGED', message: [message, ...warnings].join(' ') };
  }
  const { code, message } = dialogOpenError(dialog, sites);
  return { code, message: `The text was not typed. ${message} Then fill the field again.` };
}

class FormFill {
  /** The fields that have been sent their text, in order. */
  readonly #sent: FillPlan[] = [];
  /** By index. */
  readonly #failures = new Map<number, Failure>();
  readonly #warnings = new Set<string>();

  constructor(
    private readonly sender: ActionSender,
    private readonly fields: FieldText[],
  ) {}

  async run(): Promise<SentAction> {
    const { job } = this.sender;
    let last: SentAction<FillPlan> | undefined;
    for (const [index, field] of this.fields.entries()) {
      const previous = last?.plan;
      try {
        last = await this.sender.send(() => planFill(job, field, previous));
      } catch (error) {
        if (job.signal.aborted || this.fields.length === 1) throw error;
        this.#failures.set(index, failureOf(error));
        break;
      }
      const { result, mayHaveText } = last.plan;
      this.#sent.push(last.plan);
      if (result?.fault) this.#failures.set(index, { code: 'VALUE_REJECTED', message: result.fault });
      if (!result && mayHaveText) this.#warnings.add(UNCHECKED);
      if (!result || result.fault) break;
    }
    if (!last) {
      const { code = 'INTERNAL', message = '' } = this.#failure() ?? {};
      throw new TabshotError(code, message);
    }
    await this.#readAgain(job).catch(ignoring('the page has gone or is busy, and the first reading stands'));
    // A fill checks its own result, so it need not say that its events came from a script.
    return { ...last, warnings: [...this.#warnings], failureOf: (acted) => this.#failureAfter(acted) };
  }

  /** A field that gave no result was interrupted by what the action has led to. */
  #failureAfter({ dialog, warnings }: Acted): Failure | undefined {
    const last = this.#sent.at(-1);
    const unfilled = this.#sent.length - (last?.mayHaveText ? 0 : 1);
    const causes = warnings.filter((warning) => !this.#warnings.has(warning));
    if (!last?.result && unfilled < this.fields.length)
      this.#failures.set(unfilled, interruption(dialog, causes, this.sender.job.policy));
    return this.#failure();
  }

  async #readAgain(job: Job): Promise<void> {
    const isLastOfItsField = ({ result }: FillPlan, index: number): boolean =>
      this.#sent.findLastIndex((other) => other.result?.control.ref === result?.control.ref) === index;
    const readable = this.#sent.filter((plan, index) => plan.result?.booked && isLastOfItsField(plan, index));
    const readings = [...Map.groupBy(readable, ({ document }) => document.frameId)].map(async ([frameId, plans]) => {
      const hasBooked = (kind: 'timer' | 'frame'): boolean => plans.some(({ result }) => result?.booked?.[kind]);
      const booked = { timer: hasBooked('timer'), frame: hasBooked('frame') };
      if (this.#sent.length === 1 && !booked.timer && !booked.frame) return;
      const document = await job.document(frameId);
      if (booked.timer || booked.frame) {
        await job.renderIfHidden().catch(ignoring('the fields are read as they stand'));
        await within(FRAME_WAIT_MS, document.call('afterBooked', booked));
      }
      const fields = await document.call(
        'readFields',
        plans.map(({ aim, text }) => ({ aim, text })),
      );
      for (const [at, plan] of plans.entries()) this.#note(this.#sent.indexOf(plan), fields[at]);
    });
    await Promise.all(readings);
  }

  #note(index: number, now: FieldNow | undefined): void {
    if (typeof now === 'object') this.#failures.set(index, { code: 'VALUE_REJECTED', message: now.fault });
    else if (now === 'gone' && index + 1 < this.#sent.length)
      this.#warnings.add(`${named([index])} was filled, and is no longer on the page.`);
  }

  #failure(): Failure | undefined {
    const failures = [...this.#failures].sort(([one], [other]) => one - other);
    const [[, first] = []] = failures;
    if (!first || this.fields.length === 1) return first;
    const others = [...this.fields.keys()].filter((index) => !this.#failures.has(index));
    const untried = others.filter((index) => index >= this.#sent.length);
    const sentences = [
      ...failures.map(([index, { message }]) => `${named([index])} failed: ${message}`),
      `Filled: ${named(others.filter((index) => index < this.#sent.length))}.`,
      ...(untried.length ? [`Not tried: ${named(untried)}.`] : []),
    ];
    return { code: first.code, message: sentences.join(' ') };
  }
}

export const fillForm = (sender: ActionSender, { target, text, more = [] }: Of<'fill'>): Promise<SentAction> =>
  new FormFill(sender, [{ target, text }, ...more]).run();
