// Which rule sets each property of an element. No browser tells a script, so it is made to show: a probe sheet repeats the
// rules that may match, inside the same layers, scopes and conditions, with each property replaced by a custom one whose
// value is the rule's number. The browser's own cascade then picks the winners. The probe is gone before the page runs again.
import { isImport, isStyleRule, preludeOf, rulesOf } from '../dom/css-rules.ts';
import { Overrides } from '../dom/overrides.ts';
import { ancestorsOf, parentOf } from '../dom/tree.ts';
import { isInherited, longhandsIn, longhandsOf, physicalNamer } from './properties.ts';
import { rootsAround, type Sheet, type Sheets, sheetsIn } from './sheets.ts';

/** The declarations of a rule, or with no `rule` those of a `style` attribute. */
export interface Declarations {
  style: CSSStyleDeclaration;
  /** Whether each longhand is `!important`, by its physical name. */
  longhands: Map<string, boolean>;
  rule?: { cssRule: CSSStyleRule; sheet: Sheet; selector: string; conditions: string[] };
}

/** Where an element has a value from: its own declarations, or those of one that it inherits from. */
export interface Origin {
  on: Element;
  declarations: Declarations;
}

/** What a rule stands in. `selector` has its `&` filled in. */
interface Around {
  sheet: Sheet;
  conditions: string[];
  isScoped?: boolean;
  cssRule?: CSSStyleRule;
  selector?: string;
}

/** Whether these match cannot be asked of the element. */
const ACROSS_ROOTS = /:host|::slotted|::part/;
const GROUPS = /^\[object CSS(Media|Supports|Container|Scope|LayerBlock)Rule/;
const AMPERSAND = /\\.|"(?:\\.|[^"\\])*"|(&)/g;

const probeName = (name: string): string => `--tabshot-${CSS.escape(name)}`;
const kindOf = (rule: CSSRule): string => Object.prototype.toString.call(rule);

export class Cascade {
  readonly physicalName: (longhand: string) => string;
  readonly #candidates: Declarations[] = [];
  readonly #winners = new Map<Element, Map<string, Declarations>>();
  readonly #matching = new Map<Element, Declarations[]>();
  /** `closest` asks for all of an element's ancestors at once, but only in its own root. */
  readonly #starts: Element[];

  /** It knows the elements and all around them. Logical properties are read as the first one's writing mode has them. */
  constructor(
    elements: [Element, ...Element[]],
    private readonly sheets: Sheets,
  ) {
    this.physicalName = physicalNamer(getComputedStyle(elements[0]));
    const boxes = new Set(elements.flatMap((element) => [element, ...ancestorsOf(element)]));
    const parents = new Set<Element | null>([...boxes].map(({ parentElement }) => parentElement));
    this.#starts = [...boxes].filter((box) => !parents.has(box));
    const probe = new Overrides();
    try {
      for (const root of rootsAround(elements)) {
        const text = sheetsIn(root).map((sheet) => this.#probeOfSheet(sheet, []));
        probe.addRule(root, `@layer tabshot {${text.join('')}}`);
      }
      const names = new Set(this.#candidates.flatMap(({ longhands }, at) => [`${at}`, ...longhands.keys()]));
      probe.addRule(
        document,
        [...names].map((name) => `@property ${probeName(name)} {syntax:"*";inherits:false}`).join(''),
      );
      for (const box of boxes) this.#readProbe(box);
    } finally {
      probe.undoAll();
    }
  }

  #declarationsOf(style: CSSStyleDeclaration, rule?: Declarations['rule']): Declarations {
    const isImportant = (name: string): boolean => style.getPropertyPriority(name) !== '';
    return {
      style,
      rule,
      longhands: new Map(longhandsIn(style).map((name) => [this.physicalName(name), isImportant(name)])),
    };
  }

  #probeOfSheet(page: CSSStyleSheet, conditions: string[]): string {
    const { mediaText } = page.media;
    const within = mediaText && mediaText !== 'all' ? [...conditions, `@media ${mediaText}`] : conditions;
    const texts = this.sheets.read(page).map((sheet) => this.#probeOf(sheet.rules, { sheet, conditions: within }));
    return `@media ${mediaText || 'all'} {${texts.join('')}}`;
  }

  #probeOf(rules: CSSRule[], around: Around): string {
    return rules.map((rule) => this.#probeOfRule(rule, around)).join('');
  }

  #probeOfRule(rule: CSSRule, around: Around): string {
    if (isStyleRule(rule)) {
      const { selectorText, style } = rule;
      const outer =
        around.selector?.includes(',') || around.selector?.includes(' ') ? `:is(${around.selector})` : around.selector;
      const selector = outer ? selectorText.replace(AMPERSAND, (all, sign) => (sign ? outer : all)) : selectorText;
      const inside = { ...around, cssRule: rule, selector };
      const inner = this.#probeOfStyle(style, inside) + this.#probeOf(rulesOf(rule) ?? [], inside);
      return inner && `${selectorText} {${inner}}`;
    }
    if (isImport(rule)) {
      const layers = rule.layerName === null ? [] : [`@layer ${rule.layerName}`];
      const inner = rule.styleSheet ? this.#probeOfSheet(rule.styleSheet, [...around.conditions, ...layers]) : '';
      return layers.length ? `${layers[0]} {${inner}}` : inner;
    }
    const kind = kindOf(rule);
    if (kind.includes('NestedDeclarations')) return this.#probeOfStyle((rule as CSSNestedDeclarations).style, around);
    if (kind.includes('LayerStatement')) return rule.cssText;
    if (!GROUPS.test(kind)) return '';
    const prelude = preludeOf(rule).trim();
    const conditions = /Media|Container|Layer/.test(kind) ? [...around.conditions, prelude] : around.conditions;
    const inner = this.#probeOf(rulesOf(rule) ?? [], {
      ...around,
      conditions,
      isScoped: around.isScoped || kind.includes('Scope'),
    });
    // An empty layer still has its place in the order.
    return inner || kind.includes('Layer') ? `${prelude} {${inner}}` : '';
  }

  #probeOfStyle(style: CSSStyleDeclaration, { cssRule, selector = '', sheet, conditions, isScoped }: Around): string {
    if (!cssRule || !(isScoped || this.#mayMatch(selector))) return '';
    const declarations = this.#declarationsOf(style, { cssRule, sheet, selector, conditions });
    const number = this.#candidates.push(declarations) - 1;
    const probes = [...declarations.longhands].map(
      ([name, isImportant]) => `${probeName(name)}:${number}${isImportant ? '!important' : ''};`,
    );
    return `${probeName(`${number}`)}:1;${probes.join('')}`;
  }

  #mayMatch(selector: string): boolean {
    try {
      return ACROSS_ROOTS.test(selector) || this.#starts.some((start) => start.closest(selector));
    } catch {
      // It has a namespace that only its own sheet knows, or is an `@page` rule's.
      return false;
    }
  }

  #readProbe(element: Element): void {
    const computed = getComputedStyle(element);
    const probed = (name: string): string => computed.getPropertyValue(`--tabshot-${name}`);
    const matching = this.#candidates.filter((_, at) => probed(`${at}`));
    const winners = new Map<string, Declarations>();
    for (const name of new Set(matching.flatMap(({ longhands }) => [...longhands.keys()]))) {
      const winner = this.#candidates[Number.parseInt(probed(name), 10)];
      if (winner) winners.set(name, winner);
    }
    if (element instanceof HTMLElement || element instanceof SVGElement) {
      const inline = this.#declarationsOf(element.style);
      for (const [name, isImportant] of inline.longhands)
        if (isImportant || !winners.get(name)?.longhands.get(name)) winners.set(name, inline);
      matching.push(inline);
    }
    this.#winners.set(element, winners);
    this.#matching.set(element, matching);
  }

  /** All that applies to the element, in the order of the sheets. */
  matching(element: Element): Declarations[] {
    return this.#matching.get(element) ?? [];
  }

  winner(element: Element, longhand: string): Declarations | undefined {
    return this.#winners.get(element)?.get(this.physicalName(longhand));
  }

  /** Undefined when no rule of the page has given the element this value. */
  originOf(element: Element, longhand: string): Origin | undefined {
    const declarations = this.winner(element, longhand);
    const written = declarations?.style.getPropertyValue(longhand) ?? '';
    const inherits = written === 'inherit' || (isInherited(longhand) && (!declarations || written === 'unset'));
    const parent = inherits ? parentOf(element) : null;
    const computedOn = (box: Element): string => getComputedStyle(box).getPropertyValue(longhand);
    const perFontSize = (box: Element): string =>
      (Number.parseFloat(computedOn(box)) / Number.parseFloat(getComputedStyle(box).fontSize)).toFixed(2);
    // A value other than the parent's is the browser's own, as on a link. A line's height can grow with the font.
    const isParents =
      parent &&
      (computedOn(parent) === computedOn(element) ||
        (longhand === 'line-height' && perFontSize(parent) === perFontSize(element)));
    return (isParents && this.originOf(parent, longhand)) || (declarations && { on: element, declarations });
  }

  /** Of a shorthand, the origin of its last part that has one. */
  originOfProperty(element: Element, name: string): Origin | undefined {
    return longhandsOf(name)
      .map((longhand) => this.originOf(element, longhand))
      .findLast(Boolean);
  }
}
