// Where a click or a key would send the tab by the page's markup alone. The user is asked about that site first.
import { focusedIn } from '../dom/focused.ts';
import { ancestorsOf, rootOf } from '../dom/tree.ts';

type Submitter = HTMLButtonElement | HTMLInputElement;

const submits = (element: unknown): element is Submitter =>
  (element instanceof HTMLButtonElement || element instanceof HTMLInputElement) &&
  ['submit', 'image'].includes(element.type);

/** The button that Enter in one of the form's fields presses. */
export function defaultButtonOf(form: HTMLFormElement): Submitter | undefined {
  return [...rootOf(form).querySelectorAll('button, input')].filter(submits).find((one) => one.form === form);
}

/** One of `action`, `method`, `target` and `enctype`. A form's own properties can be shadowed by its fields' names. */
export const formSetting = (form: Element, submitter: Element | null | undefined, name: string): string | null =>
  submitter?.getAttribute(`form${name}`) ?? Element.prototype.getAttribute.call(form, name);

function actionOf(form: HTMLFormElement | null, submitter: Submitter | undefined): string | undefined {
  if (!form || formSetting(form, submitter, 'method')?.toLowerCase() === 'dialog') return undefined;
  return URL.parse(formSetting(form, submitter, 'action') || location.href, document.baseURI)?.href;
}

/** The address of the link or the form that a click on `hit` follows. */
export function destinationOfClick(hit: Element): string | undefined {
  for (const element of [hit, ...ancestorsOf(hit)]) {
    const control = element instanceof HTMLLabelElement ? element.control : element;
    if (submits(control) && control.form) return actionOf(control.form, control);
    if (element.matches(':any-link')) {
      const href = element instanceof SVGAElement ? element.href.baseVal : element.getAttribute('href');
      return URL.parse(href ?? '', document.baseURI)?.href;
    }
  }
  return undefined;
}

/** The same for a key that is pressed while `host`, or something in its shadow root, has the focus. */
export function destinationOfKey(host: Element, key: string): string | undefined {
  const element = focusedIn(host);
  if (submits(element) ? key === 'Enter' || key === ' ' : key === 'Enter' && element.matches(':any-link'))
    return destinationOfClick(element);
  const isField = element instanceof HTMLInputElement && !['button', 'reset', 'file'].includes(element.type);
  return key === 'Enter' && isField && element.form ? actionOf(element.form, defaultButtonOf(element.form)) : undefined;
}
