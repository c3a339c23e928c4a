export const HOVER_MARK = 'data-tabshot-hover';
/** Matches under a real pointer and a made-up one. input/hover-styles.ts puts it into the page's rules for `:hover`. */
export const HOVERED = `:is(:hover, [${HOVER_MARK}])`;

export const asWritten = (selector: string): string => selector.replaceAll(HOVERED, ':hover');

// `instanceof` fails for the rules of an adopted sheet, which Firefox gives only as the page's own objects.
export const isStyleRule = (rule: CSSRule): rule is CSSStyleRule => 'selectorText' in rule;
export const isImport = (rule: CSSRule): rule is CSSImportRule => 'styleSheet' in rule;
export const isGroup = (rule: object): rule is CSSGroupingRule => 'cssRules' in rule;

/** Such as `@media (width > 600px) `. */
export const preludeOf = ({ cssText }: CSSRule): string => cssText.slice(0, cssText.indexOf('{'));

/** Undefined for a sheet of another site. */
export function rulesOf(holder: CSSStyleSheet | CSSRule): CSSRule[] | undefined {
  try {
    return isGroup(holder) ? [...holder.cssRules] : [];
  } catch {
    return undefined;
  }
}
