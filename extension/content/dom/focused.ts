const FOCUSABLE =
  'a[href], area[href], button, input, select, textarea, summary, iframe, frame, audio[controls], video[controls], [tabindex], [contenteditable]:not([contenteditable="false"])';

export const isFocusable = (element: Element): boolean => element.matches(FOCUSABLE) && !element.matches(':disabled');

/** The element that has the focus, through open shadow roots. The body when none has. */
export function focused(): Element {
  let element = document.activeElement ?? document.documentElement;
  while (element.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}
