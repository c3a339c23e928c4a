import { bottom, isEmpty, type Rect, right } from '../../../protocol/model/geometry.ts';
import { textBoxOf } from '../dom/fields.ts';
import {
  boxOf,
  clipOf,
  clippersOf,
  documentScroller,
  innerBoxOf,
  isLocked,
  overflowOf,
  viewportRect,
  viewportSource,
} from '../dom/scrollers.ts';
import { ancestorsOf, parentOf } from '../dom/tree.ts';
import { childBoxes, renderedChildren } from '../layout/painted.ts';
import { type Citation, cite, listOf, pixels, type Sentence, say } from './sentences.ts';

/** Boxes are rounded, and a letter may lean out of its line. */
const SLACK = 1;
const MAX_SEARCHED = 20_000;

/** How far a box sticks out of another, at each side where it does. */
function overhangs(box: Rect, outer: Rect): [side: string, by: number][] {
  const sides = {
    left: outer.x - box.x,
    right: right(box) - right(outer),
    top: outer.y - box.y,
    bottom: bottom(box) - bottom(outer),
  };
  return Object.entries(sides).filter(([, by]) => by > SLACK);
}

/** Left and right of the text that is directly in the element. */
function textEdgesOf(element: Element): number[] {
  return renderedChildren(element).flatMap((node) => {
    if (!(node instanceof Text) || !/\S/.test(node.data)) return [];
    const range = new Range();
    range.selectNodeContents(node);
    const { left, right } = range.getBoundingClientRect();
    return [left, right];
  });
}

const keepsOneLine = (element: Element): boolean => getComputedStyle(element).textWrapMode === 'nowrap';

function whyTextIsWide(element: Element): Sentence {
  if (keepsOneLine(element)) return say`does not wrap, with ${cite(element, 'white-space')}`;
  return say`has a word that cannot be broken, with ${cite(element, 'overflow-wrap')}`;
}

/** What keeps a box as wide as it is, and where. Only those count that the page has set. */
function widthSetters(element: Element): Citation[] {
  const parent = parentOf(element);
  const inRow = parent !== null && /flex/.test(getComputedStyle(parent).display);
  const inGrid = parent !== null && /grid/.test(getComputedStyle(parent).display);
  return [
    ...['width', 'min-width', ...(inRow ? ['flex-shrink', 'flex-basis'] : [])].map((name) => cite(element, name)),
    ...(keepsOneLine(element) ? [cite(element, 'white-space')] : []),
    ...(inGrid ? [cite(parent, 'grid-template-columns')] : []),
    ...['margin-left', 'left', 'right', 'transform', 'translate']
      .filter((name) => !/^(0px|auto|none)$/.test(getComputedStyle(element).getPropertyValue(name)))
      .map((name) => cite(element, name)),
  ].map((citation) => ({ ...citation, ifSet: true }));
}

/** Names what in `root` reaches furthest beyond these edges: the outermost box that does, and the text that makes it. */
function whatSticksOut(root: Element, edges: Rect): Sentence | undefined {
  const beyond = (...xs: number[]): number => Math.max(0, ...xs.map((x) => Math.max(edges.x - x, x - right(edges))));
  let box = { element: root, by: SLACK };
  let text = box;
  const stack = [root];
  for (let element = stack.pop(), seen = 0; element && seen < MAX_SEARCHED; element = stack.pop(), seen++) {
    const own = boxOf(element);
    const by = element === root || isEmpty(own) || right(own) <= edges.x ? 0 : beyond(own.x, right(own));
    if (by > box.by + SLACK) box = { element, by };
    if (element !== root && element !== viewportSource() && overflowOf(element).overflowX !== 'visible') continue;
    const textBy = right(own) <= edges.x ? 0 : beyond(...textEdgesOf(element));
    if (textBy > text.by) text = { element, by: textBy };
    stack.push(
      ...childBoxes(element)
        .filter((child) => getComputedStyle(child).position !== 'fixed')
        .reverse(),
    );
  }
  const ofText = text.element === root ? say`its text` : say`the text of ${text.element}`;
  const wideText = say`${ofText} ${whyTextIsWide(text.element)}`;
  if (text.by > box.by) return wideText;
  if (box.element === root) return undefined;
  const wideBox = say`${box.element} is ${pixels(boxOf(box.element).width)} wide and reaches out${widthSetters(box.element)}`;
  return text.by > SLACK && keepsOneLine(text.element) && text.element !== box.element
    ? say`${wideBox}, and ${wideText}`
    : wideBox;
}

function ownOverflow(element: Element): Sentence[] {
  const isPage = element === document.documentElement || element === viewportSource() || element === document.body;
  // How far a field's text reaches would tell the length of a password.
  if (isPage || textBoxOf(element) || element.clientWidth === 0) return [];
  const { overflowX, overflowY } = overflowOf(element);
  const [wider, taller] = [element.scrollWidth - element.clientWidth, element.scrollHeight - element.clientHeight];
  const fate = (overflow: string, name: string): Sentence =>
    isLocked(overflow)
      ? say`is cut off by ${cite(element, name)}`
      : overflow === 'visible'
        ? say`spills out`
        : say`scrolls`;
  const cause = wider > SLACK && whatSticksOut(element, innerBoxOf(element));
  const limits = ['height', 'max-height', '-webkit-line-clamp'].map((name) => ({
    ...cite(element, name),
    ifSet: true,
  }));
  // The letters of a tight line reach out of it by less than this.
  const isTaller = taller > Number.parseFloat(getComputedStyle(element).fontSize) / 2 && !/auto|scroll/.test(overflowY);
  return [
    ...(wider > SLACK
      ? [
          say`Its content is ${pixels(wider)} wider than its box and ${fate(overflowX, 'overflow-x')}${cause ? say`: ${cause}` : ''}.`,
        ]
      : []),
    ...(isTaller
      ? [say`Its content is ${pixels(taller)} taller than its box and ${fate(overflowY, 'overflow-y')}${limits}.`]
      : []),
  ];
}

function clipping(element: Element): Sentence[] {
  const box = boxOf(element);
  const shaped = [element, ...ancestorsOf(element)].flatMap((one) =>
    ['clip-path', 'clip']
      .filter((name) => !/^(none|auto)$/.test(getComputedStyle(one).getPropertyValue(name)))
      .map((name) => cite(one, name)),
  );
  const shapes = shaped.length ? [say`Only a shape of it shows: ${listOf(shaped)}.`] : [];
  for (const clipper of clippersOf(element).boxes) {
    const sides = overhangs(box, clipOf(clipper));
    const [[first = ''] = []] = sides;
    if (!first) continue;
    const isSideways = /left|right/.test(first);
    const overflow = cite(clipper, isSideways ? 'overflow-x' : 'overflow-y');
    const how = sides.map(([side, by]) => `${pixels(by)} at the ${side}`).join(' and ');
    const { overflowX, overflowY } = overflowOf(clipper);
    if (!isLocked(isSideways ? overflowX : overflowY))
      return [say`It is scrolled out of view by ${how} in ${clipper}.`, ...shapes];
    const size = (isSideways ? ['width', 'max-width'] : ['height', 'max-height']).map((name) => ({
      ...cite(clipper, name),
      ifSet: true,
    }));
    return [say`It is cut off by ${how} by ${clipper}, which has ${overflow}${size}.`, ...shapes];
  }
  return shapes;
}

/** Says why the page scrolls sideways, whichever element is asked about. */
function pageOverflow(): Sentence[] {
  const { x, y } = documentScroller().position();
  const { clientWidth } = document.scrollingElement ?? document.documentElement;
  const wider = documentScroller().content().width - clientWidth;
  if (wider <= SLACK) return [];
  const cause = whatSticksOut(document.documentElement, { ...viewportRect(), x: -x, y: -y, width: clientWidth });
  return [say`The page is ${pixels(wider)} wider than the window${cause ? say`: ${cause}` : ''}.`];
}

export const whyCutOff = (element: Element): Sentence[] => [
  ...clipping(element),
  ...ownOverflow(element),
  ...pageOverflow(),
];
