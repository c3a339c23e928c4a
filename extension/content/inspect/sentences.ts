// A problem is worded before the rules are looked up, so that one probe of the cascade serves all that it names.
import { refsToShow } from '../read/identity.ts';

/** Stands for "property: value (selector, file:line)". */
export interface Citation {
  element: Element;
  property: string;
  /** It is left out unless a rule of the page sets the property, and else comes after ", with" or " and". */
  ifSet?: boolean;
}

export type Sentence = (string | Citation)[];

export const cite = (element: Element, property: string): Citation => ({ element, property });

export const pixels = (length: number): string => `${Number(length.toFixed(1))}px`;

/** Such as `div#cart.panel.open [ref=abcd1]`. */
export function nameOf(element: Element): string {
  const id = element.getAttribute('id')?.slice(0, 40);
  const classes = [...element.classList].slice(0, 3).map((name) => `.${name.slice(0, 40)}`);
  return `${element.localName}${id ? `#${id}` : ''}${classes.join('')} [ref=${refsToShow()(element)}]`;
}

type Part = string | Element | Citation | Sentence;

/** A template whose parts may be elements, citations and other sentences. */
export function say(texts: TemplateStringsArray, ...parts: Part[]): Sentence {
  return texts.flatMap((text, at) => {
    const part = parts[at] ?? [];
    return [text, ...(part instanceof Element ? [nameOf(part)] : [part].flat())];
  });
}

export const listOf = (citations: Citation[]): Sentence =>
  citations.flatMap((citation, at) => (at ? [' and ', citation] : [citation]));
