// Tells the recorder what another agent does in one tab. That agent does not wait. So a click's before frame is one
// from earlier (before-frames.ts), or one that is complete between the press and the click, or there is none. The wait
// for an after frame ends when the next action begins.

import type { PageName } from '../../../protocol/calls/act.ts';
import type { RecordedEvent, TrailFrame } from '../../../protocol/calls/recording.ts';
import { apart, type Point } from '../../../protocol/model/geometry.ts';
import type { Policy } from '../../../protocol/model/policy.ts';
import { isOnSite } from '../../../protocol/model/sites.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { within } from '../../../protocol/rpc/waiting.ts';
import { SIDE_ANSWER_MS } from '../../messages/page-calls.ts';
import type { ObservedEvent, PageChange, Seen } from '../../messages/watcher-messages.ts';
import { runJobAtOnce } from '../job/job.ts';
import { inDevicePixels, outOfFrames } from '../job/locate.ts';
import { getBrowserTab } from '../tab/browser-tab.ts';
import { tabOf } from '../tab/tabs.ts';
import type { TakeFrame } from '../trail/field-typing.ts';
import type { Recording } from '../trail/recording.ts';
import { type AfterAction, TabRecorder } from '../trail/tab-recorder.ts';
import { BeforeFrames } from './before-frames.ts';
import { WatchedFrames } from './watched-frames.ts';

/** How long a click may still turn out to be the first half of a double click. */
const DOUBLE_MS = 500;
const DOUBLE_PX = 5;
/** How long a page that has come is given to show its title. */
const TITLE_MS = 2000;
/** An edit this soon after a key is that key's own effect. */
const KEY_EFFECT_MS = 50;
const OVERTAKEN: TrailFrame = { missing: 'overtaken' };

type Click = Extract<ObservedEvent, { count: number }>;

/** A frame that was asked for at a press is a before frame only if it was complete when the click came. */
function asBefore(frame: TrailFrame): TrailFrame {
  if (!('png' in frame)) return ['PAGE_CHANGED', 'TIMEOUT', 'BUSY'].includes(frame.missing) ? OVERTAKEN : frame;
  return frame.late ? OVERTAKEN : { ...frame, takenAt: Date.now() };
}

export class WatchedTab {
  /** The address at which the tab last arrived. */
  url: string | undefined;
  readonly #frames = new WatchedFrames(() => ({ tab: this.tab, policy: this.policy() }));
  readonly #befores = new BeforeFrames(
    () => this.#frames.drawn(),
    // Covering the sensitive fields for a frame would flicker between keystrokes.
    () => !this.#life.signal.aborted && !this.#cutShort && !(this.#typedByKey && this.#recorder.typing?.openRecord),
  );
  readonly #recorder: TabRecorder;
  /** The press that the next real click ends. `isKept` says that the frame is from before the press. */
  #press: { at: number; frame: Promise<TrailFrame>; isKept: boolean } | undefined;
  /** Counts clicks, keys and edits, so that a frame knows when one has overtaken it. */
  #actions = 0;
  #keyAt = 0;
  #typedByKey = false;
  readonly #life = new AbortController();
  /** The latest click, for as long as it can become a double click. */
  #single: { click: Click; decide: (isDouble: boolean) => void } | undefined;
  /** Ends the wait for the latest action's after frame, with the frame that it gets instead. */
  #cutShort: ((takeFrame: TakeFrame) => void) | undefined;
  #stopWaitingForTitle: (() => void) | undefined;

  constructor(
    readonly tab: number,
    readonly recording: Recording,
    private readonly policy: () => Policy,
  ) {
    this.#recorder = new TabRecorder(tab, recording, () => this.#befores.take());
    // Between two frames, its documents must go on noting which fields have held a password.
    tabOf(tab).use(this.#life.signal, undefined);
  }

  /** Takes the frame for the first click. */
  async prepare(): Promise<void> {
    if (await this.#page()) await this.#befores.take();
  }

  noteChange(change: PageChange, frameId: number): void {
    this.#befores.noteChange(change, frameId);
  }

  see(observed: ObservedEvent, frameId: number, page: PageName): void {
    const { at, origin, scripted } = observed;
    const kept = this.#befores.before(observed, frameId);
    const actions = this.#actions;
    const frameAtOnce: TakeFrame = async () =>
      kept ? { ...kept, takenAt: undefined } : this.#markedIfLate(await this.#frames.atOnce(at), actions);
    if (observed.kind === 'press') {
      // A script's press is no record yet, so it would get frames outside the limits.
      if (scripted || this.#repeats(observed)) return;
      const frame = this.#endLastAction(frameAtOnce)();
      this.#press = { at, frame: kept ? Promise.resolve(kept) : frame.then(asBefore), isKept: kept !== undefined };
      return;
    }
    if ('count' in observed && this.#repeats(observed) && (observed.kind === 'dblclick' || observed.count > 1)) {
      if (observed.kind === 'dblclick') this.#single?.decide(true);
      return;
    }
    if (observed.kind !== 'input' || at - this.#keyAt > KEY_EFFECT_MS) this.#actions++;
    if (observed.kind === 'key') {
      this.#keyAt = at;
      // A key can open a context menu too, and the last press may have been a drag's.
      this.#press = undefined;
    }
    const key = observed.kind === 'key' ? observed.key : undefined;
    const event = { at, page, origin, scripted, eventType: observed.kind, control: observed.control, key };
    if (!this.#recorder.typesOn(event) && !this.recording.admits(scripted ? 'script' : 'input')) return;
    this.hasTitle();
    this.#befores.renew();
    if (observed.kind === 'input') {
      this.#typedByKey = observed.byKey;
      this.#single?.decide(false);
      void this.#recorder.endTyping(frameAtOnce, event);
      this.#recorder.type(event);
      this.#recorder.typed(observed.value === undefined ? undefined : { text: observed.value, byKey: observed.byKey });
      this.#recorder.typing?.waitForQuiet();
    } else if (observed.kind === 'key') {
      void this.#recorder.endTyping(this.#endLastAction(frameAtOnce), event);
      this.#recorder.key(event).finish(this.#after(at));
    } else this.#click(event, observed, frameId, frameAtOnce);
  }

  /** The tab has come to a page. */
  arrive(url: string, at: number, titleMs = TITLE_MS): void {
    this.hasTitle();
    if (!this.#isOpenSite(url) || !this.recording.admits('page')) return;
    this.#befores.renew();
    const titled = new Promise<void>((resolve) => {
      this.#stopWaitingForTitle = resolve;
    });
    const read = async (): Promise<RecordedEvent> => {
      const now = await within(titleMs, titled).then(() => this.#page());
      return { at, page: { url, title: now?.url === url ? now.title : '' }, eventType: 'page_read' };
    };
    void this.#recorder.add(read());
  }

  /** The page has its title, or there is no more time to wait for it. */
  hasTitle(): void {
    this.#stopWaitingForTitle?.();
  }

  /** The page is about to go. */
  leavePage(): void {
    void this.#recorder.endTyping(() => this.#frames.drawn());
  }

  /** Takes the frames that are still to come, and resolves when all is stored. */
  end(): Promise<void> {
    this.#life.abort();
    void this.#recorder.endTyping(this.#endLastAction(() => this.#frames.drawn()));
    return this.recording.stored();
  }

  /** `actions` is how many there had been when the frame fell due. */
  #markedIfLate(frame: TrailFrame, actions: number): TrailFrame {
    return 'png' in frame && actions !== this.#actions ? { ...frame, late: true } : frame;
  }

  #isOpenSite(url: string): boolean {
    return /^https?:/.test(url) && !isOnSite(url, this.policy().blockedHosts);
  }

  async #page(): Promise<PageName | undefined> {
    const { url = '', title = '' } = (await getBrowserTab(this.tab).catch(ignoring('the tab has closed'))) ?? {};
    return this.#isOpenSite(url) ? { url, title } : undefined;
  }

  /** Whether it is at the spot of the latest click. A script cannot turn a real click into a double one. */
  #repeats({ point: { x, y }, scripted }: Seen & { point: Point }): boolean {
    const first = this.#single?.click;
    return first?.scripted === scripted && apart(first.point, { x, y }) <= DOUBLE_PX;
  }

  /** Ends whatever still waits for a frame. Gives a way to that same frame, which is taken once at most. */
  #endLastAction(takeFrame: TakeFrame): TakeFrame {
    let frame: Promise<TrailFrame> | undefined;
    const once = (): Promise<TrailFrame> => {
      frame ??= takeFrame();
      return frame;
    };
    this.hasTitle();
    this.#single?.decide(false);
    this.#cutShort?.(once);
    void this.#recorder.typing?.endRun(once);
    return once;
  }

  /** Resolves when the page rests after an action, or when the next one begins. */
  #after(actedAt: number): Promise<AfterAction> {
    const waiting = new AbortController();
    const actions = this.#actions;
    return new Promise((resolve) => {
      const finish = (takeFrame: TakeFrame): void => {
        if (waiting.signal.aborted) return;
        waiting.abort();
        if (this.#cutShort === finish) this.#cutShort = undefined;
        const after = { at: Date.now(), frame: takeFrame() };
        resolve(this.#page().then((page) => ({ ...after, page })));
      };
      this.#cutShort = finish;
      const drawn: TakeFrame = () => this.#befores.take(() => this.#frames.drawn(waiting.signal));
      void this.#frames.settled(actedAt, waiting.signal, drawn).then((frame) => {
        finish(async () => this.#markedIfLate(frame, actions));
        this.#befores.retakeIfStale();
      });
    });
  }

  /** The click's point in the tab's viewport. It fails if its frame has gone or is covered. */
  async #coordinates({ point, dpr }: Click, frameId: number): Promise<Point> {
    if (frameId === 0) return inDevicePixels(point, dpr);
    const scope = { tab: this.tab, policy: this.policy() };
    return runJobAtOnce(scope, AbortSignal.timeout(SIDE_ANSWER_MS), async (job) =>
      inDevicePixels(await outOfFrames(job, await job.document(frameId), point), dpr),
    );
  }

  async #frameBefore(click: Click, frameId: number): Promise<TrailFrame> {
    const press = this.#press;
    if (!press || click.scripted) return this.#befores.before(click, frameId) ?? OVERTAKEN;
    this.#press = undefined;
    const frame = await press.frame;
    // A menu that opens at the press is in a frame that was taken after the press.
    return press.isKept || !('png' in frame) || click.changedAt < press.at ? frame : OVERTAKEN;
  }

  #click(event: RecordedEvent, click: Click, frameId: number, frameAtOnce: TakeFrame): void {
    const before = this.#frameBefore(click, frameId);
    void this.#recorder.endTyping(this.#endLastAction(frameAtOnce), event);
    const point = this.#coordinates(click, frameId).catch(ignoring('the record goes without a point'));
    let after = this.#after(click.at);

    const doubled = new Promise<boolean>((resolve) => {
      const decide = (isDouble: boolean): void => {
        if (this.#single?.click === click) this.#single = undefined;
        if (isDouble) {
          this.#cutShort?.(() => before);
          after = this.#after(Date.now());
        }
        resolve(isDouble);
      };
      if (click.kind === 'click') this.#single = { click, decide };
      setTimeout(decide, click.kind === 'click' ? DOUBLE_MS : 0, false);
    });
    const record = Promise.all([point, doubled]).then(([coordinates, isDouble]) => ({
      ...event,
      coordinates,
      eventType: isDouble ? 'dblclick' : event.eventType,
    }));
    this.#recorder.click(record, before).finish(doubled.then(() => after));
  }
}
