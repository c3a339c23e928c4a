// Everything that the background does differently in Chrome and in Firefox: for the whole browser, for one tab, and for
// one job. driver/chrome/ and driver/firefox/ implement it.

import type { Via } from '../../../protocol/calls/capture.ts';
import type { BrowserInfo } from '../../../protocol/calls/host.ts';
import type { ConsoleLevel } from '../../../protocol/model/console.ts';
import type { OwnedEmulation } from '../../../protocol/model/emulation.ts';
import type { Point } from '../../../protocol/model/geometry.ts';
import type { Policy } from '../../../protocol/model/policy.ts';
import type { Display, PageDocument } from '../../messages/page-calls.ts';
import type { LoggedEntry } from '../../messages/page-events/console-log.ts';
import type { BrowserTab } from './browser-tab.ts';
import type { Input } from './input.ts';
import type { RequestRules } from './request-rules.ts';
import type { Tab, TabEvent } from './tab.ts';

/** For a grab that the host will encode again. */
export const INTERMEDIATE_QUALITY = 90;

export interface ImageSpec {
  format: 'jpeg' | 'png';
  quality: number;
  /** Image pixels per device pixel that would do. A driver may give more. */
  density: number;
  /** Set for one of a series. */
  tile?: {
    /** Of the viewport, in device pixels. */
    width: number;
    /** The document's scroll position, if that is new and nothing in view has changed since the scroll. */
    stillAt?: Point;
  };
}

export interface ConsoleQuery {
  /** Entries up to this time may be left out. */
  after: number;
  /** The least severe that is wanted. A driver may give more. */
  level: ConsoleLevel;
  /** The frames that the caller may read, by their ids and by their addresses. */
  frameIds: number[];
  mayRead: (url: string) => boolean;
}

export interface PageConsole {
  entries: LoggedEntry[];
  /** Whether older entries have been lost. */
  truncated: boolean;
  /** What the browser cannot tell of this page. */
  warnings: string[];
}

/** A job, as a driver needs to know it. */
export interface DrivenJob {
  readonly browserTab: BrowserTab;
  readonly policy: Policy;
  /** Ends each wait for the page. */
  readonly pageSignal: AbortSignal;
  document: () => Promise<PageDocument>;
}

/** It touches the tab only once it is asked for something. */
export interface JobDriver {
  readonly via: Via;
  /** The tab's pointer and keyboard. They are real in a tab that Chrome holds. */
  readonly input: Input;
  /** Makes the tab's scripts run, or throws TAB_DISCARDED or TAB_CRASHED. */
  makeUsable: () => Promise<void>;
  /** Keeps the tab ready between the calls of a session that acts in it. Chrome may throw DEBUGGER_UNAVAILABLE. */
  hold: () => Promise<void>;
  /** Call it before a navigation or a closing, so that the dialogs which come of it can be answered. */
  beforeLeaving: (how: 'navigates' | 'closes') => Promise<void>;
  /** Runs `load`, which takes a tab that `Driver.startsBlank` to its first page. */
  loadFirstPage: <T>(load: () => Promise<T>) => Promise<T>;
  /** It does not end while the page is asking whether to leave, which is reported as a dialog. */
  closeTab: () => Promise<void>;
  /** Call it before measuring a page for a picture, as getting ready can change the viewport. */
  prepare: (options: { transparent: boolean }) => Promise<void>;
  /** Whether `render` can work where the tab is. */
  canRender: () => Promise<boolean>;
  /** Makes a page that is out of sight render, until the job ends. */
  render: () => Promise<void>;
  /**
   * The viewport in base64. Undefined means that the tab left the screen meanwhile, and a second try will reach it.
   * Only `grab()` calls this, as it checks what the pixels are of.
   */
  screenshot: (spec: ImageSpec, display: Display) => Promise<string | undefined>;
  readConsole: (query: ConsoleQuery) => Promise<PageConsole>;
  /** The awaited value of an expression in the page's own world, or a `ScriptOutcome` that says why there is none. */
  evaluate: (expression: string) => Promise<unknown>;
  /** Resolves once the responses that have ended have their bodies in the tab's history. */
  awaitBodies: () => Promise<unknown>;
  /** Why this browser may have given none, and what helps. */
  readonly whyNoBody: string;
  end: () => Promise<void>;
}

export interface TabDriver {
  /** Whether the browser has drawn nothing of the tab since its latest screenshot. Undefined if it does not tell. */
  isAsLastShot?(now: BrowserTab): boolean | undefined;
  startJob: (job: DrivenJob) => JobDriver;
  hear: (event: TabEvent) => void;
  /** Adds the bodies of responses to the tab's history, as far as the browser gives them. */
  keepResponseBodies: (until: AbortSignal) => void;
  /** Lets go of what only a session that no longer works has needed. */
  release: (isWorking: (session: number | undefined) => boolean) => Promise<void>;
  /**
   * Starts or changes the tab's emulation, or with undefined ends it. Firefox gives extensions no way to emulate: a
   * private Firefox is told by the process that started it.
   */
  emulate?: (wanted: OwnedEmulation | undefined) => Promise<void>;
  /** Whose emulation is in force. */
  readonly emulatedBy?: string;
}

export interface NewTab {
  active: boolean;
  emulation?: OwnedEmulation;
  policy: Policy;
}

export interface Driver {
  /** Whether a picture can be transparent. */
  readonly transparency: boolean;
  /** Whether a screenshot draws the page by itself, at any scale and with no frame of the page's own. */
  readonly drawsOnRequest: boolean;
  /** Whether a new window can leave the keyboard where it is. */
  readonly opensUnfocusedWindows: boolean;
  /** Called as the background script starts. `onCancel` hears when the user presses Cancel on Chrome's bar. */
  start: (onCancel: () => void) => void;
  product: () => Promise<Omit<BrowserInfo, 'id'>>;
  isUnloaded: (tab: BrowserTab) => boolean;
  /** Only Chrome tells. */
  hasCrashed: (tab: BrowserTab) => boolean;
  /** The ref of the element in `parent` that holds `child`. */
  frameOwner: (parent: PageDocument, child: PageDocument) => Promise<string | null>;
  /** What a new tab needs to have the logins of `opener`. */
  sameLogins: (opener: BrowserTab) => { openerTabId?: number };
  /** Whether such a tab must be set up before its page loads, and so opens on a blank page. */
  startsBlank: (wanted: NewTab) => boolean;
  /** Runs `create`, so that the session's dialogs and console are followed from the tab's first request. */
  createTab: (create: () => Promise<Tab>, policy: Policy) => Promise<Tab>;
  /** Stops the requests that the rules cover, in place of the earlier rules. A tab that is stopped keeps its page. */
  stopRequests: (rules: RequestRules) => Promise<void>;
  driveTab: (tab: Tab) => TabDriver;
}
