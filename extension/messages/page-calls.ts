import type { Rendering } from '../../protocol/calls/emulation.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import type { ActionCalls } from './action-calls.ts';
import type { AdjustCalls } from './adjust-calls.ts';
import type { CaptureCalls } from './capture-calls.ts';
import type { FormCalls } from './form-calls.ts';
import type { GuardCalls } from './guard-calls.ts';
import type { DragCalls, InputCalls } from './input-calls.ts';
import type { InspectCalls } from './inspect-calls.ts';
import type { ReadCalls } from './read-calls.ts';
import type { SecretCalls } from './secret-calls.ts';
import type { SettleCalls } from './settle-calls.ts';
import type { UploadCalls } from './upload-calls.ts';

/** How long a document may take over a call, before it counts as stuck. */
export const PAGE_ANSWER_MS = 6000;
/** The same for a call that reads the whole page. */
export const WHOLE_PAGE_MS = 9000;
/** The same for a document that must not hold up a call: a frame such as an advert, or a page that is being left. */
export const SIDE_ANSWER_MS = 2000;
/** The longest wait for one animation frame. A hidden Firefox tab gets one a second, and a minimised window none. */
export const FRAME_WAIT_MS = 1500;

export interface Display {
  hidden: boolean;
  dpr: number;
}

/** Which element holds which frame. Each call gives that element's ref. */
export interface FrameOwnerCalls {
  frameWithId: (id: number) => string | null;
  framesInView: (_: null) => string[];
  frameIndex: (_: null) => number;
  frameAt: (index: number) => string | null;
  /** The index of each of these elements' frames, or -1. */
  frameIndexes: (owners: string[]) => number[];
  /** A frame in a shadow root has no index, so it posts this nonce and its parent sees where that came from. */
  expectNonce: (nonce: string) => void;
  postNonce: (nonce: string) => void;
  senderOfNonce: (nonce: string) => Promise<string | null>;
}

/** A document against its latest picture. It cannot tell of a canvas, a video or an animation in view. */
export type PictureState = 'same' | 'changed' | 'cannot tell';

/** What a document says as a job opens it. */
export interface DocumentAtStart extends Display {
  /** It is zoomed by pinching, as on a phone, and so may be panned. */
  isPinched: boolean;
  picture: PictureState;
}

export interface DisplayCalls {
  /** How many animation frames the page has asked for since it began. */
  framesAsked: (_: null) => number;
  pictureState: (_: null) => PictureState;
  /** It answers once the document has an element and shows no dialog. */
  beginJob: (_: null) => Promise<DocumentAtStart>;
  display: (_: null) => Display;
  rendering: (_: null) => Rendering;
  nextFrame: (_: null) => Promise<void>;
  waitForPaint: (_: null) => Promise<boolean>;
  muteBlur: (_: null) => void;
}

export type PageCalls = FrameOwnerCalls &
  DisplayCalls &
  ReadCalls &
  InspectCalls &
  AdjustCalls &
  SettleCalls &
  ActionCalls &
  CaptureCalls &
  InputCalls &
  DragCalls &
  GuardCalls &
  FormCalls &
  UploadCalls &
  SecretCalls;

/** What a document tells the background unasked, for as long as it has a port. */
export interface PageReports {
  /** The time of a real click or key, and nothing else of it. */
  realInput: (at: number) => void;
  /** A link with the `download` attribute was followed. */
  downloadLink: (link: { url: string; filename: string }) => void;
  /** What its sensitive fields hold by now, to be kept out of the tab's requests. It never leaves the extension. */
  secrets: (held: { documentId: string; values: string[] }) => void;
}

/** Each call of a job travels in this. The job's last is named `endJob`. */
export interface CallInJob {
  /** Numbers each time that a document is opened. A job opens it anew for each try. */
  opening: number;
  name: string;
  params: unknown;
}

/** One document as one job has opened it. When it is closed, for any reason, the script undoes the job's changes. */
export interface PageDocument {
  frameId: number;
  atStart: DocumentAtStart;
  /** Aborts when the document has gone, or the job has closed it. */
  closed: AbortSignal;
  call: <Name extends keyof PageCalls>(
    name: Name,
    params: Parameters<PageCalls[Name]>[0],
    options?: { ms?: number },
  ) => Promise<Awaited<ReturnType<PageCalls[Name]>>>;
  close: () => void;
}

export const unresponsive = (): TabshotError =>
  new TabshotError(
    'PAGE_UNRESPONSIVE',
    'The page does not answer: it shows a dialog or its script is stuck. Ask the user to dismiss the dialog, or close the tab.',
  );

export const noSiteAccess = (): TabshotError =>
  new TabshotError(
    'PERMISSION_MISSING',
    "tabshot's access to all sites is switched off. Ask the user to open its popup and allow it.",
  );

export const pageChanged = (): TabshotError =>
  new TabshotError('PAGE_CHANGED', 'The page navigated during the call. Try again.');
