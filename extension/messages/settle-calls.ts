import type { Rect, Size } from '../../protocol/model/geometry.ts';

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
  /** Whether it has not caught up at the place where it stands. */
  behind: boolean;
  /** A PDF: the document is only a shell around the viewer. */
  embedded: boolean;
  loadingFonts: boolean;
  loadingImages: boolean;
  canvas: boolean;
}

export type Pending = 'images' | 'fonts' | 'timers';

/** How far a page is from being at rest. */
export interface PageActivity {
  /** Whether anything in the window changed since the last report. */
  changedInView: boolean;
  pending: Pending[];
  /** Whether a placeholder was waited for in vain. */
  unfilled: boolean;
  hidden: boolean;
}

export interface SettleCalls {
  readPageState: (_: null) => PageState;
  catchUp: (_: null) => void;
  catchUpReport: (options: { afterFrame: boolean }) => Promise<PageActivity>;
  giveUpCatchingUp: (_: null) => void;
  caughtUp: (_: null) => void;
  watchMotion: (_: null) => void;
  isMoving: (since: number) => boolean;
}
