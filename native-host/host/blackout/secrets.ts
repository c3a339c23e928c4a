import type { Target } from '../../../protocol/model/target.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { keepOutOfLog } from '../../home/log.ts';
import type { LookOption, Observation, TabCall, ToolResult } from '../../tools/context.ts';
import { sessionHandoff, vaultFill } from '../../tools/secrets.ts';
import type { HostTool } from '../../tools/tool.ts';
import { tokenToType } from '../../vault/one-time-code.ts';
import { countSpend, refuseSpent } from '../../vault/spends.ts';
import { readToken, tokensOrNone } from '../../vault/store.ts';
import type { Delivery } from '../image/answer.ts';
import type { SendingCall } from '../recorder/send-action.ts';
import type { SignIns } from '../sign-in/sign-ins.ts';
import { withObservation } from './answers.ts';
import { Blackout } from './blackout.ts';
import { CardCode } from './card-code.ts';
import { EarlierLabels } from './earlier-labels.ts';
import { FillLock } from './fill-lock.ts';
import { refusal } from './fixed-errors.ts';
import { observe } from './observation.ts';
import { catchUp } from './observed-action.ts';
import { resolveTarget } from './targets.ts';

const UNCONFIRMED = {
  unresponsive: 'The page has not answered since the fill: it shows a dialog or is busy. Do not repeat the fill.',
  gone: "The field's page or frame went away as the value was typed, so it may have the value. Look before you fill again.",
};

type SecretCall = SendingCall & { delivery: Delivery };

export const startsBlackout = ({ name }: HostTool): boolean => name === vaultFill.name || name === sessionHandoff.name;

/** The two ways into a blackout, a fill and a handoff, and the blackout that follows. */
export class Secrets {
  readonly #fillLock = new FillLock();
  readonly signIns: SignIns;
  blackout: Blackout | undefined;
  #hasRunScript = false;

  /** `isHeaded` says that a private browser has a window that the user can see. */
  constructor(private readonly browser: { isPrivate: boolean; isHeaded: boolean; signIns: SignIns }) {
    this.signIns = browser.signIns;
  }

  /** Runs a call so that it does not span the start of a blackout. Every call of the gate passes here. */
  async inTurn(
    tool: HostTool,
    signal: AbortSignal,
    run: (signal: AbortSignal) => Promise<ToolResult>,
  ): Promise<ToolResult> {
    if (!this.browser.isPrivate) return run(signal);
    const result = await this.#fillLock.pass(
      startsBlackout(tool) ? 'alone' : tool.readOnly ? 'reads' : 'changes',
      signal,
      run,
    );
    const released = this.blackout?.cardCode.takeReleased();
    return released ? { ...result, answer: { ...result.answer, securityCodeAuthorizationReleased: true } } : result;
  }

  /** A script could read the cookies that the vault has given. */
  refuseScriptWhenSignedIn(): void {
    if (!this.signIns.wasRestored) return;
    throw new TabshotError(
      'READ_REFUSED',
      'This session began signed in, and a script could read that sign-in. Use the other tools.',
    );
  }

  /** Call it before a script is sent. It may leave a listener or a service worker behind that reads what is typed later. */
  noteScript(): void {
    this.#hasRunScript = true;
  }

  observe(call: TabCall): Promise<Observation> {
    return observe(call, this.blackout);
  }

  /**
   * Types a token's value into a field. The order is: every check, the blackout, the spend, the
   * records, and only then the value. So whatever happens to the page, the browser or the host, no fill goes unrecorded.
   */
  async fill(
    name: string,
    given: Target,
    options: LookOption,
    call: SecretCall,
  ): Promise<ToolResult<{ warnings: string[] }>> {
    const { extension, scope, signal, recorder } = call;
    const { tab } = scope;
    this.#refuseUnsafeBrowser();
    const stored = await readToken(name);
    (this.blackout?.cardCode ?? new CardCode()).refuseWrongOrder(stored, tab);
    refuseSpent(stored);
    const { kind, origins, frameOrigins, pages } = stored;
    const place = { ...scope, allowance: { kind, origins, frameOrigins, pages } };
    const target = this.blackout ? await resolveTarget(given, { ...call, blackout: this.blackout }) : given;
    const { control, origin, pageNames } = await extension.checkField({ ...place, target }, { signal });
    const token = await tokenToType(stored, signal);

    if (this.blackout) await catchUp(call, this.blackout);
    const blackout = await this.#startBlackout(call);
    blackout.beforeFill(token, pageNames);
    blackout.progressIn(tab).beforeFill(control.purpose ?? kind);
    await extension.prepareForAction({ tab });
    signal.throwIfAborted();
    const takeSpendBack = await countSpend(token);
    let mayBeSent = false;
    try {
      // From here on the call cannot be cancelled, or a record would stand for a fill that never was.
      signal.throwIfAborted();
      const warnings = await this.signIns.beforeFill(token);
      for (const eventType of kind === 'cc-number' ? (['token_fill', 'spend'] as const) : (['token_fill'] as const)) {
        const record = { tool: 'vault_fill', tab, control, eventType, page: { url: origin, title: '' } };
        await recorder?.add({ ...record, details: { actionType: eventType, tokenKind: kind } }, 'blackout', warnings);
      }
      call.onSent(true);
      mayBeSent = true;
      const onUnsent = (): void => {
        mayBeSent = false;
      };
      const outcome = await extension.writeSecret(
        { ...place, ref: control.ref, value: token.value },
        { onNote: onUnsent },
      );
      if (outcome === 'rejected') throw refusal('FILL_REJECTED');
      blackout.cardCode.noteFill(token, tab, (watch) => extension.untilLeft({ tab, origins }, { signal: watch }));
      if (outcome !== 'written') warnings.push(UNCONFIRMED[outcome]);
      return await withObservation({ warnings }, options, { ...call, blackout });
    } finally {
      if (!mayBeSent) await takeSpendBack().catch(ignoring('a spend that stays counted is on the safe side'));
    }
  }

  /** Asks the user to take over. It does not wait for them to hand back. */
  async handOff(call: SecretCall): Promise<ToolResult<{ pending: boolean }>> {
    const { tab } = call.scope;
    this.#refuseUnsafeBrowser();
    if (!this.browser.isHeaded) {
      throw new TabshotError(
        'PRIVATE_SESSION_REQUIRED',
        'The user cannot see this browser. Use session_start {private: true, headed: true}.',
      );
    }
    const page = await call.extension.getTab({ tab });
    const blackout = await this.#startBlackout(call);
    blackout.handoff = 'pending';
    call.extension.handOff({ tab }).then(
      () => {
        blackout.handoff = 'returned';
      },
      () => {
        blackout.handoff = 'failed';
      },
    );
    const details = { actionType: 'handoff' };
    await call.recorder?.add({ tool: 'session_handoff', tab, page, eventType: 'handoff', details }, 'blackout', []);
    return withObservation({ pending: true }, {}, { ...call, blackout });
  }

  #refuseUnsafeBrowser(): void {
    if (this.browser.isPrivate && !this.#hasRunScript) return;
    if (this.browser.isPrivate) {
      throw new TabshotError(
        'SCRIPT_HAS_RUN',
        'A script has run in this browser, and could read what is typed. Use session_start {private: true} for a new one, and run no script there.',
      );
    }
    throw new TabshotError(
      'PRIVATE_SESSION_REQUIRED',
      'This works only in a private browser, which is erased afterwards. Use session_start {private: true}.',
    );
  }

  async #startBlackout({ extension, scope, signal, recorder }: SendingCall): Promise<Blackout> {
    if (this.blackout) return this.blackout;
    const [viewport, tokens, observed] = await Promise.all([
      extension.viewportOf({ tab: scope.tab }),
      tokensOrNone(),
      extension.observe(scope, { signal }).catch(ignoring('a handoff may be for a page that cannot be read')),
    ]);
    const labels = new EarlierLabels(observed?.documents.flatMap(({ controls }) => controls) ?? []);
    const blackout = new Blackout(viewport, labels);
    if (observed) blackout.progressIn(scope.tab).startFrom(observed);
    blackout.addListedOrigins(tokens);
    blackout.onObservation = (observation) => this.signIns.noteObservation(observation);
    this.blackout = blackout;
    keepOutOfLog(blackout.values);
    await recorder?.flush();
    return blackout;
  }
}
