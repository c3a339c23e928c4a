// The one owner of Chrome's debugger on a tab. Whoever wants something of it changes `needs` and calls `sync`. The
// state that follows from them (debugger-state.ts) is compared with the one in force, and the difference is sent, in
// one queue. When Chrome takes the debugger away, the same comparison puts everything back, while commands wait.
import { Mutex } from 'async-mutex';
import { ignoring } from '../../../../protocol/rpc/debug-log.ts';
import { messageOf, type TabshotError } from '../../../../protocol/rpc/errors.ts';
import { withDeadline, within } from '../../../../protocol/rpc/waiting.ts';
import { PAGE_ANSWER_MS, pageChanged, unresponsive } from '../../../messages/page-calls.ts';
import type { Tab } from '../../tab/tab.ts';
import { attachPastFrames, attachTo, detachFrom, OTHER_EXTENSION, refusal } from './attach.ts';
import {
  changesBetween,
  type DebuggerNeeds,
  type DebuggerState,
  differ,
  frameCommands,
  JUST_ATTACHED,
  TINY_SCREENCAST,
  wantedState,
} from './debugger-state.ts';
import { ExtensionFrames } from './extension-frames.ts';
import { type Command, drawNow, type Listen, LOST_MS, type Send, sendTo } from './protocol.ts';

/** Chrome had passed the command on, and will not say what came of it. */
const CUT_OFF = /Detached while handling/;
const TAKEN_AWAY = new RegExp(`${OTHER_EXTENSION.source}|${CUT_OFF.source}|Debugger is not attached`);
/** An extension that brings a frame back this often in a row is left to have its way. */
const MAX_RETURNS = 5;

/** One stretch of being attached. */
interface Attachment {
  state: DebuggerState;
  /** The sessions of the cross-site frames and workers that have been announced, with their types. Chrome announces each once. */
  frames: Map<string, string>;
}

/** What must happen around the debugger's own work. */
export interface DebuggerHooks {
  /** It runs beside the first attaching, and no setting is sent before it has ended. */
  onArriving: () => Promise<void>;
  /** Nothing is changed before it has ended, as the page would hear the blur of a rendering that stops. */
  beforeRenderingStops: () => Promise<void>;
  /** `forGood` is false when the debugger is to come back. */
  onDetached: (forGood: boolean) => void;
}

export class ChromeDebugger {
  readonly needs: DebuggerNeeds = { jobs: new Set() };
  /** Counts the changes of state that bear on the tab's pixels, or on whether the screencast tells of them. */
  generation = 0;
  readonly #queue = new Mutex();
  readonly #listeners = new Set<(event: string, params: unknown, frame?: string) => void>();
  readonly #extensionFrames: ExtensionFrames;
  readonly #sendNow: Send;
  #attachment: Attachment | undefined;
  #hasArrived = false;
  #returnsLeft = MAX_RETURNS;
  /** Why the debugger was last given up. */
  #refusal: TabshotError | undefined;

  constructor(
    private readonly tab: Tab,
    private readonly hooks: DebuggerHooks,
  ) {
    this.#sendNow = sendTo(tab.id);
    this.#extensionFrames = new ExtensionFrames(tab, () => this.giveUp('the user has clicked or typed in the tab'));
    this.on(
      'Target.attachedToTarget',
      ({ sessionId, targetInfo }) => this.#addFrame(sessionId, targetInfo.type),
      tab.closed,
    );
    this.on('Target.detachedFromTarget', ({ sessionId }) => this.#attachment?.frames.delete(sessionId), tab.closed);
  }

  /** What is in force. */
  get state(): DebuggerState | undefined {
    return this.#attachment?.state;
  }

  /** From the first attaching until the debugger has left for good. */
  get isInTab(): boolean {
    return this.#hasArrived;
  }

  get frames(): string[] {
    return [...(this.#attachment?.frames ?? [])].flatMap(([session, type]) => (type === 'iframe' ? session : []));
  }

  /** Resolves once Chrome has been sent what is needed. It keeps the order, so no later command need wait for more. */
  async sync(): Promise<void> {
    this.#returnsLeft = MAX_RETURNS;
    await this.#takeTurn();
  }

  /** The same, and waits for the page to have taken it in. */
  syncWithPage(signal: AbortSignal): Promise<void> {
    this.#returnsLeft = MAX_RETURNS;
    return withDeadline({ ms: PAGE_ANSWER_MS, late: unresponsive, signal }, async () => {
      while (!(await (await this.#takeTurn()).delivered));
      if (!this.#attachment && this.#refusal) throw this.#refusal;
    });
  }

  syncSoon(): void {
    this.#takeTurn().catch(ignoring('whoever needs the debugger is told that Chrome refuses it'));
  }

  /** Runs `work` in the queue, if the debugger is not in the tab by then. */
  whileAway(work: () => Promise<void>): Promise<void> {
    return this.#queue.runExclusive(async () => (this.#hasArrived ? undefined : work()));
  }

  /** Sends commands until `signal` aborts, for a caller whose need is in `needs`. */
  sender(signal: AbortSignal, ms = PAGE_ANSWER_MS): Send {
    return (method, params, frame) =>
      withDeadline({ ms, late: unresponsive, signal }, () =>
        this.#deliver(method, () => this.#sendNow(method, params, frame), frame),
      );
  }

  readonly on: Listen = (wanted, listener, until) => {
    // Chrome sends each event as the protocol's types say.
    const hear = (event: string, params: unknown, frame?: string): void =>
      void (event === wanted && listener(params as never, frame));
    this.#listeners.add(hear);
    until.addEventListener('abort', () => this.#listeners.delete(hear));
  };

  hearEvent(event: string, params: unknown, frame?: string): void {
    for (const listener of this.#listeners) listener(event, params, frame);
  }

  /** Call it when Chrome says that it has detached the debugger. */
  hearDetached({ byUser }: { byUser: boolean }): void {
    if (byUser) {
      for (const job of this.needs.jobs) job.attached = true;
      this.giveUp('the user pressed Cancel on its bar. Ask them before you try again');
    }
    this.#takenAway(this.#attachment);
  }

  /** Drops every need. A job that uses the debugger fails with the cause, and the next call may attach again. */
  giveUp(cause: unknown): void {
    this.#refusal = refusal(cause);
    for (const job of this.needs.jobs) if (job.attached) job.refusal = this.#refusal;
    Object.assign(this.needs, { hold: undefined, emulation: undefined, dialog: undefined });
    this.syncSoon();
  }

  #takenAway(attachment: Attachment | undefined): void {
    if (!attachment || attachment !== this.#attachment) return;
    this.#attachment = undefined;
    this.hooks.onDetached(false);
    this.syncSoon();
  }

  /** `delivered` is false when Chrome took the debugger away meanwhile. */
  #takeTurn(): Promise<{ delivered: Promise<boolean> }> {
    return this.#queue.runExclusive(async () => {
      if (wantedState(this.needs) && !this.#attachment) await this.#attach();
      const attachment = this.#attachment;
      if (attachment) await this.#prepareChange(attachment, wantedState(this.needs) ?? JUST_ATTACHED);
      const wanted = wantedState(this.needs);
      if (!wanted) await this.#leave();
      if (!wanted || !attachment) return { delivered: Promise.resolve(!wanted) };
      const changesMetrics = differ(attachment.state, wanted, 'metrics');
      const delivered = this.#change(attachment, wanted);
      const answered = delivered.catch(ignoring('only a caller that waits for the page is told'));
      if (changesMetrics) await within(LOST_MS, answered);
      return { delivered };
    });
  }

  async #attach(): Promise<void> {
    const { tab, hooks } = this;
    try {
      if (this.#hasArrived) await this.#comeBack();
      else {
        this.#hasArrived = true;
        const steps = await Promise.allSettled([hooks.onArriving(), attachTo(tab.id, this.#extensionFrames)]);
        for (const step of steps) if (step.status === 'rejected') throw step.reason;
      }
      this.#attachment = { state: JUST_ATTACHED, frames: new Map() };
      this.#refusal = undefined;
    } catch (error) {
      this.giveUp(error);
      await this.#leave();
      throw refusal(error);
    }
  }

  async #comeBack(): Promise<void> {
    const { active } = await chrome.tabs.get(this.tab.id);
    // Between calls, a menu in the tab in front may well be the user's.
    if (active && this.needs.jobs.size === 0) throw new Error('A different extension has put a frame in.');
    if (this.#returnsLeft-- <= 0) throw new Error('A different extension keeps putting its frame back.');
    await attachPastFrames(this.tab.id, this.#extensionFrames);
  }

  async #prepareChange(attachment: Attachment, wanted: DebuggerState): Promise<void> {
    // Detaching would leave the tab at the emulated size until it is next shown. And a hidden tab that has not drawn at
    // its own size by then can stop giving screenshots. It draws only during a screencast.
    if (attachment.state.metrics && !wanted.metrics) {
      const { screencast = TINY_SCREENCAST } = attachment.state;
      const cleared = this.#change(attachment, { ...attachment.state, screencast, metrics: undefined });
      const drawn = cleared.then(() => drawNow(this.#sendNow, LOST_MS));
      await within(LOST_MS, drawn).catch(ignoring('the tab has closed, or the debugger is gone'));
    }
    if (attachment.state.rendering && !wanted.rendering) await this.hooks.beforeRenderingStops();
  }

  async #change(attachment: Attachment, to: DebuggerState): Promise<boolean> {
    const from = attachment.state;
    const changes = changesBetween(from, to);
    if (changes.length === 0) return attachment === this.#attachment;
    attachment.state = to;
    if (changes.some(({ setting }) => setting !== 'stopsChoosers' && setting !== 'network')) this.generation++;
    const answers = changes.map(async ({ setting, commands }) => {
      await Promise.all(commands.map(([method, params]) => this.#sendNow(method, params))).catch((error) => {
        // The next turn sends it again.
        if (!differ(attachment.state, to, setting))
          attachment.state = { ...attachment.state, [setting]: from[setting] };
        throw error;
      });
    });
    try {
      await Promise.all([...answers, ...this.frames.map((one) => this.#toFrame(one, frameCommands(from, to)))]);
      return true;
    } catch (error) {
      // Whether the settings hold is not known, so they are made anew on a new attachment.
      if (TAKEN_AWAY.test(messageOf(error))) this.#takenAway(attachment);
      else throw refusal(error);
      return false;
    }
  }

  #addFrame(frame: string, type: string): void {
    const attachment = this.#attachment;
    attachment?.frames.set(frame, type);
    if (attachment) void this.#toFrame(frame, frameCommands(JUST_ATTACHED, attachment.state));
  }

  async #toFrame(frame: string, commands: Command[]): Promise<void> {
    const answers = commands.map(([method, params]) => this.#sendNow(method, params, frame));
    await Promise.all(answers).catch(ignoring('the frame has gone'));
  }

  async #leave(): Promise<void> {
    if (!this.#hasArrived) return;
    this.#attachment = undefined;
    await detachFrom(this.tab.id);
    this.#hasArrived = false;
    this.#extensionFrames.putBack();
    this.hooks.onDetached(true);
  }

  async #deliver<T>(method: string, send: () => Promise<T>, frame: string | undefined): Promise<T> {
    const isInput = /^Input\.(dispatch|insert)/.test(method);
    const began = Date.now();
    this.#returnsLeft = MAX_RETURNS;
    for (;;) {
      if (!this.#attachment) {
        await this.#untilBack();
        if (isInput && this.tab.navigation.since(began).committed) throw pageChanged();
      }
      const attachment = this.#attachment;
      try {
        return await (method === 'Page.captureScreenshot' ? this.#inMetricsTurn(send) : send());
      } catch (error) {
        if (frame || !TAKEN_AWAY.test(messageOf(error))) throw refusal(error);
        this.#takenAway(attachment);
        // Input and scripts are never sent twice. The page's guard tells whether input came.
        if (isInput && CUT_OFF.test(messageOf(error))) return this.#untilBack() as Promise<T>;
        if (method === 'Runtime.evaluate' && CUT_OFF.test(messageOf(error))) throw refusal(error);
      }
    }
  }

  async #untilBack(): Promise<void> {
    while (!this.#attachment) {
      if (!wantedState(this.needs)) throw this.#refusal ?? refusal('tabshot has let go of the tab');
      await this.#takeTurn();
    }
  }

  /**
   * While a tab's metrics are emulated, Chrome resizes the tab for each screenshot and then puts back what it found. Two
   * screenshots at once, or one that ends after a change of metrics, leave the tab at a wrong size for good.
   */
  async #inMetricsTurn<T>(screenshot: () => Promise<T>): Promise<T> {
    if (!this.state?.metrics && !this.#queue.isLocked()) return screenshot();
    const release = await this.#queue.acquire();
    const answer = screenshot();
    within(this.state?.metrics ? LOST_MS : 0, answer)
      .then((image) => image ?? this.#resizeAndBack())
      .then(release, release);
    return answer;
  }

  /** About one hidden tab in a hundred gives no screenshot after it was emulated, until its size changes again. */
  #resizeAndBack(): void {
    const metrics = this.state?.metrics;
    if (!metrics?.height) return;
    for (const height of [metrics.height + 1, metrics.height])
      this.#sendNow('Emulation.setDeviceMetricsOverride', { ...metrics, height }).catch(
        ignoring('the debugger has left'),
      );
  }
}
