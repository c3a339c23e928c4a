// Everything that the background does differently in Chrome and in Firefox. chrome/ and firefox/ implement it.

import type { Tabs } from 'webextension-polyfill';
import type { Via } from '../../../protocol/calls/capture.ts';
import type { BrowserInfo } from '../../../protocol/calls/host.ts';
import type { ConsoleLevel } from '../../../protocol/calls/page-events.ts';
import type { OwnedEmulation } from '../../../protocol/model/emulation.ts';
import type { Point } from '../../../protocol/model/geometry.ts';
import type { Policy } from '../../../protocol/model/policy.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { Display, PageConnection } from '../../messages/page-calls.ts';
import type { LoggedEntry } from '../../messages/page-events/console-log.ts';
import type { Input } from './input.ts';
import type { RequestRules } from './request-rules.ts';

export type Tab = Tabs.Tab & { id: number; windowId: number; frozen?: boolean };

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

/** One job on one tab, as a driver needs to know it. */
export interface TabJob {
  tab: Tab;
  policy: Policy;
  signal: AbortSignal;
  /** The line to the tab's top document. */
  link: () => Promise<PageConnection>;
}

/** The driver of one tab, for the length of one job. It touches the tab only once it is asked for something. */
export interface TabDriver {
  readonly via: Via;
  /** Call it before measuring a page for a picture, as getting ready can change the viewport. */
  prepare: (options: { transparent: boolean }) => Promise<void>;
  /** Makes a page that is out of sight render for a while. */
  render: () => Promise<void>;
  /**
   * The viewport in base64. Undefined means that the tab left the screen meanwhile, and a second try will reach it.
   * Only `grab()` calls this, as it checks what the pixels are of.
   */
  screenshot: (spec: ImageSpec, display: Display) => Promise<string | undefined>;
  close: () => Promise<void>;
}

export interface NewTab {
  url: string;
  active: boolean;
  emulation?: OwnedEmulation;
  policy: Policy;
  /** Makes the tab, at this address or at a blank page, and gives its id. */
  create: (url: string) => Promise<number>;
}

export interface OpenedTab {
  id: number;
  /** Call it when the page has loaded or failed. */
  afterLoad?: () => Promise<void>;
}

/** Changes how tabs are rendered. */
export interface Emulator {
  /** Starts or changes a tab's emulation, or with undefined ends it. One that is in force is not sent again. */
  set: (tabId: number, wanted: OwnedEmulation | undefined) => Promise<void>;
  endAllOf: (owner: string) => Promise<void>;
}

/** Whoever holds a tab. */
export interface Holder {
  session: number | undefined;
  isPrivate?: boolean;
  /** The session has only navigated the tab, so the hold ends soon after its last call. */
  briefly?: boolean;
  /** Runs `release`, and keeps from the page the blur that this causes. */
  aroundRelease: (release: () => Promise<void>) => Promise<void>;
}

export interface ConsoleJob {
  tab: Tab;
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

export const tabCrashed = (): TabshotError =>
  new TabshotError(
    'TAB_CRASHED',
    'The page has crashed, and what it had not saved is lost. Load its address again with page_navigate, and look before you repeat an action.',
  );

export interface Driver {
  /** Firefox gives extensions no way to emulate. A private Firefox is told by the process that started it. */
  readonly emulator?: Emulator;
  /** Whether a picture can be transparent. */
  readonly transparency: boolean;
  /** Whether a screenshot draws the page by itself, at any scale and with no frame of the page's own. */
  readonly drawsOnRequest: boolean;
  /** Whether a new window can leave the keyboard where it is. */
  readonly opensUnfocusedWindows: boolean;
  /** Called as the background script starts. */
  start: () => void;
  product: () => Promise<Omit<BrowserInfo, 'id'>>;
  isUnloaded: (tab: Tab) => boolean;
  /** Only Chrome tells. */
  hasCrashed: (tab: Tab) => boolean;
  /** Makes the tab's scripts run, or throws TAB_DISCARDED or TAB_CRASHED. */
  makeUsable: (tab: Tab, signal: AbortSignal) => Promise<void>;
  /** Whether `TabDriver.render` can work where the tab is. */
  canRender: (tab: Tab) => Promise<boolean>;
  /** The tab's pointer and keyboard. They are real in a tab that Chrome holds. */
  inputOf: (tabId: number, signal: AbortSignal) => Input;
  /** Tells when the user presses Cancel on Chrome's bar while a tab is held. */
  onBarCancelled: (listener: () => void) => void;
  /** The ref of the element in `parent` that holds `child`. */
  frameOwner: (parent: PageConnection, child: PageConnection) => Promise<string | null>;
  /** What a new tab needs to have the logins of `opener`. */
  sameLogins: (opener: Tab) => { openerTabId?: number };
  /** Opens a tab that has its size and its emulation, and whose dialogs are followed, before its page loads. */
  openTab: (wanted: NewTab) => Promise<OpenedTab>;
  /** Stops the requests that the rules cover, in place of the earlier rules. A tab that is stopped keeps its page. */
  stopRequests: (rules: RequestRules) => Promise<void>;
  /** Keeps a tab ready between the calls of a session that acts in it. Chrome may throw DEBUGGER_UNAVAILABLE. */
  holdTab: (tab: Tab, holder: Holder) => Promise<void>;
  /** Makes it known if the page asks whether to leave. Call it before a navigation or a closing, and its result after. */
  beforeLeaving: (tab: Tab, policy: Policy) => Promise<() => void>;
  /** It does not end while the page is asking whether to leave, which is reported as a dialog. */
  closeTab: (tabId: number) => Promise<void>;
  readConsole: (job: ConsoleJob) => Promise<PageConsole>;
  /** Lets go of the tabs of every session but those that may stay. */
  releaseTabs: (mayStay: (session: number | undefined) => boolean) => void;
  driveTab: (job: TabJob) => TabDriver;
}
