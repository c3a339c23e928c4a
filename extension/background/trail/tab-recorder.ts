// Makes records of what is seen in one tab.
import type { PageName } from '../../../protocol/calls/act.ts';
import type { WatchedEvent, WatchRules } from '../../../protocol/calls/watch.ts';
import type { Point } from '../../../protocol/model/geometry.ts';
import { isOnSite } from '../../../protocol/model/sites.ts';
import { within } from '../../../protocol/rpc/waiting.ts';
import type { ObservedEvent, Seen } from '../../messages/watcher-messages.ts';
import { getTab } from '../tabs/tabs.ts';
import type { Recording } from './recording.ts';
import { type Taken, TimelyFrames } from './timely-frames.ts';
import { topPoint } from './top-point.ts';
import { TypingRun } from './typing-run.ts';

/** How long a click may still turn out to be the first half of a double click. */
const DOUBLE_MS = 500;
const DOUBLE_PX = 5;
/** How long the frame that was taken at a press serves the click that follows. */
const PRESS_MS = 2000;
/** How long a page that has come is given to show its title. */
const TITLE_MS = 2000;

type Click = Extract<ObservedEvent, { count: number }>;

interface Outcome {
  at: number;
  taken: Promise<Taken>;
  page: Promise<PageName | undefined>;
}

export class TabRecorder {
  readonly #frames: TimelyFrames;
  #stretch: TypingRun | undefined;
  #press: { at: number; taken: Promise<Taken> } | undefined;
  /** The latest click, for as long as it can become a double click. */
  #single: { click: Click; double: () => void; seal: () => void } | undefined;
  /** Ends the wait for the latest action's after frame, with the frame that it gets instead. */
  #cutShort: ((shoot: () => Promise<Taken>) => void) | undefined;
  /** Ends the wait for the latest page's title. */
  #named: (() => void) | undefined;

  constructor(
    readonly tab: number,
    readonly recording: Recording,
    private readonly rules: () => WatchRules,
  ) {
    this.#frames = new TimelyFrames(tab, rules);
  }

  see(observed: ObservedEvent, frameId: number, page: PageName): void {
    const { at, origin, scripted } = observed;
    if (observed.kind === 'press') {
      // A script's press is no record yet, so it would get frames outside the limits.
      if (!scripted && !this.#repeats(observed)) this.#press = { at, taken: this.#turn(observed) };
      return;
    }
    const { kind: eventType, control } = observed;
    const event = { session: this.recording.session, tab: this.tab, at, page, origin, scripted, eventType, control };
    const stretch = this.#stretch;
    if (observed.kind === 'input' && stretch?.isOpen && stretch.event.control?.ref === control.ref) {
      stretch.add(observed.value);
    } else if ('count' in observed && this.#repeats(observed) && (eventType === 'dblclick' || observed.count > 1)) {
      if (eventType === 'dblclick') this.#single?.double();
    } else if (this.recording.admits(scripted ? 'script' : 'input')) {
      this.named();
      if (observed.kind === 'input') this.#type(event, observed, observed.value);
      else if (observed.kind === 'key') this.#key({ ...event, key: observed.key }, observed);
      else this.#click(event, observed, frameId);
    }
  }

  /** The tab has come to a page. */
  arrive(url: string, at: number, titleMs = TITLE_MS): void {
    this.named();
    if (!this.#isOpenSite(url) || !this.recording.admits('page')) return;
    const page = within(
      titleMs,
      new Promise<void>((resolve) => {
        this.#named = resolve;
      }),
    ).then(() => this.#page());
    void this.recording.store(async (trail) => {
      const now = await page;
      const title = now?.url === url ? now.title : '';
      const { session } = this.recording;
      await trail.addWatched({ session, tab: this.tab, at, page: { url, title }, eventType: 'page_read' });
    });
  }

  /** The page has its title, or there is no more time to wait for it. */
  named(): void {
    this.#named?.();
  }

  /** The page is about to go. */
  leave(): void {
    this.#stretch?.end(() => this.#frames.drawn());
  }

  /** Takes the frames that are still to come, and resolves when all is stored. */
  end(): Promise<void> {
    this.#conclude(() => this.#frames.drawn());
    return this.recording.store(async () => {});
  }

  #isOpenSite(url: string): boolean {
    return /^https?:/.test(url) && !isOnSite(url, this.rules().policy.blockedHosts);
  }

  async #page(): Promise<PageName | undefined> {
    const { url = '', title = '' } = (await getTab(this.tab).catch(() => undefined)) ?? {};
    return this.#isOpenSite(url) ? { url, title } : undefined;
  }

  /** Whether it is at the spot of the latest click. A script cannot turn a real click into a double one. */
  #repeats({ point: { x, y }, scripted }: Seen & { point: Point }): boolean {
    const first = this.#single?.click;
    return first?.scripted === scripted && Math.hypot(first.point.x - x, first.point.y - y) <= DOUBLE_PX;
  }

  /** Ends whatever still waits for a frame, with one frame for all. */
  #conclude(shoot: () => Promise<Taken>): void {
    let taken: Promise<Taken> | undefined;
    const once = (): Promise<Taken> => {
      taken ??= shoot();
      return taken;
    };
    this.named();
    this.#single?.seal();
    this.#cutShort?.(once);
    this.#stretch?.end(once);
  }

  /** A click begins. Its earliest frame is also the last of what went before. */
  #turn(seen: Seen): Promise<Taken> {
    const taken = this.#frames.atOnce(seen);
    this.#conclude(() => taken);
    return taken;
  }

  /** Resolves when the page rests after an action, or when the next one begins. */
  #after(at: number): Promise<Outcome> {
    const waiting = new AbortController();
    return new Promise((resolve) => {
      const finish = (shoot: () => Promise<Taken>): void => {
        if (waiting.signal.aborted) return;
        waiting.abort();
        resolve({ at: Date.now(), taken: shoot(), page: this.#page() });
      };
      this.#cutShort = finish;
      void this.#frames.settled(at, waiting.signal).then((taken) => finish(async () => taken));
    });
  }

  #type(event: WatchedEvent, seen: Seen, value: string | undefined): void {
    this.#single?.seal();
    this.#stretch?.end(() => this.#frames.atOnce(seen));
    this.#stretch = new TypingRun(this.recording, event, () => this.#frames.drawn());
    this.#stretch.add(value);
  }

  #key(event: WatchedEvent, seen: Seen): void {
    this.#conclude(() => this.#frames.atOnce(seen));
    const after = this.#after(event.at);
    void this.recording.store(async (trail) => {
      const id = await trail.addWatched(event);
      if (id) await trail.addWatchedFrame({ id, ...(await (await after).taken) });
    });
  }

  #click(event: WatchedEvent, click: Click, frameId: number): void {
    const press = this.#press;
    this.#press = undefined;
    const before = press && click.at - press.at < PRESS_MS ? press.taken : this.#turn(click);
    this.#conclude(() => before);
    const point = topPoint({ tab: this.tab, policy: this.rules().policy }, frameId, click.point, click.dpr);
    let outcome = this.#after(click.at);
    let { eventType } = event;

    const sealed = new Promise<void>((resolve) => {
      const seal = (): void => {
        if (this.#single?.click === click) this.#single = undefined;
        resolve();
      };
      const double = (): void => {
        eventType = 'dblclick';
        this.#cutShort?.(() => before);
        outcome = this.#after(Date.now());
        seal();
      };
      if (eventType === 'click') this.#single = { click, double, seal };
      setTimeout(seal, eventType === 'click' ? DOUBLE_MS : 0);
    });

    void this.recording.store(async (trail) => {
      const [coordinates] = await Promise.all([point, sealed]);
      const record = { ...event, eventType, coordinates };
      const actionId = await trail.addWatched(record);
      if (!actionId) return;
      await trail.addWatchedFrame({ id: actionId, ...(await before) });
      const { taken, at, page } = await outcome;
      const id = await trail.addWatched({ ...record, at, page: (await page) ?? event.page, actionId });
      if (id) await trail.addWatchedFrame({ id, ...(await taken) });
    });
  }
}
