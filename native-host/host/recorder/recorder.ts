import type { Acted, Action, Control, PageName, Shot } from '../../../protocol/calls/act.ts';
import type { TrailSession } from '../../../protocol/model/trail.ts';
import { failureOf } from '../../../protocol/rpc/errors.ts';
import { withoutCardNumbers } from '../../redact/scrubber.ts';
import { storedPage } from '../../redact/urls.ts';
import type { TabCall } from '../../tools/context.ts';
import { addEvent, type Frame, type NewEvent } from '../../trail/store.ts';
import { recordedAction } from './recorded-action.ts';
import { reporting } from './reporting.ts';
import { Typing } from './typing.ts';

const FRAME_MS = 10_000;

/** A record as an action knows it. The recorder takes out what must not be kept. */
export interface Entry {
  tool: string;
  tab: number;
  page: PageName;
  eventType: NewEvent['eventType'];
  details: NewEvent['eventDetails'];
  control?: Control;
  at?: number;
}

/** What a recorder must know between calls. */
export interface RecordedBrowser {
  isBlackedOut: () => boolean;
  /** In a blackout: the address's origin, if a token lists it. Any other origin may spell a filled value. */
  listedOrigin: (url: string) => string | undefined;
  /** A line to the tab under the user's rules of this moment. It rejects when they allow no frame. */
  reach: (tab: number, signal: AbortSignal) => Promise<TabCall>;
}

/** One session's way into the trail. */
export class Recorder {
  /** The latest stretch of typing. */
  typing: Typing | undefined;
  readonly #lookedAt = new Set<string>();
  readonly #secretNames = new Set<string>();

  constructor(
    private readonly session: TrailSession,
    private readonly browser: RecordedBrowser,
  ) {}

  /** Once this is true, no frame is taken and no text of the page or the agent is kept. */
  get isBlackedOut(): boolean {
    return this.browser.isBlackedOut();
  }

  act(action: Action, call: TabCall): Promise<Acted> {
    return recordedAction(this, action, call);
  }

  /** A frame for the store. One that was in flight when the blackout began is dropped here. */
  frameOf(shot: Shot | undefined): Frame {
    if (this.isBlackedOut || !shot) return 'blackout';
    return 'png' in shot ? Buffer.from(shot.png, 'base64') : shot.missing;
  }

  /** Text of the page or the agent, or undefined when none may be kept. */
  keepable(text: string | undefined): string | undefined {
    return this.isBlackedOut ? undefined : text;
  }

  /** Stores a record and gives its id. If the store is unusable, `warnings` gets to know and nothing fails. */
  add(entry: Entry, frame: Frame | 'due' | undefined, warnings: string[]): Promise<number | undefined> {
    const { tool, tab: tabId, page, eventType, details, control, at } = entry;
    if (control?.sensitive && control.element.name) this.#secretNames.add(control.element.name);
    const text = control?.element.text;
    const element = control && { ...control.element, text: text ? withoutCardNumbers(text) : null };
    // The store keeps of a blacked-out record only what may be known.
    const dark = { blackout: true, tool, purpose: control?.purpose, origin: this.browser.listedOrigin(page.url) };
    const eventDetails = { element, ...details, ...(this.isBlackedOut && dark) };
    const event = { at, tabId, eventType, eventDetails, ...storedPage(page, this.#secretNames) };
    return reporting(addEvent(this.session, event, frame), warnings);
  }

  /** Records that a tab has come to a page. Gives the warnings for the answer. */
  async pageRead(tool: string, tab: number, page: PageName, details?: { tool: string }): Promise<string[]> {
    const warnings: string[] = [];
    const entry: Entry = { tool, tab, page, eventType: 'page_read', details: { actionType: 'page_read', ...details } };
    await this.add(entry, undefined, warnings);
    return warnings;
  }

  /** Records, with no pixels, that `tool` has read a page. Only the first look at each page counts. */
  async look(tool: string, tab: number, page: PageName): Promise<string[]> {
    const key = `${tab} ${page.url}`;
    if (this.#lookedAt.has(key)) return [];
    this.#lookedAt.add(key);
    const warnings = await this.pageRead(tool, tab, page, { tool });
    if (warnings.length) this.#lookedAt.delete(key);
    return warnings;
  }

  startTyping(entry: Entry & { control: Control }, warnings: string[]): Typing {
    const { tab, control } = entry;
    this.typing = new Typing(tab, control.ref, this.add(entry, 'due', warnings), () => this.#shoot(tab));
    return this.typing;
  }

  /** Takes the frame that typing still waits for, as the page is about to change. */
  async flush(): Promise<void> {
    await this.typing?.end();
  }

  async #shoot(tab: number): Promise<Frame> {
    try {
      if (this.isBlackedOut) return 'blackout';
      const { extension, scope, signal } = await this.browser.reach(tab, AbortSignal.timeout(FRAME_MS));
      return this.frameOf(await extension.takeFrame(scope, { signal }));
    } catch (error) {
      return error instanceof DOMException ? 'TIMEOUT' : failureOf(error).code;
    }
  }
}
