import { intersect, isEmpty, type Point } from '../../../protocol/model/geometry.ts';
import { boxOf, clipOf, clippersOf, inTopLayer, viewportRect } from '../dom/scrollers.ts';
import { ancestorsOf, holds, parentOf, rootOf } from '../dom/tree.ts';
import { isPickerSheet } from '../picker/overlay.ts';
import { type Citation, cite, type Sentence, say } from './sentences.ts';

/** Where the element is tested, as shares of its sides. */
const SHARES = [0.05, 0.275, 0.5, 0.725, 0.95];

/** The properties that stack an element and all in it as one, each with the values that do not. */
const STACKING: Record<string, RegExp> = {
  opacity: /^1$/,
  isolation: /^auto$/,
  'mix-blend-mode': /^normal$/,
  'will-change': /^(?!.*(transform|opacity|filter))/,
  contain: /^(?!.*(layout|paint|strict|content))/,
  position: /^(?!fixed|sticky)/,
  ...Object.fromEntries(
    'transform translate scale rotate perspective filter backdrop-filter clip-path mask-image'
      .split(' ')
      .map((name) => [name, /^none$/]),
  ),
};

function takesZIndex(element: Element): boolean {
  const parent = parentOf(element);
  return (
    getComputedStyle(element).position !== 'static' || (!!parent && /flex|grid/.test(getComputedStyle(parent).display))
  );
}

const hasZIndex = (element: Element): boolean => getComputedStyle(element).zIndex !== 'auto';

/** What makes the element a stacking context, if it is one. */
function stackerOf(element: Element): Citation | undefined {
  if (hasZIndex(element) && takesZIndex(element)) return cite(element, 'z-index');
  const style = getComputedStyle(element);
  const [name] = Object.entries(STACKING).find(([one, plain]) => !plain.test(style.getPropertyValue(one))) ?? [];
  return name ? cite(element, name) : undefined;
}

/** The element and those around it, up to the first that also holds `other`. */
const branchOf = (element: Element, other: Element): Element[] =>
  [element, ...ancestorsOf(element)].filter((box) => !holds(box, other));

/** Only the outermost stacking contexts of the two are compared, whatever z-index is inside them. */
function whyInFront(cover: Element, element: Element): Sentence {
  const [front, own] = [branchOf(cover, element), branchOf(element, cover)];
  const topLayer = front.find(inTopLayer);
  if (topLayer) return say`${topLayer} is an open dialog or popover, which lies above every z-index.`;
  const [above, below] = [front, own].map((branch) => branch.map(stackerOf).findLast(Boolean));
  const positioned = front.findLast((box) => getComputedStyle(box).position !== 'static');
  const reason = above ?? (positioned && cite(positioned, 'position'));
  const raised = reason
    ? say`${reason.element === cover ? 'That' : reason.element} has ${reason}.`
    : say`That comes later in the page.`;
  const indexed = own.find(hasZIndex);
  if (indexed && !takesZIndex(indexed))
    return say`${raised} The ${cite(indexed, 'z-index')} of ${indexed} has no effect, as its position is static.`;
  if (indexed && below && below.element !== indexed)
    return say`${raised} The ${cite(indexed, 'z-index')} of ${indexed} counts only inside ${below.element}, which is a stacking context through ${below}.`;
  return say`${raised} Against it stands ${below ? say`${below} of ${below.element}` : 'no z-index'}.`;
}

/** What is drawn over the element at a point. Nothing is, where the element itself takes no pointer. */
function coverAt({ x, y }: Point, element: Element): Element | undefined {
  const stack = rootOf(element)
    .elementsFromPoint(x, y)
    .filter((one) => !isPickerSheet(one));
  const [top] = stack;
  // All that is behind a modal dialog is inert, and so in no stack.
  const isBehindModal = top?.closest(':modal') && !element.closest(':modal');
  const isOver = top && !holds(element, top) && (isBehindModal || stack.some((one) => holds(element, one)));
  return isOver ? top : undefined;
}

export function whyCovered(element: Element): Sentence[] {
  const unclipped = clippersOf(element).boxes.map(clipOf).reduce(intersect, boxOf(element));
  const box = intersect(unclipped, viewportRect());
  if (isEmpty(unclipped)) return [];
  if (isEmpty(box)) return [say`It is outside the viewport. Scroll to it to learn whether something covers it.`];
  if (getComputedStyle(element).pointerEvents === 'none')
    return [say`It takes no clicks: ${cite(element, 'pointer-events')}.`];
  const points = SHARES.flatMap((x) => SHARES.map((y) => ({ x: box.x + x * box.width, y: box.y + y * box.height })));
  const covers = points.flatMap((point) => coverAt(point, element) ?? []);
  const [cover] = [...Map.groupBy(covers, (one) => one).values()].sort((a, b) => b.length - a.length)[0] ?? [];
  if (!cover) return [];
  const howMuch = covers.length === points.length ? 'covered' : 'partly covered';
  if (holds(cover, element))
    return [
      say`It is ${howMuch} by ${cover} around it, or by that one's ::before or ::after, with ${cite(element, 'z-index')}.`,
    ];
  return [say`It is ${howMuch} by ${cover}. ${whyInFront(cover, element)}`];
}
