// page_fill. Each field is an action of its own, with its own record and its own wait for the target. They share one
// connection while none has to wait. In the end the fields are read again, as a page may change one a moment later or
// when another is filled.
import type { Acted, FieldText } from '../../../protocol/calls/act.ts';
import { dialogOpenError } from '../../../protocol/calls/dialog-words.ts';
import type { SiteRules } from '../../../protocol/model/policy.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { type Failure, failureOf } from '../../../protocol/rpc/errors.ts';
import { within } from '../../../protocol/rpc/waiting.ts';
import type { FieldNow } from '../../messages/form-calls.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';
import type { Of, Plan } from './plan.ts';
import { type FillPlan, planFill } from './plan-fill.ts';

/** A hidden tab in Firefox gets an animation frame once a second. */
const BOOKED_MS = 1300;

const UNCHECKED = 'The page went on before the field could be checked.';

export interface Performer {
  /** Runs `work` in the tab, and again for as long as a target is waited for. */
  inTab: (work: (connection: TabConnection) => Promise<void>) => Promise<void>;
  carryOut: (connection: TabConnection, plan: Plan) => Promise<Acted>;
}

const named = (indexes: number[]): string => indexes.map((index) => `fields[${index}]`).join(', ') || 'none';

function interruption(dialog: Acted['dialog'], warnings: string[], sites: SiteRules): Failure {
  if (!dialog) {
    const message = 'The page went away or stopped answering, so the text was not typed. Look, and fill it again.';
    return { code: 'PAGE_CHANGED', message: [message, ...warnings].join(' ') };
  }
  const { code, message } = dialogOpenError(dialog, sites);
  return { code, message: `The text was not typed. ${message} Then fill the field again.` };
}

class FieldsFill {
  /** The fields that have been sent their text, in order. */
  readonly #sent: FillPlan[] = [];
  /** By index. */
  readonly #failures = new Map<number, Failure>();
  readonly #warnings = new Set<string>();
  readonly #acted: Acted = { navigated: false, opened: [], warnings: [] };
  #ended = false;

  constructor(
    private readonly fields: FieldText[],
    private readonly blackout: boolean,
    private readonly performer: Performer,
  ) {}

  async run(signal: AbortSignal): Promise<Acted> {
    try {
      while (!this.#ended) await this.performer.inTab((connection) => this.#fillFrom(connection));
    } catch (error) {
      if (signal.aborted || this.fields.length === 1) throw error;
      this.#failures.set(this.#sent.length, failureOf(error));
    }
    return { ...this.#acted, warnings: [...this.#warnings], failure: this.#failure() };
  }

  /** Returns early at a field that is not ready, which then gets the whole wait for its target. */
  async #fillFrom(connection: TabConnection): Promise<void> {
    const first = this.#sent.length;
    for (const field of this.fields.slice(first)) {
      try {
        if (!(await this.#fill(connection, field))) break;
      } catch (error) {
        if (this.#sent.length > first) return;
        throw error;
      }
    }
    this.#ended = true;
    await this.#readAgain(connection).catch(ignoring('the page has gone or is busy, and the first reading stands'));
  }

  /** Whether the next field may follow. */
  async #fill(connection: TabConnection, field: FieldText): Promise<boolean> {
    const index = this.#sent.length;
    const plan = await planFill(connection, field, { blackout: this.blackout, previous: this.#sent.at(-1) });
    const { navigated, opened, warnings, ...latest } = await this.performer.carryOut(connection, plan);
    this.#sent.push(plan);
    Object.assign(this.#acted, latest, { navigated: navigated || this.#acted.navigated });
    this.#acted.opened.push(...opened);
    for (const warning of warnings) this.#warnings.add(warning);
    const { result } = plan;
    if (result?.fault) this.#failures.set(index, { code: 'VALUE_REJECTED', message: result.fault });
    if (!result && plan.mayHaveText) this.#warnings.add(UNCHECKED);
    const unfilled = plan.mayHaveText ? index + 1 : index;
    if (!result && unfilled < this.fields.length)
      this.#failures.set(unfilled, interruption(latest.dialog, warnings, connection.policy));
    return result !== undefined && !result.fault;
  }

  async #readAgain(connection: TabConnection): Promise<void> {
    const isLastOfItsField = ({ result }: FillPlan, index: number): boolean =>
      this.#sent.findLastIndex((other) => other.result?.control.ref === result?.control.ref) === index;
    const readable = this.#sent.filter((plan, index) => plan.result?.booked && isLastOfItsField(plan, index));
    const readings = [...Map.groupBy(readable, ({ link }) => link.frameId)].map(async ([frameId, plans]) => {
      const hasBooked = (kind: 'timer' | 'frame'): boolean => plans.some(({ result }) => result?.booked?.[kind]);
      const booked = { timer: hasBooked('timer'), frame: hasBooked('frame') };
      if (this.#sent.length === 1 && !booked.timer && !booked.frame) return;
      const link = await connection.link(frameId);
      if (booked.timer || booked.frame) {
        await connection.renderIfHidden().catch(ignoring('the fields are read as they stand'));
        await within(BOOKED_MS, link.call('afterBooked', booked));
      }
      const fields = await link.call(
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

export function fillFields(
  { target, text, more = [] }: Of<'fill'>,
  blackout: boolean,
  performer: Performer,
  signal: AbortSignal,
): Promise<Acted> {
  return new FieldsFill([{ target, text }, ...more], blackout, performer).run(signal);
}
