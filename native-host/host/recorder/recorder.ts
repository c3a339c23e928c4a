import type { Control, PageName } from '../../../protocol/calls/act.ts';
import type { Extension } from '../../../protocol/calls/extension.ts';
import { keepAsNewest } from '../../../protocol/model/newest.ts';
import type { FrameMissing, TrailElement, TrailSession } from '../../../protocol/model/trail.ts';
import { redactPage } from '../../../protocol/redact/redactor.ts';
import { failureOf } from '../../../protocol/rpc/errors.ts';
import { log } from '../../home/log.ts';
import { withoutCardNumbers } from '../../redact/filled-values.ts';
import { storedText } from '../../redact/typed-values.ts';
import { addEvent, type Frame, type NewEvent } from '../../trail/store.ts';

/** The host is not told when a session ends for good, so it forgets the oldest. */
const MAX_SESSIONS = 200;

/** A record as its maker knows it. The recorder takes out what must not be kept. */
export interface NewRecord {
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
  extension: Extension;
  isPaused: () => boolean;
  isBlackedOut: () => boolean;
  /** In a blackout: the address's origin, if a token lists it. Any other origin may spell a filled value. */
  listedOrigin: (url: string) => string | undefined;
}

/** For each session, the names of the sensitive fields that it has met. A form may put them into an address. */
const secretNames = new Map<number, Set<string>>();

const secretNamesOf = (session: number): Set<string> =>
  keepAsNewest(secretNames, session, secretNames.get(session) ?? new Set(), MAX_SESSIONS);

export const storedRow = (control: Control | undefined): string | undefined => control?.row && storedText(control.row);

export const storedElement = ({ element }: Control): TrailElement => ({
  ...element,
  text: element.text && storedText(element.text),
});

/**
 * The host's half of the recorder, for one session: it redacts and stores. Input comes from the extension's half
 * (recording-routes.ts); page reads, secrets and outcomes come from the host itself.
 */
export class Recorder {
  /** Set when the session has acted since the last `flush`. */
  owesFrames = false;
  readonly #readPages = new Set<string>();
  /** Those whose changes were told. */
  readonly #followedPages = new Set<string>();

  constructor(
    readonly session: TrailSession,
    private readonly browser: RecordedBrowser,
  ) {}

  /** Once this is true, no frame is taken and no text of the page or the agent is kept. */
  get isBlackedOut(): boolean {
    return this.browser.isBlackedOut();
  }

  get sensitiveFieldNames(): ReadonlySet<string> | undefined {
    return secretNames.get(this.session.id);
  }

  /** Why the session gets no frames at the moment, if it does not. A pause does not end a watched recording. */
  get noFrames(): FrameMissing | undefined {
    if (this.isBlackedOut) return 'blackout';
    return this.session.source === 'agent' && this.browser.isPaused() ? 'BLOCKED_BY_USER' : undefined;
  }

  /** Stores a record and gives its id. */
  store(record: NewRecord, frame: Frame | 'due' | undefined): Promise<number> {
    const { tool, tab: tabId, page, eventType, details, control, at } = record;
    const names = secretNamesOf(this.session.id);
    if (control?.sensitive && control.element.name) names.add(control.element.name);
    // The store keeps of a blacked-out record only what may be known.
    const blackoutDetails = {
      blackout: true,
      tool,
      purpose: control?.purpose,
      origin: this.browser.listedOrigin(page.url),
    };
    const eventDetails = {
      element: control && storedElement(control),
      row: storedRow(control),
      ...details,
      ...(this.isBlackedOut && blackoutDetails),
    };
    const { url, title } = redactPage(page, names);
    return addEvent(this.session, { at, tabId, eventType, eventDetails, url, title: withoutCardNumbers(title) }, frame);
  }

  /** The same, but if the store is unusable, `warnings` gets to know and nothing fails. */
  add(record: NewRecord, frame: Frame | 'due' | undefined, warnings: string[]): Promise<number | undefined> {
    return this.store(record, frame).catch((error) => {
      const warning = `This was done, but the audit trail did not get it. ${failureOf(error).message}`;
      if (!warnings.includes(warning)) warnings.push(warning);
      return undefined;
    });
  }

  /** Records that a tab has come to a page. Gives the warnings for the answer. */
  async pageRead(tool: string, tab: number, page: PageName, details?: { tool: string }): Promise<string[]> {
    const warnings: string[] = [];
    const record: NewRecord = {
      tool,
      tab,
      page,
      eventType: 'page_read',
      details: { actionType: 'page_read', ...details },
    };
    await this.add(record, undefined, warnings);
    return warnings;
  }

  /** Records, with no pixels, that `tool` has read a page. Only the first read of each page counts. */
  async firstRead(tool: string, tab: number, page: PageName): Promise<string[]> {
    const key = `${tab} ${page.url}`;
    if (this.#readPages.has(key)) return [];
    this.#readPages.add(key);
    const warnings = await this.pageRead(tool, tab, page, { tool });
    if (warnings.length) this.#readPages.delete(key);
    return warnings;
  }

  /** The same for `changes`. The record of an action or an arrival already says that the session has been on its page. */
  async changesRead(tool: string, tab: number, page: PageName, hasOwnRecord: boolean): Promise<string[]> {
    const key = `${tab} ${page.url}`;
    const isKnown = hasOwnRecord || this.#followedPages.has(key);
    this.#followedPages.add(key);
    return isKnown ? [] : this.firstRead(tool, tab, page);
  }

  /** Gives the session's last actions their frames, as the page is about to change. */
  async flush(): Promise<void> {
    if (!this.owesFrames) return;
    this.owesFrames = false;
    await this.browser.extension
      .completeRecords({ session: this.session.id, noFrames: this.noFrames })
      .catch((error) => log(`a record keeps saying that its frame is missing: ${failureOf(error).code}`));
  }
}
