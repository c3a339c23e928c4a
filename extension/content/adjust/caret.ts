import { isEditable, takesText } from '../dom/fields.ts';
import { focused, focusedIn } from '../dom/focused.ts';
import type { Overrides } from '../dom/overrides.ts';

const NO_CARET = { 'caret-color': 'rgba(0, 0, 0, 0)' };

/** Keeps the text caret, which blinks, out of the picture, wherever the focus goes. */
export class HiddenCaret {
  readonly #done = new WeakSet<Element>();

  constructor(
    private readonly overrides: Overrides,
    until: AbortSignal,
  ) {
    for (const type of ['focusin', 'selectionchange'])
      addEventListener(type, () => this.update(), { capture: true, signal: until });
  }

  update(): void {
    const field = focusedIn(focused());
    if (!takesText(field)) return;
    // In editable content the caret takes the colour of the innermost element around it.
    const node = isEditable(field) ? getSelection()?.focusNode : undefined;
    const inner = node instanceof Element ? node : node?.parentElement;
    for (const element of inner && field.contains(inner) ? [field, inner] : [field]) {
      if (!this.#done.has(element)) this.overrides.set(element, NO_CARET, { check: ['caret-color'] });
      this.#done.add(element);
    }
  }
}
