// What a page's structure says about how a step went, in any language.
import type { ErrorBox, Intent } from '../../../protocol/calls/secrets.ts';
import { CONTROLS, isInput } from '../dom/fields.ts';
import { isVisible } from '../dom/tree.ts';
import { ownText } from '../forms/combobox.ts';

const ALERTS = '[role="alert"], [aria-live="assertive"]';
const STYLED_AS_ERROR = [
  ...['error', 'invalid-feedback', 'alert-danger', 'is-danger'].map((name) => `[class*="${name}" i]`),
  '[id*="error" i]',
  '.negative.message',
].join();
/** Libraries give the role of an alert to good news and hints too. */
const STYLED_AS_NEWS = ['success', 'info', 'positive'].map((name) => `[class*="${name}" i]`).join();
const HEADINGS = 'h1, h2, h3, h4, h5, h6, [role="heading"]';

const pathTo = (words: string): RegExp => new RegExp(`(/|[?&](do|action)=)(${words})(\\.\\w+)?/?($|[?&#])`, 'i');
const SIGN_OUT = pathTo('(log|sign)[-_]?(out|off)');
const SIGN_IN = pathTo('(log|sign)[-_]?(in|on)');

/** A box of one pixel reads the page's title to screen readers. */
const isOnScreen = (element: Element): boolean => element.getBoundingClientRect().height > 1;

function isRedText(element: Element): boolean {
  if (!ownText(element).trim()) return false;
  const [red = 0, green = 0, blue = 0] =
    /^rgba?\((\d+), (\d+), (\d+)/.exec(getComputedStyle(element).color)?.slice(1).map(Number) ?? [];
  return red >= 130 && Math.max(green, blue) < red / 2.4;
}

export const isNews = (element: Element): boolean =>
  element.matches(ALERTS) && element.matches(STYLED_AS_NEWS) && !element.matches(STYLED_AS_ERROR);

/** Judges whether an element may tell of an error: by its role or style, or as an invalid field's message. */
export function errorBoxReader(all: Element[]): (element: Element) => ErrorBox['kind'] | undefined {
  const messages = new Set(
    all
      .filter((element) => element.ariaInvalid === 'true')
      .flatMap((field) =>
        (field.getAttribute('aria-errormessage') ?? field.getAttribute('aria-describedby'))?.split(' '),
      ),
  );
  return (element) => {
    const isMarked =
      element.matches(`${ALERTS}, ${STYLED_AS_ERROR}`) || (element.id !== '' && messages.has(element.id));
    if (!(isMarked || isRedText(element)) || isNews(element) || element.closest(CONTROLS) || !isOnScreen(element))
      return undefined;
    return isMarked ? kindOfErrorBox(element) : 'red';
  };
}

function kindOfErrorBox(box: Element): ErrorBox['kind'] {
  const isAlert = box.matches(ALERTS);
  if (isAlert && box.matches(STYLED_AS_ERROR)) return 'alert';
  const buttons = [...box.querySelectorAll('button, [role="button"]')];
  const offersActions = buttons.some((button) => /\p{L}{2}/u.test(button.textContent ?? '') && isVisible(button));
  if (isAlert) return offersActions ? 'section' : 'announcement';
  return offersActions || box.matches(HEADINGS) || box.querySelector(HEADINGS) ? 'section' : 'message';
}

const addressesOf = (element: Element): string[] =>
  element.matches('a, form, button')
    ? ['href', 'action', 'data-url'].flatMap((name) => element.getAttribute(name) ?? [])
    : [];

/** Also one in a menu that is closed. */
export const hasSignOut = (all: Element[]): boolean =>
  all.some((element) => addressesOf(element).some((address) => SIGN_OUT.test(address)));

export const hasSignIn = (all: Element[]): boolean =>
  all.some(
    (element) => element.matches('a') && addressesOf(element).some((to) => SIGN_IN.test(to)) && isVisible(element),
  );

export function isErrorPage(): boolean {
  const [load] = performance.getEntriesByType('navigation');
  return load instanceof PerformanceNavigationTiming && load.responseStatus >= 400;
}

/** What a click on the element, or else Enter in it, is for. */
export function intentOf(element: Element, isEnter: boolean): Intent {
  const address = element.closest('a[href]')?.getAttribute('href');
  if (address && !/^\s*(#|javascript:)/i.test(address)) return 'browse';
  if (isEnter && element instanceof HTMLInputElement && element.form) return 'submit';
  const button = element.closest('button, input');
  const form = button instanceof HTMLButtonElement || button instanceof HTMLInputElement ? button.form : null;
  const submits = (control: Element): boolean =>
    isInput(control, 'submit') || (control instanceof HTMLButtonElement && control.type === 'submit');
  // Of several buttons that could send a form, any may be its Cancel.
  const [only, another] = [...(form?.elements ?? [])].filter(submits);
  return only && only === button && !another ? 'submit' : 'other';
}
