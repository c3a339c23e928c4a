// page_inspect in the element's own document. The background then finds the files of the rules that this names.
import { LastingError } from '../../../protocol/rpc/errors.ts';
import { shortened } from '../../../protocol/words/amounts.ts';
import type { Inspected, RuleFacts } from '../../messages/inspect-calls.ts';
import { asWritten } from '../dom/css-rules.ts';
import { wordingOf } from '../dom/naming.ts';
import { boxOf } from '../dom/scrollers.ts';
import { controlOf } from '../read/describe.ts';
import { refsToShow } from '../read/identity.ts';
import { Cascade, type Declarations } from './cascade.ts';
import { longhandsOf } from './properties.ts';
import { type Citation, nameOf, type Sentence } from './sentences.ts';
import { ruleNumberer, type Sheet, type Sheets } from './sheets.ts';
import { StyleLines, valueText } from './styles.ts';
import { whyCovered } from './why-covered.ts';
import { whyCutOff } from './why-cut-off.ts';
import { whyInvisible, whyTextUnseen } from './why-invisible.ts';

const MAX_SELECTOR_CHARS = 150;
const MAX_CLASSES = 50;

/** Of a plain list of selectors, those that match. */
function selectorOf({ rule }: Declarations, element: Element): string {
  if (!rule) return '(style attribute)';
  const selector = asWritten(rule.selector);
  const parts = /[(["\\|]/.test(selector) ? [] : selector.split(', ').filter((part) => element.matches(part));
  return shortened(parts.join(', ') || selector, MAX_SELECTOR_CHARS);
}

/** The rules that an inspection names, and their sheets. */
class NamedRules {
  readonly rules: RuleFacts[] = [];
  readonly #sheets = new Map<Sheet, ReturnType<typeof ruleNumberer>>();

  get sheets(): Inspected['sheets'] {
    return [...this.#sheets.keys()].map((sheet) => sheet.facts());
  }

  numberOf({ rule }: Declarations): number | undefined {
    if (!rule) return undefined;
    const numberer = this.#sheets.get(rule.sheet) ?? ruleNumberer(rule.sheet);
    this.#sheets.set(rule.sheet, numberer);
    return this.rules.push({ ...numberer(rule.cssRule), sheet: [...this.#sheets.keys()].indexOf(rule.sheet) }) - 1;
  }
}

function worded(sentence: Sentence, cascade: Cascade, named: NamedRules): (string | number)[] {
  let followsCitation = false;
  function cited({ element, property, ifSet }: Citation): (string | number)[] {
    const origin = cascade.originOfProperty(element, property);
    if (!origin && ifSet) return [];
    const joint = ifSet ? (followsCitation ? ' and ' : ', with ') : '';
    followsCitation = true;
    const value = `${joint}${property}: ${valueText(element, property, origin?.declarations)}`;
    if (!origin) return [value];
    const on = origin.on === element ? '' : ` on ${nameOf(origin.on)}`;
    const rule = named.numberOf(origin.declarations);
    return rule === undefined
      ? [`${value} (style attribute${on})`]
      : [`${value} (${selectorOf(origin.declarations, origin.on)}${on}, `, rule, ')'];
  }
  return sentence.flatMap((part) => {
    if (typeof part !== 'string') return cited(part);
    followsCitation &&= part === '';
    return part;
  });
}

function pathTo(element: Element): number[] {
  const holder = element.parentNode;
  const index = [...(holder?.children ?? [])].indexOf(element);
  if (holder instanceof ShadowRoot) return [...pathTo(holder.host), -1, index];
  return holder instanceof Element ? [...pathTo(holder), index] : [index];
}

export function inspect(element: Element, properties: string[] | undefined, sheets: Sheets): Inspected {
  const unknown = properties?.find((name) => longhandsOf(name).length === 0);
  if (unknown)
    throw new LastingError('INVALID_INPUT', `properties: this browser has no CSS property ${JSON.stringify(unknown)}.`);
  const invisible = whyInvisible(element);
  const problems = invisible
    ? [invisible]
    : [whyTextUnseen(element) ?? [], ...whyCutOff(element), ...whyCovered(element)].filter(({ length }) => length);
  const cited = problems.flat().flatMap((part) => (typeof part === 'string' ? [] : part.element));
  const cascade = new Cascade([element, ...cited], sheets);
  const lines = new StyleLines(element, cascade);
  if (properties) lines.addAsked(properties);
  else lines.addNotable();

  const named = new NamedRules();
  const { margin, borderWidth, padding } = getComputedStyle(element);
  const { x, y, width, height } = boxOf(element);
  const round = (length: number): number => Number(length.toFixed(2));
  const { tag, id, text } = controlOf(element).element;
  const isCut = text && wordingOf(element).length > text.length;
  // A layer matters only beside the rules that lose.
  const isTold = (condition: string): boolean => properties !== undefined || !condition.startsWith('@layer');
  return {
    ref: refsToShow()(element),
    tag,
    id: id ?? undefined,
    classes: [...element.classList].slice(0, MAX_CLASSES),
    text: isCut ? `${text}…` : (text ?? undefined),
    box: { x: round(x), y: round(y), width: round(width), height: round(height) },
    margin,
    border: borderWidth,
    padding,
    problems: problems.map((sentence) => worded(sentence, cascade, named)),
    styles: lines.groups.map(({ declarations, matched = element, isAnimated, ...group }) => ({
      selector: declarations
        ? selectorOf(declarations, matched)
        : isAnimated
          ? '(animation or transition)'
          : '(no rule of the page)',
      rule: declarations && named.numberOf(declarations),
      when: declarations?.rule?.conditions.filter(isTold).join(' ') || undefined,
      ...group,
    })),
    rules: named.rules,
    sheets: named.sheets,
    url: location.href,
    viteClient: document.querySelector<HTMLScriptElement>('script[src$="/@vite/client"]')?.src,
    path: pathTo(element),
  };
}
