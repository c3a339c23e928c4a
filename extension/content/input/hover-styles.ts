// CSS `:hover` for a pointer that a script has made up. The elements under it get an attribute, and each rule with
// `:hover` is widened in place to match that too, so its order and specificity stay. It is undone when the user's own
// pointer moves in the page, or the made-up one goes to another document.
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { pageViewOf } from '../dom/browser-quirks.ts';
import { HOVER_MARK, HOVERED, isGroup, isImport, isStyleRule, preludeOf, rulesOf } from '../dom/css-rules.ts';
import { Overrides } from '../dom/overrides.ts';
import { ancestorsOf, rootOf } from '../dom/tree.ts';

/** An escape and a string are matched only to be passed over, as in the class `.md\:hover\:flex`. */
const HOVER = /\\.|"(?:\\.|[^"\\])*"|(:hover)(?![\w-])/gi;
const FETCH_MS = 1500;

const UNREADABLE =
  'A style sheet of another site is closed to scripts, so its :hover rules, if it has any, were not applied.';

type Root = Document | ShadowRoot;

/** Present from the first hover on. */
let changes: Overrides | undefined;
let marked: Element[] = [];
/** The sheets of other sites, and whether their rules could be copied. */
const copied = new Map<CSSStyleSheet, Promise<boolean>>();

const widened = (css: string): string => css.replace(HOVER, (all, hover) => (hover ? HOVERED : all));

/** Gives the sheets among them that cannot be read. */
function widen(holder: CSSStyleSheet | CSSGroupingRule, overrides: Overrides): CSSStyleSheet[] {
  const rules = rulesOf(holder);
  if (!rules) return holder instanceof CSSStyleSheet ? [holder] : [];
  return rules.flatMap((rule) => {
    if (isStyleRule(rule) && rule.selectorText.includes(':hover') && !rule.selectorText.includes(HOVER_MARK)) {
      const { selectorText } = rule;
      overrides.onUndo(() => (rule.selectorText = selectorText));
      rule.selectorText = widened(selectorText);
    }
    const inner = isImport(rule) ? rule.styleSheet : isGroup(rule) && rule;
    return inner ? widen(inner, overrides) : [];
  });
}

function widenAround(element: Element, overrides: Overrides): [Root, CSSStyleSheet][] {
  const roots = new Set([element, ...ancestorsOf(element)].flatMap((box) => [rootOf(box), box.shadowRoot ?? document]));
  return [...roots].flatMap((root) =>
    [...root.styleSheets, ...pageViewOf(root).adoptedStyleSheets]
      .flatMap((sheet) => widen(sheet, overrides))
      .map((sheet): [Root, CSSStyleSheet] => [root, sheet]),
  );
}

/** The rules with `:hover`, inside the conditions that are around them. */
function hoverRulesOf(holder: CSSStyleSheet | CSSGroupingRule): string {
  const texts = (rulesOf(holder) ?? []).map((rule) => {
    if (!rule.cssText.includes(':hover')) return '';
    if (isStyleRule(rule) || !isGroup(rule)) return rule.cssText;
    return `${preludeOf(rule)}{${hoverRulesOf(rule)}}`;
  });
  return texts.join('');
}

/** The page can read the copy, so the sheet is fetched with no more rights than the page has. CDNs allow that. */
async function copyHoverRules(root: Root, { href, media, disabled }: CSSStyleSheet): Promise<boolean> {
  if (!href || disabled) return true;
  const response = await fetch(href, {
    cache: 'force-cache',
    credentials: 'omit',
    signal: AbortSignal.timeout(FETCH_MS),
  });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(await response.text());
  changes?.addRule(root, `@media ${media.mediaText || 'all'} {${widened(hoverRulesOf(sheet))}}`);
  return response.ok;
}

function mark(boxes: Element[]): void {
  for (const box of marked) if (!boxes.includes(box)) box.removeAttribute(HOVER_MARK);
  for (const box of boxes) box.toggleAttribute(HOVER_MARK, true);
  marked = boxes;
}

/** Makes `:hover` follow the pointer from now on. Gives the warnings for the answer. */
export async function prepareHoverStyles(element: Element): Promise<string[]> {
  if (!changes) {
    changes = new Overrides();
    // The browser also sends a move of no length when the page changes under a pointer that rests.
    const onMove = (event: MouseEvent): void => {
      if (event.isTrusted && (event.movementX || event.movementY)) endHoverStyles();
    };
    addEventListener('mousemove', onMove, { capture: true, passive: true });
    changes.onUndo(() => removeEventListener('mousemove', onMove, true));
  }
  const copies = widenAround(element, changes).map(([root, sheet]) => {
    const copy = copied.get(sheet) ?? copyHoverRules(root, sheet).catch(ignoring('the answer says so')).then(Boolean);
    copied.set(sheet, copy);
    return copy;
  });
  return (await Promise.all(copies)).every(Boolean) ? [] : [UNREADABLE];
}

/** Once something has been hovered, the styles follow the pointer to its clicks and drags too. */
export function moveHoverStyles(element: Element): void {
  if (!changes || marked[0] === element) return;
  mark([element, ...ancestorsOf(element)]);
  widenAround(element, changes);
}

/** Keeps the look of what a real pointer hovers, wherever the pointer goes, until `overrides` are undone. */
export function holdHoverStyles(hovered: Element[], overrides: Overrides): void {
  for (const element of hovered.filter((one) => !one.hasAttribute(HOVER_MARK))) {
    element.toggleAttribute(HOVER_MARK, true);
    overrides.onUndo(() => element.removeAttribute(HOVER_MARK));
  }
  for (const innermost of hovered.slice(-1)) widenAround(innermost, overrides);
}

export function endHoverStyles(): void {
  mark([]);
  changes?.undoAll();
  changes = undefined;
  copied.clear();
}
