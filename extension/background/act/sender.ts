// Sends an action, or one field of a form, or one of several keys:
//  1. find its element (plan.ts), and bring that in reach. A link or a form to a site that is not allowed ends the call
//     here, and the host asks the user. It also ends if the tab has changed its site (admitted-sites.ts);
//  2. all at once: take the pointer's before frame, have the host store the record (action-record.ts), begin to watch
//     the page, and tell the client that the action may be sent;
//  3. send it. The page looks for the target once more as it does, and a refusal takes step 2 back and starts over.
import type { Acted, ActRequest } from '../../../protocol/calls/act.ts';
import { recordingCalls } from '../../../protocol/calls/recording.ts';
import { askAbout } from '../../../protocol/model/sites.ts';
import type { ReadFilePiece } from '../../../protocol/model/upload.ts';
import { caller } from '../../../protocol/rpc/contract.ts';
import { ignoring, timed } from '../../../protocol/rpc/debug-log.ts';
import { hasCode, messageOf } from '../../../protocol/rpc/errors.ts';
import type { Peer } from '../../../protocol/rpc/peer.ts';
import { unlessAborted, within } from '../../../protocol/rpc/waiting.ts';
import type { Effect } from '../../messages/input-calls.ts';
import { unresponsive } from '../../messages/page-calls.ts';
import { keepUserInFront } from '../access/front-tab.ts';
import { refuseAfterCancel } from '../access/request-guard.ts';
import type { Job } from '../job/job.ts';
import { bringInReach, freeSpot, type Spot } from '../job/locate.ts';
import { retryInPage } from '../job/retry.ts';
import { ActionEffects } from '../settle/action-effects.ts';
import type { BrowserTab } from '../tab/browser-tab.ts';
import { wasNotSent } from '../tab/input.ts';
import type { TabRecorder } from '../trail/tab-recorder.ts';
import { ActionRecord } from './action-record.ts';
import type { AdmittedSites } from './admitted-sites.ts';
import { focusDocument } from './frame-focus.ts';
import type { Plan } from './plan.ts';

/** A handler that has not returned in this time has opened a dialog, or is stuck. */
const HANDLER_MS = 2500;

const SCRIPT_INPUT = 'So the events came from a script, which a page may ignore.';

/** An action whose events may have reached the page. Of a form it is the last field, as the end of all of them. */
export interface SentAction<Planned extends Plan = Plan> {
  plan: Planned;
  /** Absent when the trail is off. */
  record: ActionRecord | undefined;
  /** The tab as it was before the first event, and the time of that. */
  before: BrowserTab;
  since: number;
  sentAt: number;
  effects: ActionEffects;
  /** What the page said of the events, or why it has said nothing. */
  outcome: { effect: Effect } | { error: unknown };
  warnings: string[];
  /** Of a form: says what has failed, given what the action has led to. */
  failureOf?: (acted: Acted) => Acted['failure'];
}

interface SenderParts {
  host: Pick<Peer, 'call'>;
  sites: AdmittedSites;
  recorder: TabRecorder | undefined;
}

export class ActionSender {
  /** Of the document in which an upload's target was first found. */
  uploadDocument: number | undefined;
  #first: SentAction | undefined;
  #lastRecord: ActionRecord | undefined;

  constructor(
    readonly job: Job,
    readonly request: ActRequest,
    private readonly parts: SenderParts,
  ) {}

  readonly readFilePiece: ReadFilePiece = (piece) =>
    caller(recordingCalls, this.parts.host).readFilePiece({ ...piece, call: this.request.call }, this.job);

  /** Waits for the target. It fails only if the page has had nothing. */
  async send<Planned extends Plan>(findTarget: () => Promise<Planned>): Promise<SentAction<Planned>> {
    const { job, request } = this;
    const { sites, recorder } = this.parts;
    const sent = await retryInPage(job, async () => {
      await sites.check([await job.document()]);
      const warnings = await this.#holdTab();
      const plan = await findTarget();
      const inFrames = [plan.document, plan.endsIn ?? plan.document].filter(({ frameId }) => frameId !== 0);
      if (inFrames.length) await sites.check(inFrames);
      const record = recorder && new ActionRecord(recorder, job, request, plan, this.#lastRecord);
      const spot = await this.#bringInReach(plan, record);
      try {
        const effects = await this.#getReady(plan, record, spot);
        const sentAt = Date.now();
        const { before = job.browserTab, since = sentAt } = this.#first ?? {};
        return { plan, record, before, since, sentAt, effects, warnings, outcome: await this.#sendEvents(plan, spot) };
      } catch (error) {
        record?.withdraw();
        await this.#markSent(false).catch(ignoring('the call has ended'));
        throw error;
      }
    });
    this.#first ??= sent;
    this.#lastRecord = sent.record;
    if ('effect' in sent.outcome) await sent.record?.noteEffect(sent.outcome.effect);
    return sent;
  }

  /** Gives the warning, if the input cannot be real for that. */
  async #holdTab(): Promise<string[]> {
    refuseAfterCancel();
    try {
      await this.job.driver.hold();
      return [];
    } catch (error) {
      if (!hasCode(error, 'DEBUGGER_UNAVAILABLE')) throw error;
      return [`${messageOf(error).replace(/\. .*/, '.')} ${SCRIPT_INPUT}`];
    }
  }

  /** With its first field a form has been sent, whatever becomes of the others. */
  async #markSent(sent: boolean): Promise<void> {
    if (!this.#first)
      await caller(recordingCalls, this.parts.host).markSent({ call: this.request.call, sent }, this.job);
  }

  /** Also begins the frames that must show the page from before the action. */
  async #bringInReach(plan: Plan, record: ActionRecord | undefined): Promise<Spot | undefined> {
    const { job } = this;
    const { findSpot } = plan;
    const { kind } = this.request.action;
    if (kind === 'evaluate') return void record?.beginBeforeFrame();
    const isPointer = ['click', 'hover', 'drag'].includes(kind);
    // Unless the page must scroll, one frame serves the last action and this one, or all the fields of a form.
    const inReach =
      findSpot &&
      (await freeSpot(job, plan, async () => plan.spot ?? findSpot()).catch(ignoring('it is brought in reach below')));
    if (!inReach || !(isPointer || this.#first)) await record?.takeOwedFrames();
    else if (this.#first) record?.shareFrame();
    const spot = inReach ?? (findSpot && (await bringInReach(job, plan, findSpot)));
    if (job.policy.allowedHosts) askAbout(await plan.destination?.(spot?.local), job.policy);
    if (spot && isPointer) record?.beginBeforeFrame();
    return spot;
  }

  async #getReady(plan: Plan, record: ActionRecord | undefined, spot: Spot | undefined): Promise<ActionEffects> {
    const { job } = this;
    const { document } = plan;
    const effects = this.#first?.effects ?? new ActionEffects(job);
    const { look, read } = this.request;
    const { blackout = false } = job.policy;
    const watched = { blackout, waits: plan.event.eventType !== 'input' || (look ?? read) !== undefined };
    const ready = Promise.all([
      record?.store(spot),
      this.#markSent(true),
      plan.isInSameDocument || timed('watch the page', effects.watch(document, watched)),
      this.#first ?? keepUserInFront(job.tab, job.browserTab, job.ended),
    ]);
    await unlessAborted(ready, job.signal);
    if (plan.aim && !plan.keepsFocus && !plan.isInSameDocument) await focusDocument(job, document);
    job.pageSignal.throwIfAborted();
    document.closed.throwIfAborted();
    return effects;
  }

  /** It fails only if the page has had nothing. */
  async #sendEvents(plan: Plan, spot: Spot | undefined): Promise<SentAction['outcome']> {
    const { tab, driver, ended } = this.job;
    tab.lastPicture = undefined;
    if (!this.#first) ended.addEventListener('abort', tab.work.begin('effects'));
    try {
      const ms = driver.input.leadMs + (plan.sendMs ?? HANDLER_MS);
      const sending = tab.work.during('input', () => within(ms, plan.send(spot?.local)));
      const effect = await timed('send the action', sending);
      return effect ? { effect } : { error: unresponsive() };
    } catch (error) {
      if (wasNotSent(error)) throw error;
      // If the document unloads before it answers, the action is taken to have caused that navigation.
      return hasCode(error, 'PAGE_CHANGED') ? { effect: {} } : { error };
    }
  }
}
