// A card number or a code that is typed into several boxes, and the words that stand before a field.
import { isInput } from '../dom/fields.ts';

const MAX_BOXES = 12;
/** How many nodes are read on the way from a field to its neighbour. */
const MAX_STEPS = 40;
const SHORT_LENGTH = 6;
const SHORT_EMS = 6;

interface Neighbour {
  field?: HTMLInputElement;
  /** The pieces of text on the way, nearest first. */
  texts: string[];
}

/** The field that a node is, or that a web component wraps. */
function fieldAt(node: Node): HTMLInputElement | undefined {
  const [field, another] = node instanceof Element ? (node.shadowRoot?.querySelectorAll('input') ?? [node]) : [];
  return field instanceof HTMLInputElement && field.type !== 'hidden' && !another ? field : undefined;
}

type Step = 'previousNode' | 'nextNode';

function walkerAt(field: Element, whatToShow: number): TreeWalker {
  const root = field.getRootNode();
  const start = root instanceof ShadowRoot && fieldAt(root.host) === field ? root.host : field;
  const walker = document.createTreeWalker(start.getRootNode(), whatToShow);
  walker.currentNode = start;
  return walker;
}

/** The next few inputs on one side, also those beyond a select. */
export function inputsBeside(field: Element, step: Step, count: number): HTMLInputElement[] {
  const walker = walkerAt(field, NodeFilter.SHOW_ELEMENT);
  const inputs: HTMLInputElement[] = [];
  for (let left = count * MAX_STEPS; left > 0 && inputs.length < count && walker[step](); left--) {
    const input = fieldAt(walker.currentNode);
    if (input) inputs.push(input);
  }
  return inputs;
}

export function neighbourOf(field: Element, step: Step): Neighbour {
  const walker = walkerAt(field, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  const texts: string[] = [];
  for (let node = walker[step](), left = MAX_STEPS; node && left > 0; node = walker[step](), left--) {
    if (fieldAt(node)) return { field: fieldAt(node), texts };
    if (node instanceof Element && node.matches('textarea, select, head')) break;
    if (node instanceof Text && node.data.trim() && !node.parentElement?.matches('script, style, title, option'))
      texts.push(node.data.trim());
  }
  return { texts };
}

export function isShort(box: HTMLInputElement): boolean {
  if (box.maxLength > 0) return box.maxLength <= SHORT_LENGTH;
  const { width } = box.getBoundingClientRect();
  return width > 0 && width <= SHORT_EMS * Number.parseFloat(getComputedStyle(box).fontSize);
}

/** As in "pan1" and "pan2", or "Digit 1" and "Digit 2". */
function differOnlyInDigits(a: string | null, b: string | null): boolean {
  return Boolean(a && b) && a?.replace(/\d+/g, '') === b?.replace(/\d+/g, '');
}

/** The boxes of one entry, in order. `belongs` can keep a neighbour out. A field on its own is a group of one. */
export function boxesWith(
  field: Element,
  nameOf: (box: Element) => string,
  belongs: (box: Element) => boolean,
): HTMLInputElement[] {
  if (!isInput(field, 'text', 'tel', 'number', 'password')) return [];
  const joins = (box: HTMLInputElement, next: HTMLInputElement, texts: string[]): boolean => {
    if (next.type !== box.type) return false;
    const adjacent = !texts.some((text) => /\p{L}/u.test(text));
    const short = isShort(box) && isShort(next);
    if (!adjacent && !short) return false;
    const names = [nameOf(box), nameOf(next)] as const;
    if (!adjacent) return differOnlyInDigits(...names);
    if (short) return box.maxLength === next.maxLength || names.includes('') || differOnlyInDigits(...names);
    return differOnlyInDigits(box.name, next.name) || differOnlyInDigits(box.id, next.id);
  };
  const beyond = (step: Step): HTMLInputElement[] => {
    const boxes: HTMLInputElement[] = [];
    for (let box = field; boxes.length < MAX_BOXES; ) {
      const { field: next, texts } = neighbourOf(box, step);
      if (!next || !joins(box, next, texts) || !belongs(next)) break;
      boxes.push(next);
      box = next;
    }
    return boxes;
  };
  return [...beyond('previousNode').reverse(), field, ...beyond('nextNode')];
}

/** The shapes that need no words, in any language: a code of single characters, and a card's groups of digits. */
export function hasSecretShape(boxes: HTMLInputElement[]): boolean {
  return /^(1{4,8}|444[234]|44443|46[45])$/.test(boxes.map(({ maxLength }) => maxLength).join(''));
}
