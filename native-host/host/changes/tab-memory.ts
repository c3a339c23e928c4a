// What a session has been told of a tab, and what has been read there since. `changes` and `errors` are the difference.

import type { Snapshot } from '../../../protocol/calls/act.ts';
import type { Announcement, PageReading, ReadRequest } from '../../../protocol/calls/changes.ts';
import type { ConsoleEntry } from '../../../protocol/model/console.ts';
import { keepAsNewest } from '../../../protocol/model/newest.ts';
import { QUOTED } from '../../../protocol/model/snapshot.ts';
import { shortened } from '../../../protocol/words/amounts.ts';
import type { PageChanges, PageError } from '../../tools/context.ts';
import { publicEntry } from '../page-events/console.ts';
import { compareRows } from './compare.ts';
import { type EarlierPage, keysOf, linesOfNewPage } from './new-page.ts';
import { rowsOf, type SnapshotRow } from './rows.ts';
import { fitted, linesOfChange, linesThatCame } from './wording.ts';

const MAX_ERRORS = 5;
const MAX_ERROR_CHARS = 400;
const MAX_EARLIER_PAGES = 8;
const MAX_TABS = 50;

const ERRORS_UNREAD = 'The console did not answer in time, so there may be errors that this answer lacks.';
const NOTES = {
  unread: '(The page could not be read in time. Use page_snapshot.)',
  unfinished: '(The page may still be loading.)',
  large: '(The page is too large to compare. It has changed, and these lines may be only a part of that.)',
};

interface ReadDocument {
  /** Of the tab. */
  url: string;
  rows: SnapshotRow[];
  isWhole: boolean;
  hasMutated?: boolean;
}

/** By document id. The top document comes first. */
type ReadPage = Map<string, ReadDocument>;

const lettersOf = (text: string): string => text.replace(/\\n|[^\p{L}\p{N}]/gu, '');

const quotedLetters = (lines: string[]): string =>
  lettersOf(lines.flatMap((line) => line.match(QUOTED)?.[0] ?? []).join(''));

const topOf = (page: ReadPage): string | undefined => [...page.keys()][0];

export const lineOfAnnouncement = ({ words, hasGone }: Announcement): string =>
  `announcement ${JSON.stringify(words)}${hasGone ? ' [gone]' : ''}`;

export class TabMemory {
  errorsAfter = 0;
  #told: ReadPage = new Map();
  #untold: ReadPage = new Map();
  #earlierPages: EarlierPage[] = [];
  #announcements: Announcement[] = [];
  #errors: PageError[] = [];
  #lacksErrors = false;
  #note: string | undefined;

  get request(): ReadRequest {
    return { knownDocuments: [...this.#told.keys()], errorsAfter: this.errorsAfter };
  }

  noteSnapshot({ documentId, lines, isWhole, page }: Snapshot): void {
    if (!isWhole && topOf(this.#told) === documentId) return;
    const ids = new Set([documentId, ...lines.flatMap((line) => line.documentId ?? [])]);
    const linesIn = (id: string) => lines.filter((line) => (line.documentId ?? documentId) === id);
    this.#told = new Map(
      [...ids].map((id) => [id, { url: page.url, rows: isWhole ? rowsOf(linesIn(id), page.url) : [], isWhole }]),
    );
    this.#untold = new Map();
  }

  noteReading({ page, documents, isUnfinished, errors, errorsAfter }: PageReading): void {
    this.errorsAfter = errorsAfter ?? this.errorsAfter;
    this.#lacksErrors = errorsAfter === undefined;
    this.#errors.push(...errors.map((entry) => errorOf(publicEntry(entry, page))));
    this.#note = documents ? (isUnfinished ? NOTES.unfinished : undefined) : NOTES.unread;
    if (documents?.[0]?.documentId !== topOf(this.#untold)) this.#untold = new Map();
    // What an earlier step has heard may have gone by now.
    const texts = this.#announcements.length ? documents?.flatMap(({ lines }) => lines.map(({ text }) => text)) : [];
    const onPage = quotedLetters(texts ?? []);
    this.#announcements = this.#announcements.map(({ words }) => ({
      words,
      hasGone: !onPage.includes(lettersOf(words)),
    }));
    for (const { documentId, lines, isWhole, hasMutated, announcements } of documents ?? []) {
      const earlier = !isWhole && this.#told.has(documentId) ? this.#untold.get(documentId) : undefined;
      const rows = [...(earlier?.isWhole === false ? earlier.rows : []), ...rowsOf(lines, page.url)];
      this.#untold.set(documentId, { url: page.url, rows, isWhole, hasMutated: hasMutated || earlier?.hasMutated });
      this.#announcements.push(...announcements);
    }
  }

  #linesOf(documentId: string, { url, rows, isWhole, hasMutated }: ReadDocument, tellsFocus: boolean): string[] {
    const told = this.#told.get(documentId);
    if (told && !isWhole) return rows.length || hasMutated ? [NOTES.large, ...linesThatCame(rows)] : [];
    if (!told?.isWhole) return linesOfNewPage(rows, url, this.#earlierPages);
    const runs = compareRows(told.rows, rows);
    const focusedBefore = told.rows.find(({ isFocused }) => isFocused)?.ref;
    const gotFocus = runs.flatMap(({ kind, rows: some }) =>
      tellsFocus && kind === 'stayed' ? some.filter(({ isFocused, ref }) => isFocused && ref !== focusedBefore) : [],
    );
    return [...linesThatCame(gotFocus), ...linesOfChange(runs)];
  }

  #takeChanges(tellsFocus: boolean): string | undefined {
    const documents = [...this.#untold];
    const isSamePage = documents.length === 0 || topOf(this.#told) === topOf(this.#untold);
    if (!isSamePage) {
      const left = [...this.#told.values()].map(({ url, rows }) => ({
        url,
        keys: keysOf(rows),
      }));
      this.#earlierPages = [...left, ...this.#earlierPages].slice(0, MAX_EARLIER_PAGES);
    }
    const lines = documents.flatMap(([id, read]) => this.#linesOf(id, read, tellsFocus));
    const goesOn = documents.some(([id, { isWhole }]) => !isWhole && !this.#told.has(id));
    const shown = this.#announcements.length ? fitted(lines, goesOn).split('\n') : [];
    const told = quotedLetters(shown.filter((line) => line.startsWith('+')));
    const announced = this.#announcements.filter(({ words, hasGone }) => hasGone || !told.includes(lettersOf(words)));
    const first = [
      ...new Set(announced.map((one) => `+ ${lineOfAnnouncement(one)}`)),
      ...(this.#note ? [this.#note] : []),
    ];
    this.#told = new Map([...(isSamePage ? this.#told : []), ...documents]);
    [this.#untold, this.#announcements, this.#note] = [new Map(), [], undefined];
    return fitted([...first, ...lines], goesOn) || undefined;
  }

  /** Says what is new, which from then on counts as told. The focus is news only after a key. */
  tell({ tellsFocus }: { tellsFocus: boolean }): PageChanges & { warnings: string[] } {
    const errors = [...new Map(this.#errors.splice(0).map((error) => [JSON.stringify(error), error])).values()];
    const more = errors.length - MAX_ERRORS;
    const warnings = this.#lacksErrors ? [ERRORS_UNREAD] : [];
    this.#lacksErrors = false;
    return {
      changes: this.#takeChanges(tellsFocus),
      errors: errors.length ? errors.slice(0, MAX_ERRORS) : undefined,
      warnings: more > 0 ? [`The page has logged ${more} more errors. page_console has them.`] : warnings,
    };
  }
}

const errorOf = ({ time: _time, level: _level, text, ...entry }: ConsoleEntry): PageError => ({
  ...entry,
  text: shortened(text, MAX_ERROR_CHARS),
});

/** A session's memories, of the tabs that it used last. */
export class TabMemories {
  readonly #byTab = new Map<number, TabMemory>();

  of(tab: number): TabMemory {
    return keepAsNewest(this.#byTab, tab, this.#byTab.get(tab) ?? new TabMemory(), MAX_TABS);
  }
}
