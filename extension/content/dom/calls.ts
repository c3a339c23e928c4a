import type { Display, DisplayCalls } from '../../messages/page-calls.ts';
import { QUEUES } from './callback-queues.ts';
import { outsideDialog } from './dialog-guard.ts';
import { muteBlur } from './mute-blur.ts';
import { nextFrame } from './next-frame.ts';
import { pictureState } from './picture-watch.ts';
import { pixelRatio } from './pixel-ratio.ts';
import { onceRootElement } from './root-element.ts';
import { waitForPaint } from './wait-for-paint.ts';

const display = (): Display => ({ hidden: document.hidden, dpr: pixelRatio() });

export function displayCalls(closed: AbortSignal): DisplayCalls {
  return {
    async beginJob() {
      await new Promise<void>(onceRootElement).then(outsideDialog);
      return { ...display(), isPinched: (visualViewport?.scale ?? 1) !== 1, picture: pictureState() };
    },
    pictureState,
    framesAsked: () => QUEUES.frame.count(),
    nextFrame,
    waitForPaint,
    display,
    rendering: () => ({
      viewport: { width: innerWidth, height: innerHeight },
      scale: devicePixelRatio,
      colorScheme: matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light',
    }),
    muteBlur: () => muteBlur(closed),
  };
}
