import type { Adjustments } from '../../protocol/calls/capture.ts';
import type { Rect } from '../../protocol/model/geometry.ts';
import type { Display } from './page-calls.ts';

/** All the ways in which a document is to differ in a picture. The text caret is always left out. */
export interface AdjustSpec extends Adjustments {
  hideSensitive: boolean;
  /** Images and videos from these sites are hidden. A page of the user's own has loaded them like any other. */
  blockedHosts?: string[];
}

/** Whether there may be something in the page that the picture must not show. */
export const keepsSecrets = ({ hideSensitive, mask, blockedHosts = [] }: AdjustSpec): boolean =>
  hideSensitive || mask.length > 0 || blockedHosts.length > 0;

/** Whether the screen may still show the document as it was before, and whether that could show a secret. */
export type PaintNeed = 'none' | 'wanted' | 'required';

export interface FrameInView {
  /** Of the frame's element. */
  ref: string;
  /** What shows of the frame, in its own viewport. It is empty when a box around the frame cuts all of it off. */
  window: Rect;
}

/** How a document shows, read without touching it. */
export interface Screen extends Display {
  /** What the viewport shows, scrollbars included, in the page's CSS pixels. */
  region: Rect;
  /** The pinch zoom. */
  magnified: number;
}

export interface BeforeShot {
  paint: PaintNeed;
  /** The frames whose documents must be adjusted too. */
  frames: FrameInView[];
}

export interface AfterShot {
  /** `exposed`: the pixels may show a secret. `outdated`: they are safe, but an adjustment lagged behind the page. */
  verdict: 'good' | 'outdated' | 'exposed';
  /** The refs of the covered fields in view. A group of boxes has one. */
  covered: string[];
  /** Whether a key is covered, as only a picture for the trail has it. */
  hidesKeys: boolean;
}

export interface AdjustCalls {
  /** Adjusts the document ahead of the first shot, and gives the selectors that match something. */
  adjust: (spec: AdjustSpec) => string[];
  /** `frameIds` are all the frames of the tab that the browser has told of. */
  beforeShot: (shot: { spec: AdjustSpec; window?: Rect; frameIds: number[] }) => BeforeShot & { screen: Screen };
  /**
   * Covers frames whose documents were not adjusted, if they could hold a field, and gives how many of those show.
   * `suspect` says that the browser knows of a web page among them.
   */
  coverFrames: (frames: { refs: string[]; suspect: boolean }) => number;
  /** Whether the document, as it is now, reached the screen in time. */
  confirmPaint: (_: null) => Promise<boolean>;
  afterShot: (frameIds: number[]) => AfterShot & { matched: string[]; screen: Screen };
  undoAdjustments: (_: null) => void;
}
