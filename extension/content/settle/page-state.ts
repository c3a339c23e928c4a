import type { PageState } from '../../messages/settle-calls.ts';
import { fitScale, pixelRatio } from '../dom/pixel-ratio.ts';
import { documentScroller, viewportRect } from '../dom/scrollers.ts';

export function readPageState(): PageState {
  const window = viewportRect();
  const root = documentScroller();
  const { offsetLeft = 0, offsetTop = 0, scale: pageScale = 1 } = visualViewport ?? {};
  const scale = pageScale / fitScale();
  const { x, y } = root.position();
  return {
    region: { x: x + offsetLeft, y: y + offsetTop, width: innerWidth / scale, height: innerHeight / scale },
    client: { width: window.width, height: window.height },
    content: root.content(),
    dpr: pixelRatio(),
    magnified: scale,
    hidden: document.hidden,
    embedded: document.contentType === 'application/pdf',
  };
}
