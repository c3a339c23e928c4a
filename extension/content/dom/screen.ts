import type { Screen } from '../../messages/adjust-calls.ts';
import { fitScale, pixelRatio } from './pixel-ratio.ts';
import type { Scroller } from './scrollers.ts';

/** `root` is the document's own scroller. */
export function readScreen(root: Scroller): Screen {
  const { offsetLeft = 0, offsetTop = 0, scale: pageScale = 1 } = visualViewport ?? {};
  const magnified = pageScale / fitScale();
  const { x, y } = root.position();
  return {
    region: { x: x + offsetLeft, y: y + offsetTop, width: innerWidth / magnified, height: innerHeight / magnified },
    dpr: pixelRatio(),
    magnified,
    hidden: document.hidden,
  };
}
