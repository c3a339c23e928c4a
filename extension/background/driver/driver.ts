import type { Via } from '../../../protocol/calls/capture.ts';
import type { Point } from '../../../protocol/model/geometry.ts';

export interface GrabSpec {
  format: 'jpeg' | 'png';
  quality: number;
  /** Image pixels per device pixel that would do. A grabber may give more. */
  density: number;
  dpr: number;
  /** Set for one of a series. */
  tile?: {
    /** Of the viewport, in device pixels. */
    width: number;
    /** The document's scroll position, if that is new and nothing in view has changed since the scroll. */
    stillAt?: Point;
  };
}

/** One way to get the pixels of a tab's viewport. */
export interface Grabber {
  via: Via;
  /** Lets a page that is out of sight render for a while. */
  wake: () => Promise<void>;
  /** A base64 image, or undefined when the tab left the screen and this way no longer reaches it. */
  grab: (spec: GrabSpec) => Promise<string | undefined>;
  close: () => Promise<void>;
}

export interface Situation {
  firefox: boolean;
  /** In front, in a window that is neither minimised nor covered. */
  onScreen: boolean;
  transparent: boolean;
  preferDebugger: boolean;
}

export function chooseVia({ firefox, onScreen, transparent, preferDebugger }: Situation): Via {
  if (firefox) return 'captureTab';
  return onScreen && !transparent && !preferDebugger ? 'visible' : 'debugger';
}

export const base64Of = (dataUrl: string): string => dataUrl.slice(dataUrl.indexOf(',') + 1);
