import type { Rect, Size } from '../../protocol/model/geometry.ts';

/** The longest that a picture of the viewport, or one tile, waits for the page. */
export const PICTURE_WAIT_MS = 5000;

/** The state of a document, read without touching it. */
export interface PageState {
  /** What the viewport shows, scrollbars included, in the page's CSS pixels. */
  region: Rect;
  /** The same without scrollbars. */
  client: Size;
  content: Size;
  dpr: number;
  /** The pinch zoom. */
  magnified: number;
  hidden: boolean;
  /** A PDF: the document is only a shell around the viewer. */
  embedded: boolean;
}

/**
 * What a page can be waited for. `changes` are to the markup; `animations` are CSS's or a script's; `spinner` is any
 * sign by which the page says that it is busy. Only the background knows of `requests`. `leaving` is for another page.
 */
export type Pending =
  'requests' | 'images' | 'fonts' | 'timers' | 'changes' | 'animations' | 'canvas' | 'spinner' | 'leaving';

/** How far what is in view is from being at rest. */
export interface PageActivity {
  /** Whether anything changed since the last report. */
  changedInView: boolean;
  pending: Pending[];
  /** What has outlasted a wait, is not waited for again, and is still not done. */
  unfinished: Pending[];
  hidden: boolean;
  /** The addresses of requests whose answers the page cannot read, and does not stay for. */
  beacons?: string[];
  /** During an action: whether the page has asked for another page or address. */
  leaving?: boolean;
}

/** What the background knows of the tab's requests. */
export interface HeardRequests {
  /** Whether any is under way, so that the timers that the page books now may be its answer to them. */
  loading: boolean;
  /** When it last heard of a new one, by `Date.now()`. */
  latestAt: number;
}

export interface ReportOptions {
  /** Whether to let the page render once first. */
  afterFrame: boolean;
  heard?: HeardRequests;
}

/** What can be told of a page in one reading, with no wait. */
export interface RestCheck extends Omit<PageActivity, 'changedInView'> {
  /** Whether it has been loaded, scrolled or acted on since it was last at rest, and may not have answered yet. */
  disturbed: boolean;
  /** Whether it can only have been scrolled or resized, and neither loaded nor acted on. */
  onlyMoved: boolean;
}

/** The Refresh header of the response for `url`, which a document cannot read for itself. */
export interface RefreshHeader {
  url: string;
  value: string;
}

export interface SettleCalls {
  /** Comes before `checkRest`, if the page's response had the header. */
  noteRefreshHeader: (header: RefreshHeader) => void;
  readPageState: (_: null) => PageState;
  /** Takes over what main-world/load-timers.ts has learnt, which ends its hooks. `checkRest` does so too. */
  askForLoadTimers: (_: null) => void;
  /** `limitMs` is the length of the wait. What has outlasted one as long is not waited for. */
  checkRest: (limitMs: number) => RestCheck;
  /** Starts a look's watch, before the page is made to render. Gives the refs of the frames in view. */
  beginLook: (options: { limitMs: number; hooked: boolean }) => string[];
  /** Starts to watch by itself, if no look has. */
  reportActivity: (options: ReportOptions & { limitMs: number }) => Promise<PageActivity>;
  /** For each poll of a wait for a target. It matters only in a hidden Firefox tab. */
  letPageGoOn: (_: null) => void;
  giveUpOn: (kinds: Pending[]) => void;
  endLook: (rested: boolean) => void;
  /** `place` changes when the element moves. `transparent` is only for one in view, as others may show on sight. */
  readTarget: (ref: string) => { place: string; transparent: boolean };
}
