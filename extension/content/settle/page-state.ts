import { overlaps } from '../../../protocol/model/geometry.ts';
import type { PageState } from '../../messages/settle-calls.ts';
import { boxOf, documentScroller, isDue, viewportRect } from '../dom/scrollers.ts';
import { isBehind } from './catch-up.ts';

export function readPageState(): PageState {
  const window = viewportRect();
  const root = documentScroller();
  const { offsetLeft = 0, offsetTop = 0, scale = 1 } = visualViewport ?? {};
  const { x, y } = root.position();
  return {
    region: { x: x + offsetLeft, y: y + offsetTop, width: innerWidth / scale, height: innerHeight / scale },
    client: { width: window.width, height: window.height },
    content: root.content(),
    dpr: devicePixelRatio,
    magnified: scale,
    hidden: document.hidden,
    behind: isBehind(),
    embedded: document.contentType === 'application/pdf',
    // After the measurements above, as fonts are asked for during layout.
    loadingFonts: document.fonts.status === 'loading',
    loadingImages: [...document.images].some((image) => !image.complete && isDue(image, window)),
    canvas: [...document.getElementsByTagName('canvas')].some((canvas) => overlaps(boxOf(canvas), window)),
  };
}
