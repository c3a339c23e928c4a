// Reads elements into lines. Every element is read to its end. Then its name and the lines below it are
// compared, so that each piece of text is said once and none is lost.

import type { Line, OutlineOrder } from '../../../protocol/model/outline.ts';
import { sizeOfLine } from '../../../protocol/model/snapshot.ts';
import { GAP } from '../../../protocol/redact/redactor.ts';
import { holdsValue, isInValue } from '../dom/fields.ts';
import { isFocusable } from '../dom/focused.ts';
import { hasTag, isElement, isText } from '../dom/kinds.ts';
import { breaksLine, folded, isRendered, shownChildren, wordingOf } from '../dom/naming.ts';
import { refOf } from '../dom/refs.ts';
import { ancestorsOf, holds, isFrame, isVisible, queryAll } from '../dom/tree.ts';
import { mirrorOf } from '../sensitive/mirror.ts';
import { type ElementLine, elementLineOf, type Readers, textOf } from './element-line.ts';
import { keepsSpaces, lineOfText, lookOf, type TextLook, TextRun } from './text-run.ts';
import { unrenderedRowsOf } from './unrendered-rows.ts';

const MAX_DEPTH = 20;
/** About what a ref adds to a line. */
const REF_CHARS = 15;
/** Content that is longer than this, or has more lines, is read as lines and not as a name. */
const MAX_NAME = 200;
const MAX_NAME_LINES = 12;

/** A line as it is read. `words` are those of a text or a picture, which the name of an element around it may repeat. */
export interface Draft extends Line {
  words?: string;
  /** The text has marks for its look, which a name lacks. */
  isMarked?: boolean;
  entry?: ElementLine;
}

export const sizeOf = (line: Draft): number => sizeOfLine(line) + (line.entry?.element ? REF_CHARS : 0);

/** Where a node is: how deep its line goes, and the style of its text if that is to be read. */
interface NodePlace {
  depth: number;
  style?: CSSStyleDeclaration;
  look?: TextLook;
  /** Its text is a field's label or value. */
  isMuted?: boolean;
  /** In a control that has a name, where what is hidden from screen readers is an icon. */
  isInControl?: boolean;
  isInButton?: boolean;
}

/** The end of an element. `at` is the index of its line. */
interface Ending {
  element: Element;
  depth: number;
  endsLine: boolean;
  opened?: { entry: ElementLine; at: number };
}

/** Decides between an element's name and its content, and gives the name and the lines that remain. */
function saidOnce({ role, name, isNamedByContent }: ElementLine, inner: Draft[]): { name: string; inner: Draft[] } {
  const [first] = inner;
  if (!name) {
    const isOneText = isNamedByContent && role !== 'row' && inner.length === 1 && !first?.entry && !first?.isMarked;
    return isOneText && first?.words && first.words.length < MAX_NAME
      ? { name: first.words, inner: [] }
      : { name, inner };
  }
  if (isNamedByContent) {
    // A sign such as the "#" of a heading's anchor is no reason to take the name apart.
    const repeats = (other = ''): boolean => other === name || (other.length > 2 && name.includes(other));
    const saysMore = (line: Draft): boolean | undefined =>
      line.words === undefined ? repeats(line.entry?.name) : line.isMarked || line.words.includes('\n');
    if (name.length >= MAX_NAME || inner.some(saysMore)) return { name: '', inner };
  }
  const isSign = (words: string): boolean => inner.length === 1 && /^[^\p{L}\p{N}]{1,2}$/u.test(words);
  const isInName = ({ words }: Draft): boolean =>
    words !== undefined && (folded(name).includes(folded(words)) || isSign(words));
  return { name, inner: inner.filter((line) => !isInName(line)) };
}

function renamed(line: Draft, entry: ElementLine, name: string): Draft {
  const named = { ...entry, name };
  return { ...line, entry: named, text: textOf(named) };
}

export class Outliner {
  readonly lines: Draft[] = [];
  /** How many characters the lines take. */
  size = 0;
  isCut = false;
  #aheadSince: number | undefined;
  readonly #run = new TextRun();
  #hasMarks = false;
  /** Those that have been read as roots already. */
  readonly #done = new Set<Element>();
  readonly #mirrors = new Set(queryAll('input, textarea').map(mirrorOf));

  constructor(
    private readonly readers: Readers,
    private readonly cards: Element[],
    private readonly order: OutlineOrder,
  ) {}

  #hasEnough(): boolean {
    const { chars, aheadChars = 0, aheadMs = 0, maxLines = Infinity } = this.order;
    if (this.lines.length > maxLines) return true;
    if (this.size <= chars) return false;
    this.#aheadSince ??= performance.now();
    return this.size > chars + aheadChars || performance.now() > this.#aheadSince + aheadMs;
  }

  read(root: Element, depth = 0): void {
    const isMuted = [...ancestorsOf(root)].some((box) => this.#mirrors.has(box));
    const stack: ({ node: Node; place: NodePlace } | Ending)[] = [{ node: root, place: { depth, isMuted } }];
    for (let next = stack.pop(); next; next = stack.pop()) {
      if (!('node' in next)) this.#close(next);
      else if (this.isCut || this.#hasEnough()) this.isCut = true;
      else if (isText(next.node) && next.place.style) {
        this.#run.add(next.node.data, next.place.style, next.place.look);
        this.#hasMarks ||= next.place.look !== undefined;
      } else if (isElement(next.node) && this.#isToBeRead(next.node)) {
        const { ending, inside } = this.#open(next.node, next.place, next.node === root);
        if (ending) stack.push(ending);
        if (inside) for (const node of shownChildren(next.node).reverse()) stack.push({ node, place: inside });
      }
    }
    this.#endText(depth, true);
    this.#done.add(root);
  }

  #isToBeRead(element: Element): boolean {
    return isRendered(element) && !element.hasAttribute('inert') && !this.#done.has(element);
  }

  #open(element: Element, place: NodePlace, isRoot: boolean): { ending?: Ending; inside?: NodePlace } {
    if (this.cards.some((card) => holds(card, element))) {
      this.#endText(place.depth, true);
      this.#add({ depth: place.depth, text: lineOfText(GAP), words: GAP });
      return {};
    }
    const style = getComputedStyle(element);
    const isShown = style.visibility === 'visible';
    const isIcon = place.isInControl && element.getAttribute('aria-hidden') === 'true';
    const own = isShown && !isIcon ? elementLineOf(element, style, this.readers) : undefined;
    // The icon of a link or a button is in that control's line.
    const isPart = place.isInButton && !own?.name && /^(clickable|img)$/.test(own?.role ?? '') && !isFocusable(element);
    const entry = isPart ? undefined : own;
    const endsLine = breaksLine(element, style) && !(keepsSpaces(style) && style.display.startsWith('inline-'));
    const depth = entry ? Math.min(place.depth + 1, MAX_DEPTH) : place.depth;
    if (entry || endsLine) this.#endText(place.depth, endsLine);
    // The text right before a field is its label, if the field has it as its name.
    if (entry?.name && holdsValue(element) && this.lines.at(-1)?.text === lineOfText(entry.name))
      this.#takeFrom(this.lines.length - 1);
    const opened = entry && { entry, at: this.lines.length };
    if (entry) {
      const { name, acts, url } = entry;
      const words = name && !acts && (entry.role === 'img' || place.isInControl) ? name : undefined;
      const frame = isFrame(element) ? refOf(element) : undefined;
      this.#add({ depth: place.depth, text: textOf(entry), entry, words, url, frame });
    }
    const ending = entry || endsLine ? { element, depth, endsLine, opened } : undefined;
    if (isFrame(element) || (isRoot ? isInValue(element) : holdsValue(element))) return { ending };
    const isMuted = place.isMuted || isIcon || this.#mirrors.has(element) || this.#isInFieldName(element);
    const isInControl = entry ? entry.acts && entry.isNamedByContent && entry.name !== '' : place.isInControl;
    const isInButton = place.isInButton || /^(button|link)$/.test(entry?.role ?? '');
    const look = place.look ?? lookOf(element, style);
    const inside = { depth, style: isShown && !isMuted ? style : undefined, look, isMuted, isInControl, isInButton };
    return { ending, inside };
  }

  #close({ element, depth, endsLine, opened }: Ending): void {
    this.#endText(depth, endsLine);
    const unrendered = holdsValue(element) ? undefined : unrenderedRowsOf(element);
    if (unrendered) this.#add({ depth, text: unrendered, isScrollNote: true });
    const own = opened && this.lines[opened.at];
    if (!opened || !own) return;
    const { at } = opened;
    // The lines below it say more than its icon would.
    const entry =
      opened.entry.name || this.lines.length === at + 1 ? opened.entry : { ...opened.entry, hint: undefined };
    if (entry.hint !== opened.entry.hint) this.#rename(own, entry, entry.name);
    if (this.lines.length - at - 1 <= MAX_NAME_LINES && (entry.isNamedByContent || entry.acts)) {
      const { name, inner } = saidOnce(entry, this.#takeFrom(at).slice(1));
      const [only] = inner;
      const onlyWraps =
        entry.role === 'clickable' && inner.length === 1 && only?.entry?.acts && ['', only.entry.name].includes(name);
      if (onlyWraps) this.#add({ ...only, depth: own.depth });
      else for (const line of [renamed(own, entry, name), ...inner]) this.#add(line);
    } else if (entry.isNamedByContent) this.#rename(own, entry, '');
    // A legend or a caption comes first, and is the name.
    else if (this.lines[at + 1]?.text === lineOfText(entry.name)) {
      for (const line of this.#takeFrom(at + 1).slice(1)) this.#add(line);
    }
  }

  #rename(line: Draft, entry: ElementLine, name: string): void {
    this.size -= sizeOf(line);
    this.size += sizeOf(Object.assign(line, renamed(line, entry, name)));
  }

  /** Whether the element is a label whose words are in the line of its field. */
  #isInFieldName(element: Element): boolean {
    const control = hasTag(element, 'label') && element.control;
    const { nameOf, standInFor } = this.readers;
    if (!control || !(isVisible(control) || standInFor(control))) return false;
    const words = wordingOf(element);
    return words.length < MAX_NAME && nameOf(control).includes(words);
  }

  #endText(depth: number, endsLine: boolean): void {
    const isMarked = this.#hasMarks;
    this.#hasMarks = false;
    for (const words of this.#run.take(endsLine)) this.#add({ depth, text: lineOfText(words), words, isMarked });
  }

  #add(line: Draft): void {
    this.lines.push(line);
    this.size += sizeOf(line);
  }

  #takeFrom(at: number): Draft[] {
    const taken = this.lines.splice(at);
    for (const line of taken) this.size -= sizeOf(line);
    return taken;
  }
}
