import type { Rendering } from '../../protocol/calls/emulation.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import type { AdjustCalls } from './adjust-calls.ts';
import type { CaptureCalls } from './capture-calls.ts';
import type { FormCalls } from './form-calls.ts';
import type { GuardCalls } from './guard-calls.ts';
import type { DragCalls, InputCalls } from './input-calls.ts';
import type { ReadCalls } from './read-calls.ts';
import type { SecretCalls } from './secret-calls.ts';
import type { SettleCalls } from './settle-calls.ts';
import type { UploadCalls } from './upload-calls.ts';

export interface Display {
  hidden: boolean;
  dpr: number;
}

/** Which element holds which frame. Each call gives that element's ref. */
export interface FrameOwnerCalls {
  frameWithId: (id: number) => string | null;
  frameIndex: (_: null) => number;
  frameAt: (index: number) => string | null;
  /** A frame in a shadow root has no index, so it posts this nonce and its parent sees where that came from. */
  expectNonce: (nonce: string) => void;
  postNonce: (nonce: string) => void;
  senderOfNonce: (nonce: string) => Promise<string | null>;
}

export interface DisplayCalls {
  /** The first call on a port. It answers once the document has an element and shows no dialog. */
  untilReady: (_: null) => Promise<void>;
  display: (_: null) => Display;
  rendering: (_: null) => Rendering;
  nextFrame: (_: null) => Promise<void>;
  waitForPaint: (_: null) => Promise<void>;
  muteBlur: (_: null) => void;
}

export type PageCalls = FrameOwnerCalls &
  DisplayCalls &
  ReadCalls &
  AdjustCalls &
  SettleCalls &
  CaptureCalls &
  InputCalls &
  DragCalls &
  GuardCalls &
  FormCalls &
  UploadCalls &
  SecretCalls;

/** A line to the script in one document. When it closes, for any reason, the script undoes its changes. */
export interface PageConnection {
  frameId: number;
  /** Aborts when the document has gone. */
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
