// Everything that the background does differently in Chrome and in Firefox. chrome/ and firefox/ implement it.
import type { Tabs } from 'webextension-polyfill';
import type { Via } from '../../../protocol/calls/capture.ts';
import type { BrowserInfo } from '../../../protocol/calls/host.ts';
import type { OwnedEmulation } from '../../../protocol/model/emulation.ts';
import type { Point } from '../../../protocol/model/geometry.ts';
import type { Policy } from '../../../protocol/model/policy.ts';
import type { Display, PageConnection } from '../../messages/page-calls.ts';
import type { DocumentRequest, RequestRule } from './request-rules.ts';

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
  /** Starts or changes a tab's emulation, or with undefined ends it. */
  set: (tabId: number, wanted: OwnedEmulation | undefined) => Promise<void>;
  /** Makes sure that an emulation which was set earlier is in force. */
  restore: (tabId: number, wanted: OwnedEmulation) => Promise<void>;
  endAllOf: (owner: string) => Promise<void>;
}

export interface Driver {
  /** Firefox gives extensions no way to emulate. A private Firefox is told by the process that started it. */
  readonly emulator?: Emulator;
  /** Whether a picture can be transparent. */
  readonly transparency: boolean;
  /** Whether a screenshot draws the page by itself, at any scale and with no frame of the page's own. */
  readonly drawsOnRequest: boolean;
  /** Called as the background script starts. */
  start: () => void;
  product: () => Promise<Omit<BrowserInfo, 'id'>>;
  isUnloaded: (tab: Tab) => boolean;
  /** Makes the tab's scripts run, or throws TAB_DISCARDED. */
  makeUsable: (tab: Tab, signal: AbortSignal) => Promise<void>;
  /** Whether `TabDriver.render` can work where the tab is. */
  canRender: (tab: Tab) => Promise<boolean>;
  /** The ref of the element in `parent` that holds `child`. */
  frameOwner: (parent: PageConnection, child: PageConnection) => Promise<string | null>;
  /** What a new tab needs to have the logins of `opener`. */
  sameLogins: (opener: Tab) => { openerTabId?: number };
  /** Opens a tab that has its size, and its emulation, before its page loads. */
  openTab: (wanted: NewTab) => Promise<OpenedTab>;
  /**
   * Stops the requests that the rules cover, in place of the earlier rules. While there are any, `hear` is told of
   * each request for a page or a frame. A tab whose navigation is stopped keeps its page.
   */
  stopRequests: (rules: RequestRule[], hear: (request: DocumentRequest) => void) => Promise<void>;
  driveTab: (job: TabJob) => TabDriver;
}
