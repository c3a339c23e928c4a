import type { DisplayCalls } from '../../messages/page-calls.ts';
import { outsideDialog } from './dialog-guard.ts';
import { muteBlur } from './mute-blur.ts';
import { nextFrame } from './next-frame.ts';
import { pixelRatio } from './pixel-ratio.ts';
import { waitForPaint } from './wait-for-paint.ts';

export function displayCalls(closed: AbortSignal): DisplayCalls {
  return {
    outsideDialog,
    nextFrame,
    waitForPaint,
    display: () => ({ hidden: document.hidden, dpr: pixelRatio() }),
    rendering: () => ({
      viewport: { width: innerWidth, height: innerHeight },
      scale: devicePixelRatio,
      colorScheme: matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light',
    }),
    muteBlur: () => muteBlur(closed),
  };
}
