// The one recorder. It makes the records of one tab in one session, whoever acts there:
//
//   act/sender.ts    tabshot's own action, which waits for its record to be stored before it is sent
//   watch/           another agent's input, which the watcher script reports as it happens
//        │
//   TabRecorder      which records an action leaves, and which frame goes to which (typing: field-typing.ts)
//        │
//   Recording        sends them in order (protocol/calls/recording.ts), and waits for a host that has died
//        │
//   the host         applies the user's rules, redacts and stores (native-host/host/recorder)
//
// A click leaves a before and an after record, and a key one record with an after frame. A run of typing is one
// record, whose frame is taken when no more is typed, or just before the next action. Every record is stored without
// its frame, which follows (after-frame.ts).
import type { PageName } from '../../../protocol/calls/act.ts';
import type { Amendment, RecordedEvent, TrailFrame, TypedValue } from '../../../protocol/calls/recording.ts';
import { AfterFrame } from './after-frame.ts';
import { FieldTyping, QUIET_MS, type TakeFrame } from './field-typing.ts';
import type { RecordId, Recording } from './recording.ts';

/** The tab once a click or a key has had its effect. */
export interface AfterAction {
  at: number;
  frame: Promise<TrailFrame>;
  /** Absent when the tab has closed. */
  page?: PageName;
}

/** The record of an action that is under way. */
export interface OpenRecord {
  id: RecordId;
  amend: (amendment: Amendment) => void;
  /** Takes the record back, as the action was not sent. */
  withdraw: () => void;
  /** Completes a click or a key. Later records wait for `after`, so that the trail keeps its order. */
  finish: (after: Promise<AfterAction>) => void;
}

export class TabRecorder {
  #typing: FieldTyping | undefined;
  #afterFrame: AfterFrame | undefined;

  /** `takeFrame` is for the frames that fall due between actions. */
  constructor(
    readonly tab: number,
    readonly recording: Recording,
    private readonly takeFrame: TakeFrame,
  ) {}

  /** The field that was last typed in, until it is left. */
  get typing(): FieldTyping | undefined {
    return this.#typing;
  }

  /** Whether the event only adds a value to the record of the typing before it. */
  typesOn({ eventType, control, checked }: RecordedEvent): boolean {
    const typing = this.#typing;
    return eventType === 'input' && checked === undefined && typing?.ref === control?.ref && !!typing?.openRecord;
  }

  /** Ends the typing that comes before `next`, or all of it. Gives the frame that this took, if any. */
  endTyping(takeFrame: TakeFrame, next?: RecordedEvent): Promise<TrailFrame> | undefined {
    if (next && this.typesOn(next)) return undefined;
    const frame = this.#typing?.endRun(takeFrame);
    // After a click in the field or an arrow key, the same number may be typed on.
    if (this.#typing?.ref !== next?.control?.ref || /(enter|return|tab)$/i.test(next?.key ?? '')) {
      this.#typing?.leave();
      this.#typing = undefined;
    }
    return frame;
  }

  /** The after frame of the action that is ending, which comes once `waitForOwedFrames` has let it fall due. */
  oweAfterFrame(sentAt: number): Promise<TrailFrame> {
    this.#afterFrame = new AfterFrame(sentAt, this.takeFrame);
    return this.#afterFrame.frame;
  }

  get owesAfterFrame(): boolean {
    return this.#afterFrame?.isOwed === true;
  }

  /** For a picture that was taken once the page had come to rest. */
  readonly giveAfterFrame = (frame: TrailFrame): void => this.#afterFrame?.take(async () => frame);

  /** Ends the typing before `next`, and leaves its frame to be taken together with that of `next`. */
  postponeFrame(next: RecordedEvent): void {
    const later: TakeFrame = () => {
      if (!this.#afterFrame?.isOwed) this.#afterFrame = new AfterFrame(Date.now(), this.takeFrame, QUIET_MS);
      return this.#afterFrame.frame;
    };
    void this.endTyping(later, next);
  }

  /** Takes the one frame that the last action and the typing before `next` still need, if they do, and gives it. */
  takeOwedFrames(takeFrame: TakeFrame, next?: RecordedEvent): Promise<TrailFrame> | undefined {
    let frame: Promise<TrailFrame> | undefined;
    const once: TakeFrame = () => (frame ??= takeFrame());
    this.#afterFrame?.take(once);
    void this.endTyping(once, next);
    return frame;
  }

  /** For as long as an action has the tab to itself. It takes the frames first, or types on. */
  holdOwedFrames(): void {
    this.#afterFrame?.hold();
    this.#typing?.holdFrame();
  }

  waitForOwedFrames(): void {
    this.#afterFrame?.waitUntilDue();
    this.#typing?.waitForQuiet();
  }

  /** Stores a record in its place in the order, though it may not be complete yet. */
  add(event: RecordedEvent | Promise<RecordedEvent | undefined>): RecordId {
    const { tab, recording } = this;
    return recording.write(async (host) => {
      const known = await event;
      return known && host.addRecord({ session: recording.session, tab, event: known });
    });
  }

  click(event: RecordedEvent | Promise<RecordedEvent>, before: Promise<TrailFrame>): OpenRecord {
    const id = this.add(event);
    this.recording.addFrame(id, before);
    return this.#open(id, async (after, amended) => {
      const [actionId, first, { at, page }] = await Promise.all([id, event, after]);
      return actionId ? { ...first, ...amended, at, page: page ?? first.page, actionId } : undefined;
    });
  }

  key(event: RecordedEvent): OpenRecord {
    return this.#open(this.add(event));
  }

  /** Starts a run of typing or goes on with one. Call `endTyping` first, and `typed` with what the field then holds. */
  type(event: RecordedEvent): OpenRecord {
    this.#typing ??= new FieldTyping(event.control?.ref ?? '', this.recording, this.takeFrame);
    const typing = this.#typing;
    if (typing.openRecord) return { ...this.#open(typing.openRecord), withdraw: () => {} };
    const record = this.#open(this.add(event));
    typing.startRun(record.id);
    // The next edit tries for a record again.
    void record.id.then((id) => !id && typing.openRecord === record.id && typing.dropRun());
    const withdraw = (): void => {
      typing.dropRun();
      record.withdraw();
    };
    return { ...record, withdraw };
  }

  /** A sensitive field gives no value. */
  typed(value: TypedValue | undefined): void {
    if (value) this.#typing?.add(value);
    else this.#typing?.forgetValues();
  }

  #open(
    id: RecordId,
    afterRecord?: (after: Promise<AfterAction>, amended: Amendment) => Promise<RecordedEvent | undefined>,
  ): OpenRecord {
    const { recording } = this;
    let amended: Amendment = {};
    return {
      id,
      amend(amendment) {
        amended = amendment;
        void recording.write((host) =>
          id.then((known) => (known ? host.amendRecord({ id: known, amendment }) : undefined)),
        );
      },
      withdraw: () =>
        void recording.write((host) => id.then((known) => (known ? host.withdrawRecord({ id: known }) : undefined))),
      finish: (after) =>
        recording.addFrame(
          afterRecord ? this.add(afterRecord(after, amended)) : id,
          after.then(({ frame }) => frame),
        ),
    };
  }
}
