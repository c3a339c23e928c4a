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
