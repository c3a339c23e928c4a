// Links and forms that ask for a new tab. The browser would block it as a pop-up, or put it in front of the user.
import type { Opening, Posting } from '../../messages/input-calls.ts';
import { ancestorsOf, isFrame, queryAll } from '../dom/tree.ts';
import { formSetting } from './destination.ts';

function asksForTab(stated: string | null): boolean {
  const target = stated ?? document.querySelector('base[target]')?.getAttribute('target') ?? '';
  if (target.toLowerCase() === '_blank') return true;
  // From inside a frame, a name may be that of a frame which this document cannot see.
  if (!target || target.startsWith('_') || target === window.name || window.parent !== window.self) return false;
  return !queryAll('[name]').some((element) => isFrame(element) && element.name === target);
}

/** Whether the new tab is meant to know the page that opened it, which only the browser can arrange. */
const keepsOpener = ({ relList, target }: HTMLAnchorElement | HTMLAreaElement): boolean =>
  relList.contains('opener') || (!/^(_blank)?$/i.test(target) && !relList.contains('noopener'));

function linkOpening(event: Event, real: boolean): Opening | undefined {
  const link = event
    .composedPath()
    .find((node) => node instanceof HTMLAnchorElement || node instanceof HTMLAreaElement);
  if (!link || link.hasAttribute('download') || !/^https?:/.test(link.href)) return undefined;
  const isModified = event instanceof MouseEvent && (event.ctrlKey || event.metaKey || event.shiftKey);
  const opens = isModified || (asksForTab(link.getAttribute('target')) && !(real && keepsOpener(link)));
  return opens ? { url: link.href } : undefined;
}

function formOpening(event: Event): Opening | undefined {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || !(event instanceof SubmitEvent)) return undefined;
  const setting = (name: string): string | null => formSetting(form, event.submitter, name);
  const method = setting('method')?.toLowerCase();
  const url = URL.parse(setting('action') || location.href, document.baseURI);
  if (!url || !/^https?:$/.test(url.protocol) || method === 'dialog' || !asksForTab(setting('target')))
    return undefined;
  const fields: [string, string][] = [];
  // Firefox does not let an extension's script iterate over this.
  new FormData(form, event.submitter).forEach((value, name) => {
    fields.push([name, typeof value === 'string' ? value : value.name]);
  });
  if (method === 'post')
    return { url: location.href, post: { action: url.href, enctype: setting('enctype') ?? '', fields } };
  url.search = new URLSearchParams(fields).toString();
  return { url: url.href };
}

/**
 * Until the signal aborts, collects the tabs that input on `element` would open. With `real` input the browser is left
 * to open those that it does better, such as a form's, and the background puts the user's tab back.
 */
export function interceptNewTabs(element: Element, signal: AbortSignal, { real }: { real: boolean }): Opening[] {
  const openings: Opening[] = [];
  // The page has the first word, so this waits for the last node that the event reaches.
  const lastWord = (event: Event): void => {
    if (event.defaultPrevented || !(event.cancelBubble || event.currentTarget === event.composedPath().at(-1))) return;
    const opening = event.type === 'click' ? linkOpening(event, real) : formOpening(event);
    if (!opening || (real && opening.post)) return;
    event.preventDefault();
    openings.push(opening);
  };
  const path = [element, ...ancestorsOf(element)];
  for (const node of new Set([...path, ...path.map((box) => box.getRootNode()), document.defaultView])) {
    for (const type of ['click', 'submit']) node?.addEventListener(type, lastWord, { signal });
  }
  return openings;
}

/** Runs `act` on `element`, and gives the tabs that it would have opened. */
export function catchingNewTabs(element: Element, act: () => void): Opening[] {
  const listening = new AbortController();
  const openings = interceptNewTabs(element, listening.signal, { real: false });
  try {
    act();
  } finally {
    listening.abort();
  }
  return openings;
}

export function post({ action, enctype, fields }: Posting): void {
  const form = Object.assign(document.createElement('form'), { method: 'post', target: '_self', action, enctype });
  for (const [name, value] of fields)
    form.append(Object.assign(document.createElement('input'), { type: 'hidden', name, value }));
  document.documentElement.append(form);
  HTMLFormElement.prototype.submit.call(form);
}
