// What a page does with the gesture that an agent's action gives it, or fails to do without one. The watch outlasts the
// call, as a page can wait before it reads the clipboard. It ends early with the session, or when the user
// clicks or types here themselves.
import {
  END_GESTURE_HOOKS,
  GESTURE_NEWS,
  GESTURES_MS,
  KEEP_GESTURE_HOOKS,
} from '../../messages/gesture-hook-events.ts';
import { type GestureReport, REFUSED_GESTURES, type RefusedGesture } from '../../messages/guard-calls.ts';
import { textBoxOf } from '../dom/fields.ts';
import { focused } from '../dom/focused.ts';
import { mention } from '../read/describe.ts';
import { keepChoosersShut } from './file-choosers.ts';
import { isSecretText, selectsSecret } from './secret-text.ts';
import { UnsentForms } from './unsent-forms.ts';

const MAX_POP_UPS = 5;
const MAX_FIELDS = 10;

let life: AbortController | undefined;
let popUps: string[] = [];
let forms: UnsentForms | undefined;
const refused = new Set<RefusedGesture>();

function hear(event: Event, blackout: boolean): void {
  const detail: unknown = event instanceof CustomEvent && event.detail;
  const [, news, text = ''] = (typeof detail === 'string' && /^(\S+) (.*)$/s.exec(detail)) || [];
  const gesture = REFUSED_GESTURES.find((one) => one === news);
  if (gesture) refused.add(gesture);
  else if (news === 'pop-up' && popUps.length < MAX_POP_UPS) popUps.push(URL.parse(text, document.baseURI)?.href ?? '');
  else if (news === 'sending-form') forms?.noteTry(document);
  else if (news === 'copying' && (blackout || isSecretText(text))) refuseCopy(event);
}

function refuseCopy(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
  refused.add('copy-secret');
}

/** An older kind of Copy button puts the text into a field of its own, and selects that. */
const copiesSecret = (): boolean => selectsSecret() || isSecretText(textBoxOf(focused())?.value ?? `${getSelection()}`);

export function endGestureWatch(): void {
  life?.abort();
  document.dispatchEvent(new Event(END_GESTURE_HOOKS));
}

/** `closed` aborts when the action's job ends. Until then, real input is the agent's. Says whether the hooks are in. */
export function watchGestures(blackout: boolean, closed: AbortSignal): boolean {
  life?.abort();
  life = new AbortController();
  popUps = [];
  refused.clear();
  const options = { capture: true, signal: AbortSignal.any([life.signal, AbortSignal.timeout(GESTURES_MS)]) };
  document.addEventListener(GESTURE_NEWS, (event) => hear(event, blackout), options);
  // Whether a field is valid can tell something of the secret in it.
  forms = blackout ? undefined : new UnsentForms(options.signal);
  keepChoosersShut(options.signal, () => refused.add('file-chooser'));
  const onCopy = (event: Event): void => {
    if (event.isTrusted && (blackout || copiesSecret())) refuseCopy(event);
  };
  const onInput = (event: Event): void => {
    if (event.isTrusted && closed.aborted) endGestureWatch();
  };
  for (const type of ['copy', 'cut']) addEventListener(type, onCopy, options);
  for (const type of ['pointerdown', 'keydown']) addEventListener(type, onInput, options);
  return !document.dispatchEvent(new Event(KEEP_GESTURE_HOOKS, { cancelable: true }));
}

export const reportGestures = (): GestureReport => ({
  popUps,
  refused: [...refused],
  invalidFields: [...(forms?.invalidFields ?? [])].slice(0, MAX_FIELDS).map(mention),
});
