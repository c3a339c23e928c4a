// The lines of an inspection that say which rule has set what.
import type { StyleGroup } from '../../../protocol/model/inspection.ts';
import { shortened } from '../../../protocol/words/amounts.ts';
import { collapsed } from '../dom/naming.ts';
import { parentOf } from '../dom/tree.ts';
import type { Cascade, Declarations } from './cascade.ts';
import { longhandsOf, writtenIn } from './properties.ts';
import { nameOf } from './sentences.ts';

const MAX_VALUE_CHARS = 120;
/** Of all that an element inherits, these are told unasked. */
const TOLD_INHERITED = [
  'color',
  'font-family',
  'font-size',
  'font-weight',
  'line-height',
  'text-align',
  'white-space',
  'text-transform',
  'letter-spacing',
  'direction',
];
/** A parent places its children with these. */
const PLACING = [
  'display',
  'flex-direction',
  'flex-wrap',
  'align-items',
  'justify-content',
  'gap',
  'grid-template-columns',
  'padding',
];
const PLAIN_BACKGROUND = ' none repeat scroll 0% 0% / auto padding-box border-box';

export interface Group extends Pick<StyleGroup, 'on' | 'overridden' | 'properties'> {
  /** Absent for what no rule of the page has set. */
  declarations?: Declarations;
  /** The element that the rule matches. */
  matched?: Element;
  /** With no `declarations`. */
  isAnimated?: boolean;
}

const brief = (value: string): string => shortened(collapsed(value), MAX_VALUE_CHARS);

/** The computed value, and how it was written if that has a variable, a sum, a relative length or a transform in it. */
export function valueText(element: Element, name: string, declarations?: Declarations): string {
  const computed = getComputedStyle(element).getPropertyValue(name).replace(PLAIN_BACKGROUND, '');
  const written = declarations?.style.getPropertyValue(name) ?? '';
  const saysMore =
    written !== '' &&
    written !== computed &&
    (/var\(|calc\(|clamp\(|min\(|max\(|\d(%|r?em|[dsl]?v[wh]|ch|fr)|^auto$|-content$/.test(written) ||
      computed.startsWith('matrix'));
  return computed && saysMore ? `${brief(computed)}, from ${brief(written)}` : brief(computed || written);
}

const kebab = (name: string): string => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

function animatedOf(element: Element): Set<string> {
  const effects = element.getAnimations().flatMap(({ effect }) => (effect instanceof KeyframeEffect ? effect : []));
  const keys = effects.flatMap((effect) => effect.getKeyframes().flatMap(Object.keys));
  return new Set(
    keys
      .filter((key) => !/^(offset|computedOffset|easing|composite)$/.test(key))
      .map(kebab)
      .flatMap(longhandsOf),
  );
}

export class StyleLines {
  readonly groups: Group[] = [];
  readonly #animated: Set<string>;
  readonly #toldVariables = new Set<string>();

  constructor(
    private readonly element: Element,
    private readonly cascade: Cascade,
  ) {
    this.#animated = animatedOf(element);
  }

  #groupOf(wanted: Omit<Group, 'properties'>): Group['properties'] {
    const keys = ['declarations', 'on', 'overridden', 'isAnimated'] as const;
    const known = this.groups.find((group) => keys.every((key) => group[key] === wanted[key]));
    const group = known ?? { ...wanted, properties: {} };
    if (!known) this.groups.push(group);
    return group.properties;
  }

  /** One line for a shorthand whose parts have one origin, and else one for each part. */
  #add(name: string, { subject = this.element, isAsked = false } = {}): void {
    const longhands = longhandsOf(name);
    const isAnimated = (longhand: string): boolean => subject === this.element && this.#animated.has(longhand);
    const origins = longhands.map((longhand) =>
      isAnimated(longhand) ? undefined : this.cascade.originOf(subject, longhand),
    );
    const [origin] = origins;
    if (origins.some((one) => one?.declarations !== origin?.declarations)) {
      for (const longhand of longhands) this.#add(longhand, { subject, isAsked });
      return;
    }
    const byAnimation = longhands.some(isAnimated) || undefined;
    if (!origin && !isAsked && !byAnimation) return;
    const { declarations, on = subject } = origin ?? {};
    const relation =
      on === this.element ? undefined : `${subject === this.element ? 'inherited from' : 'its parent'} ${nameOf(on)}`;
    const properties = this.#groupOf({ declarations, on: relation, matched: on, isAnimated: byAnimation });
    // The fonts that stand in for an inherited one are seldom the cause.
    if (relation && !isAsked && name === 'font-family') {
      properties[name] = valueText(subject, name).replace(/,.*/, ', …');
      return;
    }
    properties[name] = valueText(subject, name, declarations);
    for (const [, variable = ''] of declarations?.style.getPropertyValue(name).matchAll(/var\((--[\w-]+)/g) ?? []) {
      // Tailwind builds one value of a dozen of its own.
      if (this.#toldVariables.has(variable) || variable.startsWith('--tw-') || subject !== this.element) continue;
      this.#toldVariables.add(variable);
      this.#add(variable);
    }
  }

  /** What rules set on the element, the chief things that it inherits, and how its parent places it. */
  addNotable(): void {
    const { element, cascade } = this;
    for (const declarations of cascade.matching(element).toReversed()) {
      const isReset = declarations.rule?.selector.startsWith('*');
      for (const name of writtenIn(declarations.style).filter((one) => !one.startsWith('--'))) {
        const longhands = longhandsOf(name);
        const won = longhands.filter((longhand) => cascade.winner(element, longhand) === declarations);
        const isWritten = (longhand: string): boolean =>
          !longhand.startsWith('border-image') && declarations.style.getPropertyValue(longhand) !== 'initial';
        if (won.length === longhands.length) this.#addOwn(name, declarations);
        else if (!isReset && name !== 'all') for (const longhand of won.filter(isWritten)) this.#add(longhand);
      }
    }
    const isOwn = (name: string): boolean =>
      longhandsOf(name).some((one) => cascade.originOf(element, one)?.on === element);
    for (const name of [...this.#animated, ...TOLD_INHERITED.filter((one) => !isOwn(one))]) this.#add(name);
    const parent = parentOf(element);
    const isReset = (name: string): boolean =>
      /^(0px|block|normal)$/.test(getComputedStyle(parent ?? element).getPropertyValue(name));
    for (const name of parent ? PLACING.filter((one) => !isReset(one)) : [])
      this.#add(name, { subject: parent ?? element });
  }

  /** `font: inherit` would else be told as twenty inherited parts. */
  #addOwn(name: string, declarations: Declarations): void {
    const written = declarations.style.getPropertyValue(name);
    if (/^(inherit|unset)$/.test(written)) this.#groupOf({ declarations })[name] = written;
    else this.#add(name);
  }

  /** These properties, whatever has set them, with the rules that lose. */
  addAsked(names: string[]): void {
    const { element, cascade } = this;
    for (const name of names) this.#add(name, { isAsked: true });
    for (const declarations of cascade.matching(element).toReversed()) {
      const lost = names
        .flatMap(longhandsOf)
        .filter(
          (longhand) =>
            declarations.longhands.has(cascade.physicalName(longhand)) &&
            cascade.winner(element, longhand) !== declarations,
        );
      const isLost = (longhand: string): boolean =>
        lost.some((one) => cascade.physicalName(one) === cascade.physicalName(longhand));
      for (const name of lost.length
        ? writtenIn(declarations.style).filter((one) => longhandsOf(one).some(isLost))
        : [])
        this.#groupOf({ declarations, overridden: true })[name] = shortened(
          declarations.style.getPropertyValue(name),
          MAX_VALUE_CHARS,
        );
    }
  }
}
