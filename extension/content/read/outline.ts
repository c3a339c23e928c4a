// One document's part of a snapshot. Every element is read to its end. Then its name and the lines below it are
// compared, so that each piece of text is said once and none is lost.
import { type Line, PART_CHARS, READ_AHEAD_CHARS, sizeOfLine } from '../../../protocol/model/snapshot.ts';
import { GAP } from '../../../protocol/redact/redactor.ts';
import { replaceCards } from '../../../protocol/redact/shapes.ts';
import { holdsValue, isInValue } from '../dom/fields.ts';
import { breaksLine, folded, isRendered, namer, shownChildren, wordingOf } from '../dom/naming.ts';
import { refOf } from '../dom/refs.ts';
import { holds, isFrame, isVisible, queryAll } from '../dom/tree.ts';
import { mirrorOf } from '../sensitive/mirror.ts';
import { cardWidgets, isTextOnly } from '../sensitive/printed-secrets.ts';
import { type ElementLine, elementLineOf, type Readers, textOf } from './element-line.ts';
import { refsToShow } from './identity.ts';
import { standIns } from './styled-inputs.ts';
import { keepsSpaces, lineOfText, TextRun } from './text-run.ts';
import { unrenderedRowsOf } from './unrendered-rows.ts';

const MAX_DEPTH = 20;
const READ_AHEAD_MS = 1500;
/** Content that is longer than this, or has more lines, is read as lines and not as a name. */
const MAX_NAME = 200;
const MAX_NAME_LINES = 12;

/** A line as it is read. `words` are those of a text or a picture, which the name of an element around it may repeat. */
interface Draft extends Line {
  words?: string;
  name?: string;
  acts?: boolean;
}

/** Where a node is: how deep its line goes, and the style of its text if that is to be read. */
interface NodePlace {
  depth: number;
  style?: CSSStyleDeclaration;
  /** Its text is a field's label or value. */
  isMuted?: boolean;
  /** In a control that has a name, where what is hidden from screen readers is an icon. */
  isInControl?: boolean;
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
    const isOneText = isNamedByContent && role !== 'row' && inner.length === 1 && first?.name === undefined;
    return isOneText && first?.words && first.words.length < MAX_NAME
      ? { name: first.words, inner: [] }
      : { name, inner };
  }
  if (isNamedByContent) {
    // A sign such as the "#" of a heading's anchor is no reason to take the name apart.
    const repeats = (other = ''): boolean => other === name || (other.length > 2 && name.includes(other));
    const saysMore = (line: Draft): boolean =>
      line.words === undefined ? repeats(line.name) : line.words.includes('\n');
    if (name.length >= MAX_NAME || inner.some(saysMore)) return { name: '', inner };
  }
  const isSign = (words: string): boolean => inner.length === 1 && /^[^\p{L}\p{N}]{1,2}$/u.test(words);
  const isInName = ({ words }: Draft): boolean =>
    words !== undefined && (folded(name).includes(folded(words)) || isSign(words));
  return { name, inner: inner.filter((line) => !isInName(line)) };
}

class Outliner {
  readonly lines: Draft[] = [];
  /** How many characters the lines take. */
  size = 0;
  readonly #run = new TextRun();
  readonly #readers: Readers;
  readonly #mirrors = new Set(queryAll('input, textarea').map(mirrorOf));

  constructor(
    private readonly root: Element,
    private readonly cards: Element[],
  ) {
    const nameOf = namer();
    this.#readers = { nameOf, refToShow: refsToShow(nameOf), standInFor: standIns() };
  }

  read(maxChars: number): void {
    const deadline = performance.now() + READ_AHEAD_MS;
    const neededChars = Math.max(PART_CHARS, maxChars - READ_AHEAD_CHARS);
    let isCut = false;
    const stack: ({ node: Node; place: NodePlace } | Ending)[] = [{ node: this.root, place: { depth: 0 } }];
    for (let next = stack.pop(); next; next = stack.pop()) {
      if (!('node' in next)) this.#close(next);
      else if (isCut || this.size > maxChars) continue;
      else if (this.size > neededChars && performance.now() > deadline) isCut = true;
      else if (next.node instanceof Text && next.place.style) this.#run.add(next.node.data, next.place.style);
      else if (next.node instanceof Element && isRendered(next.node) && !next.node.hasAttribute('inert')) {
        const { ending, inside } = this.#open(next.node, next.place);
        if (ending) stack.push(ending);
        if (inside) for (const node of shownChildren(next.node).reverse()) stack.push({ node, place: inside });
      }
    }
    this.#endText(0, true);
    if (isCut) this.lines.push({ depth: 0, text: '', isCut });
  }

  #open(element: Element, place: NodePlace): { ending?: Ending; inside?: NodePlace } {
    if (this.cards.some((card) => holds(card, element))) {
      this.#endText(place.depth, true);
      this.#add({ depth: place.depth, text: lineOfText(GAP), words: GAP });
      return {};
    }
    const style = getComputedStyle(element);
    const isShown = style.visibility === 'visible';
    const isIcon = place.isInControl && element.getAttribute('aria-hidden') === 'true';
    const entry = isShown && !isIcon ? elementLineOf(element, style, this.#readers) : undefined;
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
      this.#add({ depth: place.depth, text: textOf(entry), name, acts, words, url, frame });
    }
    const ending = entry || endsLine ? { element, depth, endsLine, opened } : undefined;
    if (isFrame(element) || (element === this.root ? isInValue(element) : holdsValue(element))) return { ending };
    const isMuted = place.isMuted || isIcon || this.#mirrors.has(element) || this.#isInFieldName(element);
    const isInControl = entry ? entry.acts && entry.isNamedByContent && entry.name !== '' : place.isInControl;
    return { ending, inside: { depth, style: isShown && !isMuted ? style : undefined, isMuted, isInControl } };
  }

  #close({ element, depth, endsLine, opened }: Ending): void {
    this.#endText(depth, endsLine);
    const unrendered = holdsValue(element) ? undefined : unrenderedRowsOf(element);
    if (unrendered) this.#add({ depth, text: unrendered, isScrollNote: true });
    const own = opened && this.lines[opened.at];
    if (!opened || !own) return;
    const { entry, at } = opened;
    if (this.lines.length - at - 1 <= MAX_NAME_LINES && (entry.isNamedByContent || entry.acts)) {
      const { name, inner } = saidOnce(entry, this.#takeFrom(at).slice(1));
      const [only] = inner;
      const onlyWraps =
        entry.role === 'clickable' && inner.length === 1 && only?.acts && ['', only.name].includes(name);
      if (onlyWraps) this.#add({ ...only, depth: own.depth });
      else for (const line of [{ ...own, name, text: textOf({ ...entry, name }) }, ...inner]) this.#add(line);
    } else if (entry.isNamedByContent) {
      this.size -= sizeOfLine(own);
      own.text = textOf({ ...entry, name: '' });
      this.size += sizeOfLine(own);
    }
    // A legend or a caption comes first, and is the name.
    else if (this.lines[at + 1]?.text === lineOfText(entry.name)) {
      for (const line of this.#takeFrom(at + 1).slice(1)) this.#add(line);
    }
  }

  /** Whether the element is a label whose words are in the line of its field. */
  #isInFieldName(element: Element): boolean {
    const control = element instanceof HTMLLabelElement && element.control;
    const { nameOf, standInFor } = this.#readers;
    if (!control || !(isVisible(control) || standInFor(control))) return false;
    const words = wordingOf(element);
    return words.length < MAX_NAME && nameOf(control).includes(words);
  }

  #endText(depth: number, endsLine: boolean): void {
    for (const words of this.#run.take(endsLine)) this.#add({ depth, text: lineOfText(words), words });
  }

  #add(line: Draft): void {
    this.lines.push(line);
    this.size += sizeOfLine(line);
  }

  #takeFrom(at: number): Draft[] {
    const taken = this.lines.splice(at);
    for (const line of taken) this.size -= sizeOfLine(line);
    return taken;
  }
}

/** The lines for `root` and what is in it. It stops once they pass `maxChars`. */
export function outline(root: Element, maxChars: number): Line[] {
  const cards = cardWidgets();
  const outliner = new Outliner(root, cards?.filter(isTextOnly) ?? []);
  outliner.read(maxChars);
  return outliner.lines.map(({ words: _words, name: _name, acts: _acts, ...line }) =>
    // A number can also be in a name or among controls.
    cards ? { ...line, text: replaceCards(line.text, GAP) } : line,
  );
}
