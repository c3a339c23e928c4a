import { isInput } from '../dom/fields.ts';

/** Whether the event asks for the form of `element` to be sent. */
function asksToSend(event: Event, element: HTMLInputElement | HTMLButtonElement): boolean {
  if (event instanceof KeyboardEvent) return event.key === 'Enter' && element instanceof HTMLInputElement;
  return element.type === 'submit' || isInput(element, 'image');
}

/**
 * Notes the fields for which the browser's own validation stops a form. It says so only in a bubble that is no part of
 * the page. A page that merely checks its fields causes the same events, so they count only after a try to send.
 */
export class UnsentForms {
  readonly invalidFields = new Set<Element>();
  #isTrying = false;

  constructor(private readonly signal: AbortSignal) {
    const hear = (event: Event): void => {
      const control = event
        .composedPath()
        .find((one) => one instanceof HTMLInputElement || one instanceof HTMLButtonElement);
      if (control?.form && asksToSend(event, control)) this.noteTry(control.getRootNode());
    };
    for (const type of ['click', 'keydown']) addEventListener(type, hear, { capture: true, signal });
  }

  /** A form's events do not leave its `root`, which may be a shadow root. */
  noteTry(root: Node): void {
    this.#isTrying = true;
    for (const type of ['invalid', 'submit'])
      root.addEventListener(type, this.#hear, { capture: true, signal: this.signal });
  }

  readonly #hear = ({ type, target }: Event): void => {
    if (type === 'submit') {
      this.#isTrying = false;
      this.invalidFields.clear();
    } else if (this.#isTrying && target instanceof Element) this.invalidFields.add(target);
  };
}
