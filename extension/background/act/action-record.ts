import type { ActRequest, PageName } from '../../../protocol/calls/act.ts';
import type { RecordedEvent, TrailFrame } from '../../../protocol/calls/recording.ts';
import { ignoring, timed } from '../../../protocol/rpc/debug-log.ts';
import type { Effect } from '../../messages/input-calls.ts';
import { frameNow, frameOnceDrawn } from '../capture/trail-frames.ts';
import type { Job } from '../job/job.ts';
import { inDevicePixels, type Spot } from '../job/locate.ts';
import { infoOf } from '../tab-info.ts';
import type { OpenRecord, TabRecorder } from '../trail/tab-recorder.ts';
import type { Plan } from './plan.ts';

/** How long a page may take to render a key's effect on its field. */
const KEY_EFFECT_MS = 100;

/** What the trail says of an element, but for its classes, which change under the pointer. */
const nameOf = ({ control }: Pick<Effect, 'control'>): string =>
  JSON.stringify({ ...control?.element, className: null });

/** What one attempt at an action tells the recorder, in the order of the methods. */
export class ActionRecord {
  /** It went to a field, and left that as it was. */
  wasNoTyping = false;
  readonly #event: RecordedEvent;
  #before: Promise<TrailFrame> | undefined;
  #spot: Spot | undefined;
  #dpr = 1;
  #record: OpenRecord | undefined;

  constructor(
    private readonly recorder: TabRecorder,
    private readonly job: Job,
    private readonly request: ActRequest,
    private readonly plan: Plan,
    /** Of the key or the field before it in the same call. */
    private readonly previous?: ActionRecord,
  ) {
    const tool = `page_${request.action.kind}`;
    this.#event = { ...plan.event, tool, at: Date.now(), page: infoOf(job.browserTab) };
  }

  /** Gives the action or the typing before this one its frame, while the page is still as that left it. */
  async takeOwedFrames(): Promise<void> {
    await this.recorder.takeOwedFrames(() => this.takeFrame(), this.#event);
  }

  /** Lets the typing before this one wait for this one's frame. */
  shareFrame(): void {
    this.recorder.postponeFrame(this.#event);
  }

  /** `store` waits for the frame, and stores the record meanwhile. */
  beginBeforeFrame(): void {
    // A frame that the last action still needs serves for both.
    this.#before = this.recorder.takeOwedFrames(() => this.takeFrame(), this.#event) ?? this.takeFrame(frameNow);
  }

  async store(spot: Spot | undefined): Promise<void> {
    const { recorder } = this;
    const event = { ...this.#event, at: Date.now() };
    this.#spot = spot;
    if (this.#before) {
      this.#dpr = (await this.job.document()).atStart.dpr;
      const coordinates = spot && inDevicePixels(spot.top, this.#dpr);
      this.#record = recorder.click({ ...event, coordinates }, this.#before);
    } else
      this.#record = event.eventType === 'input' ? recorder.type({ ...event, key: undefined }) : recorder.key(event);
    await Promise.all([
      timed('store the record', this.#record.id),
      this.#before && timed('before frame', this.#before),
    ]);
  }

  withdraw(): void {
    this.#record?.withdraw();
  }

  /** Records what the action really hit, and what its field holds once the page has rendered. */
  async noteEffect(effect: Effect): Promise<void> {
    const { control, point } = effect;
    const spot = this.#spot;
    const by = point && spot && { x: point.x - spot.local.x, y: point.y - spot.local.y };
    const isCalledOff = this.#event.eventType === 'drag' && effect.failure !== undefined;
    const cutShort = effect.cutShort === 'replaced' || isCalledOff || undefined;
    if (control && (by?.x || by?.y || cutShort || nameOf(effect) !== nameOf(this.#event))) {
      const coordinates = by && inDevicePixels({ x: spot.top.x + by.x, y: spot.top.y + by.y }, this.#dpr);
      this.#record?.amend({ control, coordinates, cutShort });
    }
    if (this.#event.files && effect.failure) this.#record?.amend({ control: this.#event.control, cutShort: true });
    if (this.#event.eventType !== 'input' || this.request.policy.blackout) return;
    const text = await this.#renderedValue(effect);
    if (text === undefined) return this.recorder.typed(undefined);
    if (text !== effect.valueBefore) return this.recorder.typed({ text, byKey: this.request.action.kind === 'press' });
    // The page took the key for something else, or there was nothing to delete.
    this.wasNoTyping = true;
    this.withdraw();
    this.#event.eventType = 'key';
    await this.takeOwedFrames();
    this.#record = this.recorder.key(this.#event);
  }

  /** Typing gets its frame later. */
  get needsAfterFrame(): boolean {
    return this.#unfinished.length > 0;
  }

  /** The keys of one call share the frame after the last. */
  get #unfinished(): OpenRecord[] {
    const records: OpenRecord[] = [];
    for (let one: ActionRecord | undefined = this; one; one = one.previous)
      if (one.#record && one.#event.eventType !== 'input') records.unshift(one.#record);
    return records;
  }

  /** Stores the after record. Its frame follows when that is due, unless `noFrame` says why there is none. */
  finish({ sentAt, page, noFrame }: { sentAt: number; page?: PageName; noFrame?: TrailFrame }): void {
    if (!this.needsAfterFrame) return;
    const frame = noFrame ? Promise.resolve(noFrame) : this.recorder.oweAfterFrame(sentAt);
    for (const record of this.#unfinished) record.finish(Promise.resolve({ at: Date.now(), frame, page }));
  }

  async takeFrame(take = frameOnceDrawn): Promise<TrailFrame> {
    return this.request.policy.blackout ? { missing: 'blackout' } : take(this.job);
  }

  async #renderedValue({ control, value, valueBefore }: Effect): Promise<string | undefined> {
    let text = value;
    const hasChanged = async (): Promise<boolean> => {
      const now = await this.plan.document.call('fieldValue', control?.ref ?? this.plan.ref);
      text = now ?? text;
      if (now === valueBefore) await this.job.renderIfHidden();
      return now !== valueBefore;
    };
    if (text !== undefined && text === valueBefore && !this.plan.staysEmpty)
      await this.job.tab.until(hasChanged, KEY_EFFECT_MS).catch(ignoring('the field has gone'));
    return text;
  }
}
