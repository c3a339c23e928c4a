import { overlaps, type Rect } from '../../../protocol/model/geometry.ts';
import { redactTyped } from '../../../protocol/redact/redactor.ts';
import { capturesCssMasks } from '../dom/browser-quirks.ts';
import { currentValue, editingHostOf, holdsValue, textBoxOf } from '../dom/fields.ts';
import { type Namer, namer } from '../dom/naming.ts';
import { flushStyle, type Overrides, type Styles } from '../dom/overrides.ts';
import { refOf } from '../dom/refs.ts';
import { boxOf, viewportRect } from '../dom/scrollers.ts';
import { allIn, isVisible, type Root, type Scope } from '../dom/tree.ts';
import { mirrorOf } from '../sensitive/mirror.ts';
import { cardWidgets, printedKeys } from '../sensitive/printed-secrets.ts';
import { firstBoxOf, holdsCardNumber, isSensitive } from '../sensitive/sensitive-fields.ts';
import { type Cover, cover } from './cover.ts';
import { unclipped } from './search.ts';

const FIELDS = 'input:not([type="hidden" i]), textarea, select, [contenteditable], [role~=textbox], [role~=spinbutton]';

/** A row of holes across the cover, which reads as a filled password field. */
const DOTS: Styles = {
  'mask-image': 'radial-gradient(circle, transparent 2.5px, #000 3.5px)',
  'mask-size': '14px 100%',
  'mask-position': 'center',
};
const NO_TEXT: Styles = { color: 'transparent', '-webkit-text-fill-color': 'transparent', 'text-shadow': 'none' };

let heldSecret = false;

/** Whether a filled sensitive field has been seen in this document, and may still be on the screen. */
export const hasHeldSecret = (): boolean => heldSecret;

/** Chrome shows a saved password before the page may read it, and a number field shows text that is no value. */
function isFilled(field: Element): boolean {
  const box = field instanceof HTMLSelectElement ? field : textBoxOf(field);
  if (box) return box.value !== '' || box.validity.badInput || box.matches(':autofill');
  return field instanceof HTMLInputElement ? field.value !== '' : Boolean(field.textContent?.trim());
}

const holdsKey = (value: string): boolean => redactTyped(value) !== value;

/** A box that grows with its text would tell the text's length. */
function fixedSize(field: Element): Styles {
  const style = getComputedStyle(field);
  if (style.getPropertyValue('field-sizing') === 'content') return { 'field-sizing': 'fixed' };
  if (field.matches('input, textarea, select')) return {};
  const size = { contain: 'strict', 'contain-intrinsic-width': '120px', 'contain-intrinsic-height': '20px' };
  return style.display === 'inline' ? { ...size, display: 'inline-block' } : size;
}

/** A selector for one element, which needs no mark on it. */
function pathTo(element: Element): string {
  const { parentElement, parentNode } = element;
  if (parentNode instanceof Document) return ':root';
  const place = [...(parentNode?.children ?? [])].indexOf(element) + 1;
  return `${parentElement ? pathTo(parentElement) : ':host'}>:nth-child(${place})`;
}

/**
 * Covers the sensitive fields that hold something, and a widget that draws a card. Empty fields keep their look, and
 * can show no text. A picture `forTrail` also loses the keys that the trail's text would lose.
 */
export class FieldCovers {
  /** Whether, since `startShot`, a field may have been painted without its cover. */
  exposed = false;
  hidesKeys = false;
  readonly #covers = new Map<Element, Cover>();
  readonly #blanked = new WeakSet<Element>();
  /** Judging a field is slow, and a long form is checked twice for each tile. */
  readonly #harmless = new WeakSet<Element>();

  constructor(
    private readonly overrides: Overrides,
    until: AbortSignal,
    private readonly forTrail = false,
  ) {
    const onInput = (event: Event): void => this.follow([], event.composedPath().slice(0, 1));
    addEventListener('input', onInput, { capture: true, signal: until });
  }

  get count(): number {
    return this.#covers.size;
  }

  /** Covers all that is not covered, which until now was exposed. */
  update(roots: Iterable<Root>): void {
    for (const [field, { holds, undo }] of this.#covers) {
      if (holds()) continue;
      this.exposed = true;
      undo();
      this.#covers.delete(field);
    }
    const nameOf = namer();
    const count = this.#covers.size;
    for (const field of allIn(roots, FIELDS)) {
      if (isFilled(field) || overlaps(boxOf(field), viewportRect())) this.#protect(field, nameOf);
    }
    const widgets = cardWidgets((field) => !this.#harmless.has(field) && isSensitive(field, nameOf)) ?? [];
    const keys = this.forTrail ? printedKeys(roots) : [];
    this.hidesKeys ||= keys.length > 0;
    for (const box of [...widgets, ...keys]) {
      if (!this.#covers.has(box)) this.#covers.set(box, cover(this.overrides, box, {}, NO_TEXT));
      heldSecret = true;
    }
    this.exposed ||= this.#covers.size > count;
  }

  startShot(): void {
    this.exposed = [...this.#covers.values()].some(({ holds }) => !holds());
  }

  /** Covers what the page has added or changed in this very task, before it can be painted. */
  follow(added: Scope[], changed: Iterable<EventTarget>): void {
    const fields = [...changed].flatMap((target) =>
      target instanceof Element && target.matches(FIELDS) ? target : [],
    );
    const nameOf = namer();
    for (const field of [...allIn(added, FIELDS), ...fields]) {
      this.#harmless.delete(field);
      this.exposed ||= this.#covers.get(field)?.holds() === false;
      this.#protect(field, nameOf);
    }
  }

  /** The screen has caught up with the document. */
  notePainted(): void {
    heldSecret = this.#covers.size > 0;
  }

  coveredIn(window: Rect): string[] {
    const shown = [...this.#covers.keys()].filter((field) => isVisible(field) && overlaps(unclipped(field), window));
    return shown.map((field) => refOf(firstBoxOf(field)));
  }

  #protect(field: Element, nameOf: Namer): void {
    if (this.#covers.has(field) || !holdsValue(field) || (editingHostOf(field) ?? field) !== field) return;
    const isSecret = holdsCardNumber(field) || (!this.#harmless.has(field) && isSensitive(field, nameOf));
    if (!isSecret) {
      this.#harmless.add(field);
      // An editor keeps its size, or the page around it would move.
      if (this.forTrail && holdsKey(currentValue(field))) {
        this.hidesKeys = true;
        this.#cover(field, {});
      }
    } else if (isFilled(field)) this.#cover(field, fixedSize(field));
    else if (textBoxOf(field) && !this.#blanked.has(field)) this.#blank(field);
  }

  #cover(field: Element, size: Styles): void {
    heldSecret = true;
    const mirror = mirrorOf(field);
    const looks = capturesCssMasks() ? { ...NO_TEXT, ...DOTS } : NO_TEXT;
    const covers = [cover(this.overrides, field, size, looks)];
    if (mirror) covers.push(cover(this.overrides, mirror, {}, looks));
    const holds = (): boolean => covers.every((one) => one.holds());
    const undo = (): void => {
      for (const one of covers) one.undo();
    };
    this.#covers.set(field, { holds, undo });
    this.exposed ||= !holds();
  }

  /** A script can set a value and clear it again during a shot, and no event or observer tells of that. */
  #blank(field: Element): void {
    this.#blanked.add(field);
    const root = field.getRootNode();
    if (!(root instanceof Document || root instanceof ShadowRoot)) return;
    const rule = (styles: string): string =>
      `@layer{${pathTo(field)}:is(input,textarea):not(:placeholder-shown){${styles}}}`;
    this.overrides.addRule(root, rule('transition:none!important'));
    // Undoing runs backwards. The colour has to be back before transitions are, or it would fade in.
    this.overrides.onUndo(() => flushStyle(field));
    this.overrides.addRule(root, rule('-webkit-text-fill-color:transparent!important;text-shadow:none!important'));
  }
}
