import { bottom, isEmpty, overlaps, right } from '../../../protocol/model/geometry.ts';
import { boxOf, clippersOf, contentRect, documentScroller, viewportRect } from '../dom/scrollers.ts';
import { ancestorsOf, anyShadowRoot, holds, rootOf } from '../dom/tree.ts';
import { alphaOf, hasBackground, renderedChildren, showsSomething } from '../layout/painted.ts';
import { type Citation, cite, listOf, pixels, type Sentence, say } from './sentences.ts';

/** What can take an element away from where it would stand. */
function displacers(element: Element): Citation[] {
  return [element, ...ancestorsOf(element)].flatMap((box) => {
    const style = getComputedStyle(box);
    const isSet = (name: string): boolean => !/^(none|auto|0px|)$/.test(style.getPropertyValue(name));
    const offsets = style.position === 'static' ? [] : ['left', 'top'];
    const margins = ['margin-left', 'margin-top'].filter((name) => style.getPropertyValue(name).startsWith('-'));
    return [...offsets, 'transform', 'translate', ...margins].filter(isSet).map((name) => cite(box, name));
  });
}

function whyNotRendered(element: Element): Sentence | undefined {
  const boxes = [element, ...ancestorsOf(element)];
  const subject = (box: Element): Sentence => (box === element ? say`it` : say`${box} around it`);
  // An element that no slot takes has no styles at all.
  const unslotted = boxes.findLast((box) => getComputedStyle(box).display === '');
  if (unslotted?.parentElement && anyShadowRoot(unslotted.parentElement))
    return say`no slot of ${unslotted.parentElement} takes ${subject(unslotted)}`;
  const none = boxes.findLast((box) => getComputedStyle(box).display === 'none');
  if (none?.matches('dialog:not([open]), [popover]:not(:popover-open)')) return say`${subject(none)} is not open`;
  if (none)
    return say`${subject(none)} has ${none.hasAttribute('hidden') ? 'the hidden attribute and ' : ''}${cite(none, 'display')}`;
  if (element.checkVisibility() || getComputedStyle(element).display === 'contents') return undefined;
  const closed = boxes.slice(1).findLast((box) => box.matches('details:not([open])'));
  const skipped = boxes.slice(1).findLast((box) => getComputedStyle(box).contentVisibility === 'hidden');
  if (closed) return say`${subject(closed)} is not open`;
  return skipped
    ? say`${subject(skipped)} has ${cite(skipped, 'content-visibility')}`
    : say`its parent draws no children`;
}

function whyEmpty(element: Element): Sentence {
  const { width, height } = boxOf(element);
  const style = getComputedStyle(element);
  const names = [...(width ? [] : ['width', 'max-width']), ...(height ? [] : ['height', 'max-height']), 'font-size'];
  const zeros = names.filter((name) => style.getPropertyValue(name) === '0px').map((name) => cite(element, name));
  const scaled = [element, ...ancestorsOf(element)].flatMap((box) =>
    ['transform', 'scale']
      .filter((name) => /^(matrix\(0,|0\b(?!\.))/.test(getComputedStyle(box).getPropertyValue(name)))
      .map((name) => cite(box, name)),
  );
  const causes = [...scaled, ...zeros];
  return say`its box is ${pixels(width)} by ${pixels(height)}${causes.length ? say`, with ${listOf(causes)}` : ''}`;
}

/** Text often lies on a picture that is no box around it. Outside the viewport that cannot be ruled out. */
function hasLayerBetween(element: Element, behind: Element): boolean {
  const { x, y, width, height } = boxOf(element);
  const stack = rootOf(element).elementsFromPoint(x + width / 2, y + height / 2);
  const between = stack.slice(stack.indexOf(element), stack.indexOf(behind) + 1);
  const hasPseudo = (box: Element): boolean =>
    ['::before', '::after'].some((pseudo) => getComputedStyle(box, pseudo).content !== 'none');
  return between.length === 0 || between.some((box) => !holds(box, element) || hasPseudo(box));
}

export function whyTextUnseen(element: Element): Sentence | undefined {
  if (!renderedChildren(element).some((node) => node instanceof Text && /\S/.test(node.data))) return undefined;
  const { color, fontSize, backgroundClip } = getComputedStyle(element);
  if (fontSize === '0px') return say`Its text is invisible: ${cite(element, 'font-size')}.`;
  if (backgroundClip === 'text') return undefined;
  if (alphaOf(color) === 0) return say`Its text is invisible: ${cite(element, 'color')}.`;
  const behind = [element, ...ancestorsOf(element)].find((box) => hasBackground(getComputedStyle(box)));
  const { backgroundColor, backgroundImage } = getComputedStyle(behind ?? element);
  if (!behind || backgroundColor !== color || backgroundImage !== 'none' || hasLayerBetween(element, behind))
    return undefined;
  return say`Its text has the colour of its background: ${cite(element, 'color')} and ${cite(behind, 'background-color')}.`;
}

function isOutOfReach(element: Element): boolean {
  const box = boxOf(element);
  const { boxes, inDocument } = clippersOf(element);
  if (boxes.length > 0 || isEmpty(box)) return false;
  const reach = inDocument ? contentRect(documentScroller()) : viewportRect();
  return inDocument ? right(box) <= reach.x || bottom(box) <= reach.y : !overlaps(box, reach);
}

/** Why nothing of the element shows, if that is so. */
export function whyInvisible(element: Element): Sentence | undefined {
  const boxes = [element, ...ancestorsOf(element)];
  const clear = boxes.find((box) => getComputedStyle(box).opacity === '0');
  const cause =
    whyNotRendered(element) ??
    (getComputedStyle(element).visibility !== 'visible' ? say`it has ${cite(element, 'visibility')}` : undefined) ??
    (clear && say`${clear === element ? 'it' : say`${clear} around it`} has ${cite(clear, 'opacity')}`) ??
    (showsSomething(element) ? undefined : whyEmpty(element));
  if (cause) return say`It is invisible: ${cause}.`;
  if (!isOutOfReach(element)) return undefined;
  const causes = displacers(element).slice(0, 3);
  return say`It is outside the window, where no scrolling reaches${causes.length ? say`: ${listOf(causes)}` : ''}.`;
}
