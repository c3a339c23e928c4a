import type { PanelSearch } from '../../messages/capture-calls.ts';
import { refOf } from '../dom/refs.ts';
import { boxOf, documentScroller, isLocked, shareOfViewport, viewportSource } from '../dom/scrollers.ts';
import { anyShadowRoot, holds, isFrame, isVisible, walk } from '../dom/tree.ts';

/** Overflow that rounding or a stray margin can explain. */
const TRIFLE = 4;

/** Looks for the panel that holds an app's content. */
export function searchPanels(): PanelSearch {
  const root = documentScroller();
  const [content, window] = [root.content(), root.window()];
  const overflow = content.height - window.height;
  const documentScrolls = overflow > TRIFLE || content.width - window.width > TRIFLE;
  const locked = isLocked(getComputedStyle(viewportSource()).overflowY);
  if (overflow > window.height / 4 && !locked) return { candidates: [], documentScrolls };

  // Beside a document that has more to show, as one locked under a dialog, a small box is not the content.
  const leastShare = overflow > window.height / 4 ? 0.5 : overflow > TRIFLE ? 0.4 : 0.15;
  const found: { element: Element; share: number }[] = [];
  walk(
    document.documentElement,
    (element) => {
      const down = element.scrollHeight - element.clientHeight;
      const across = element.scrollWidth - element.clientWidth;
      if (element === document.documentElement || (down <= TRIFLE && across <= TRIFLE && !isFrame(element)))
        return true;
      const share = shareOfViewport(boxOf(element));
      if (share < leastShare || element === viewportSource() || !isVisible(element)) return true;
      const { overflowX, overflowY } = getComputedStyle(element);
      const scrolls =
        (down > TRIFLE && /auto|scroll/.test(overflowY)) || (across > TRIFLE && /auto|scroll/.test(overflowX));
      // Scrollbar libraries hide the overflow and scroll by script. Decoration overflows by less.
      const scripted = overflowY === 'hidden' && down > window.height / 2 && share >= 0.5;
      if (scrolls || scripted || isFrame(element)) found.push({ element, share: scripted ? share / 4 : share });
      return true;
    },
    anyShadowRoot,
  );
  // An app's wrapper often overflows by the height of its header, around the panel that has the content.
  const overflowOf = (element: Element): number =>
    isFrame(element) ? Infinity : element.scrollHeight - element.clientHeight;
  const wraps = ({ element }: (typeof found)[number]): boolean =>
    overflowOf(element) < element.clientHeight / 4 &&
    found.some((inner) => holds(element, inner.element) && overflowOf(inner.element) > overflowOf(element));
  found.sort((a, b) => b.share - a.share);
  const ranked = [...found.filter((one) => !wraps(one)), ...found.filter(wraps)];
  return {
    candidates: ranked.map(({ element }) => ({ ref: refOf(element), isFrame: isFrame(element) })),
    documentScrolls,
  };
}
