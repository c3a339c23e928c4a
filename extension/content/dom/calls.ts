import type { Display, DisplayCalls } from '../../messages/page-calls.ts';
import { outsideDialog } from './dialog-guard.ts';
import { muteBlur } from './mute-blur.ts';
import { nextFrame } from './next-frame.ts';
import { isAsPictured } from './picture-watch.ts';
import { pixelRatio } from './pixel-ratio.ts';
import { waitForPaint } from './wait-for-paint.ts';

/** Resolves once a page that is just arriving has an element. Chrome injects no script before that, and Firefox does. */
async function untilRootElement(): Promise<void> {
  if (document.documentElement || document.readyState !== 'loading') return;
  await new Promise<void>((resolve) => {
    const observer = new MutationObserver(() => {
      if (!document.documentElement) return;
      observer.disconnect();
      resolve();
    });
    observer.observe(document, { childList: true });
  });
}

const display = (): Display => ({ hidden: document.hidden, dpr: pixelRatio() });

export function displayCalls(closed: AbortSignal): DisplayCalls {
  return {
    async beginJob() {
      await untilRootElement().then(outsideDialog);
      return { ...display(), isPinched: (visualViewport?.scale ?? 1) !== 1, isAsPictured: isAsPictured() };
    },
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
