// Picks an option in a select that the page builds itself, as a person would: open, scroll or type, and click.

import { plainKeystroke } from '../../../protocol/model/keys.ts';
import { isDisabled } from '../dom/fields.ts';
import { wordingOf } from '../dom/naming.ts';
import { nextFrame } from '../dom/next-frame.ts';
import { ancestorsOf } from '../dom/tree.ts';
import { sendKey } from '../input/typing.ts';
import { listOf, optionsIn, shownChoice, takesFilter } from './combobox.ts';
import { SHOW_MS, type Steps, until } from './steps.ts';

const MAX_PAGES = 100;

interface WantedOption {
  isNamedBy: (text: string) => boolean;
  /** What may bring the option into a list that is narrowed by typing, the likeliest first. */
  filters: string[];
  /** Replaces the combobox's text. */
  type: (text: string) => Steps<unknown>;
  signal: AbortSignal;
}

/**
 * Where an option is tells its value. So a script clicks it: a real click could land in another document, and would
 * need a ref, whose number an agent can see.
 */
function clickOn(element: Element): void {
  const { x, y, width, height } = element.getBoundingClientRect();
  const init = { bubbles: true, cancelable: true, composed: true, view: window, detail: 1, pointerType: 'mouse' };
  const at = { ...init, clientX: x + width / 2, clientY: y + height / 2 };
  for (const type of ['pointermove', 'mousemove', 'pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'])
    element.dispatchEvent(type.startsWith('mouse') ? new MouseEvent(type, at) : new PointerEvent(type, at));
}

function drawnOptions(combobox: Element): Element[] {
  const list = listOf(combobox);
  return list ? optionsIn(list) : [];
}

const drawnOption = (combobox: Element, { isNamedBy }: WantedOption): Element | undefined =>
  drawnOptions(combobox).find((option) => !isDisabled(option) && isNamedBy(wordingOf(option)));

/** A long list draws only the rows that are in view. */
async function scrollToOption(combobox: Element, wanted: WantedOption): Promise<Element | undefined> {
  const [first] = drawnOptions(combobox);
  const scroller = [...(first ? ancestorsOf(first) : [])].find(
    (box) =>
      !box.contains(combobox) && box.scrollHeight > box.clientHeight && getComputedStyle(box).overflowY !== 'visible',
  );
  for (let page = 0; scroller && page < MAX_PAGES && page * scroller.clientHeight < scroller.scrollHeight; page++) {
    wanted.signal.throwIfAborted();
    scroller.scrollTo({ top: page * scroller.clientHeight, behavior: 'instant' });
    await nextFrame();
    const option = drawnOption(combobox, wanted);
    if (option) return option;
  }
  return undefined;
}

async function* filterToOption(combobox: Element, wanted: WantedOption): Steps<Element | undefined> {
  for (const filter of wanted.filters) {
    yield* wanted.type(filter);
    const option = yield* until(SHOW_MS.suggestions, () => drawnOption(combobox, wanted));
    if (option) return option;
  }
  yield* wanted.type('');
  return undefined;
}

/** Says whether the field shows the option afterwards, or that it has no list and so is a plain text field. */
export async function* pickOption(combobox: Element, wanted: WantedOption): Steps<boolean | 'no list'> {
  if (!listOf(combobox)) clickOn(combobox);
  const openMs = takesFilter(combobox) ? SHOW_MS.suggestions : SHOW_MS.widget;
  const opened = yield* until(openMs, () => drawnOptions(combobox)[0]);
  const option =
    drawnOption(combobox, wanted) ??
    (await scrollToOption(combobox, wanted)) ??
    (takesFilter(combobox) ? yield* filterToOption(combobox, wanted) : undefined);
  if (!option && !opened && takesFilter(combobox)) return 'no list';
  if (option) clickOn(option);
  else {
    const list = listOf(combobox);
    if (list) sendKey(combobox instanceof HTMLInputElement ? combobox : list, 'keydown', plainKeystroke('Escape'));
  }
  // A list that is still closing covers the next field.
  yield* until(SHOW_MS.widget, () => !listOf(combobox) && !option?.checkVisibility());
  return option !== undefined && shownChoice(combobox).some(wanted.isNamedBy);
}
