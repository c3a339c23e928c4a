// Gathers the text between two lines of a snapshot, with the white space that the page shows.
const MAX_LINE = 2000;

export const keepsSpaces = ({ whiteSpace }: CSSStyleDeclaration): boolean =>
  /^(pre$|pre-wrap|break-spaces|preserve( |$))/.test(whiteSpace);

export type TextLook = 'struck' | 'raised';

/** How the element's text looks, where that changes its meaning: an old price, or the cents of one. */
export function lookOf(element: Element, style: CSSStyleDeclaration): TextLook | undefined {
  if (style.textDecorationLine.includes('line-through')) return 'struck';
  if (element.localName === 'sup') return 'raised';
  if (!/^\d{2}$/.test(element.firstChild?.nodeValue ?? '') || !element.parentElement) return undefined;
  const isSmaller =
    Number.parseFloat(style.fontSize) < Number.parseFloat(getComputedStyle(element.parentElement).fontSize);
  return isSmaller && /super|top/.test(style.verticalAlign) ? 'raised' : undefined;
}

export const lineOfText = (words: string): string => `text ${JSON.stringify(words)}`;

/** Long text goes on over several lines, which end after a line or a word where they can. */
export function inLines(text: string): string[] {
  const lines: string[] = [];
  for (let at = 0; at < text.length; ) {
    const most = text.slice(at, at + MAX_LINE);
    const ends = [most.lastIndexOf('\n') + 1, most.lastIndexOf(' ') + 1];
    const whole = most.replace(/[\ud800-\udbff]$/, '').length || 1;
    const length = at + MAX_LINE >= text.length ? most.length : (ends.find((end) => end > MAX_LINE / 2) ?? whole);
    lines.push(most.slice(0, length));
    at += length;
  }
  return lines;
}

export class TextRun {
  #text = '';
  #endsInSpace = true;
  #isCode = false;
  #startsLine = true;

  /** `style` is that of the element around the text. Text that is struck out reads as ~~this~~, and raised text as ^this. */
  add(plain: string, style: CSSStyleDeclaration, look?: TextLook): void {
    const data = look ? plain.replace(/\S(.*\S)?/s, look === 'struck' ? '~~$&~~' : '^$&') : plain;
    if (keepsSpaces(style)) {
      this.#text += data;
      this.#isCode = true;
      this.#endsInSpace = false;
      return;
    }
    // A no-break space does not collapse, and indents the code of older pages.
    const spaced =
      style.whiteSpace === 'pre-line'
        ? data.replace(/[ \t]*\n[ \t]*/g, '\n').replace(/[ \t]+/g, ' ')
        : data.replace(/[ \t\n\r\f]+/g, ' ');
    const piece = this.#endsInSpace ? spaced.replace(/^ /, '') : spaced;
    this.#text += piece;
    if (piece) this.#endsInSpace = piece.endsWith(' ');
  }

  /** Ends the run. Where a link interrupts code, `endsLine` is false and the line breaks beside the link are kept. */
  take(endsLine: boolean): string[] {
    let text = this.#text.replaceAll('\u00a0', ' ');
    if (!this.#isCode) text = text.replaceAll('~~~~', '');
    if (!this.#isCode) text = text.replace(/^ (?! )/, '');
    if (!this.#isCode || this.#startsLine) text = text.replace(/^\s*\n/, '');
    if (!this.#isCode || endsLine) text = text.trimEnd();
    const says = /[^\s\p{Cf}]/u.test(text) || (this.#isCode && text.includes('\n'));
    [this.#text, this.#endsInSpace, this.#isCode, this.#startsLine] = ['', true, false, endsLine];
    return says ? inLines(text) : [];
  }
}
