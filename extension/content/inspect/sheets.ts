// A document's style sheets. Those of other sites are closed to scripts, and are read from copies of their texts.
import type { RuleFacts, SheetFacts } from '../../messages/inspect-calls.ts';
import { selectorKey } from '../../messages/selector-key.ts';
import { pageViewOf } from '../dom/browser-quirks.ts';
import { asWritten, isImport, isStyleRule, rulesOf } from '../dom/css-rules.ts';
import { isOwnSheet } from '../dom/overrides.ts';
import { ancestorsOf, anyShadowRoot, type Root, rootOf } from '../dom/tree.ts';

export interface Sheet {
  rules: CSSRule[];
  facts: () => SheetFacts;
}

/** With the file's address and its media. A comment is matched only to be passed over. */
const IMPORT = /\/\*[\s\S]*?\*\/|@import\s*(?:url\(\s*)?(?:"([^"]*)"|'([^']*)'|([^)\s]+))\s*\)?([^;]*);/g;

/** The roots whose sheets can set something on these elements or on those that they inherit from. */
export function rootsAround(elements: Element[]): Set<Root> {
  const boxes = elements.flatMap((element) => [element, ...ancestorsOf(element)]);
  return new Set([document, ...boxes.flatMap((box) => [rootOf(box), anyShadowRoot(box) ?? document])]);
}

export const sheetsIn = (root: Root): CSSStyleSheet[] =>
  [...root.styleSheets, ...pageViewOf(root).adoptedStyleSheets].filter(
    (sheet) => !sheet.disabled && !isOwnSheet(sheet),
  );

function factsOf({ href, ownerNode }: CSSStyleSheet): SheetFacts {
  if (href || !(ownerNode instanceof Element)) return { href: href ?? undefined };
  return { text: ownerNode.textContent ?? '', viteFile: ownerNode.getAttribute('data-vite-dev-id') ?? undefined };
}

export class Sheets {
  /** The addresses of those that could not be read. */
  readonly closed = new Set<string>();

  constructor(private readonly copies: Record<string, string>) {}

  /** The sheet, after those that its copy imports. */
  read(sheet: CSSStyleSheet): Sheet[] {
    const rules = rulesOf(sheet);
    return rules ? [{ rules, facts: () => factsOf(sheet) }] : this.#copyOf(sheet.href ?? '', []);
  }

  #copyOf(href: string, importers: string[]): Sheet[] {
    const text = this.copies[href];
    if (text === undefined) this.closed.add(href);
    if (!text || importers.includes(href)) return [];
    const copy = new CSSStyleSheet();
    // A sheet that is made from a text takes no `@import`, and the browser would log a warning for each.
    copy.replaceSync(text.replace(IMPORT, ''));
    const imported = [...text.matchAll(IMPORT)].flatMap(([, double, single, bare, conditions = '']) => {
      const [path, media] = [double ?? single ?? bare, conditions.replace(/(layer|supports)(\(.*\))?/, '').trim()];
      const inner = path && matchMedia(media).matches && URL.parse(path, href)?.href;
      return inner ? this.#copyOf(inner, [...importers, href]) : [];
    });
    return [...imported, { rules: [...copy.cssRules], facts: () => ({ href }) }];
  }

  /** Reads all that the sheet imports, so that `closed` is complete. */
  visit(sheet: CSSStyleSheet): void {
    for (const rule of this.read(sheet).flatMap(({ rules }) => rules))
      if (isImport(rule) && rule.styleSheet) this.visit(rule.styleSheet);
  }
}

function styleRulesIn(rules: CSSRule[]): CSSStyleRule[] {
  return rules.flatMap((rule) => [...(isStyleRule(rule) ? [rule] : []), ...styleRulesIn(rulesOf(rule) ?? [])]);
}

/** Tells a sheet's rules that have one selector apart by their order. */
export function ruleNumberer({ rules }: Sheet): (rule: CSSStyleRule) => Omit<RuleFacts, 'sheet'> {
  const byKey = Map.groupBy(styleRulesIn(rules), ({ selectorText }) => selectorKey(asWritten(selectorText)));
  return (rule) => {
    const selector = asWritten(rule.selectorText);
    const alike = byKey.get(selectorKey(selector)) ?? [];
    return { selector, nth: alike.indexOf(rule), among: alike.length };
  };
}
