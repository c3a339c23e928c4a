import type { DisplayCalls } from '../../messages/page-calls.ts';
import { outsideDialog } from './dialog-guard.ts';
import { muteBlur } from './mute-blur.ts';
import { nextFrame } from './next-frame.ts';
import { waitForPaint } from './wait-for-paint.ts';

export function displayCalls(closed: AbortSignal): DisplayCalls {
  return {
    outsideDialog,
    nextFrame,
    waitForPaint,
    display: () => ({ hidden: document.hidden, dpr: devicePixelRatio }),
    muteBlur: () => muteBlur(closed),
  };
}
