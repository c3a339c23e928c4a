import {
  END_GESTURE_HOOKS,
  EVENT_STOPPED,
  GESTURE_NEWS,
  GESTURES_MS,
  type GestureNews,
  KEEP_GESTURE_HOOKS,
} from '../messages/gesture-hook-events.ts';
import { hookChoosers } from './chooser-hooks.ts';
import { hook } from './hook.ts';
import { hookPointerCapture } from './pointer-capture.ts';

const SAME_TAB = /^_(self|parent|top)$/i;

/**
 * Watches what a page may do only on a user's gesture, for a while after an agent's action. Nothing else shows that
 * a pop-up or a copy was refused. What would read the user's clipboard or take over their screen is refused here.
 */
export function installGestureHooks(): void {
  document.dispatchEvent(new Event(END_GESTURE_HOOKS));
  const life = new AbortController();
  const { signal } = life;
  /** False when the content script objects. */
  const tell = (news: GestureNews, text = ''): boolean =>
    document.dispatchEvent(new CustomEvent(GESTURE_NEWS, { detail: `${news} ${text}`, cancelable: true }));
  const denied = (): Promise<never> => Promise.reject(new DOMException('Permission denied.', 'NotAllowedError'));
  const refusing = (news: GestureNews) => (): Promise<never> => {
    tell(news);
    return denied();
  };

  hook(signal, window, 'open', (call, args) => {
    const opened = call(args);
    const [url = '', target = ''] = args;
    if (!opened && !SAME_TAB.test(`${target}`)) tell('pop-up', url ? `${url}` : 'about:blank');
    return opened;
  });
  hook(signal, window, 'print', () => void tell('print'));
  for (const name of ['requestFullscreen', 'webkitRequestFullscreen'])
    hook(signal, Element.prototype, name, refusing('fullscreen'));
  hook(signal, Document.prototype, 'execCommand', (call, args) => {
    const done = call(args);
    if (!done && /^(copy|cut)$/i.test(`${args[0]}`)) tell('copy');
    return done;
  });
  hook(signal, Event.prototype, 'stopImmediatePropagation', (call, args, event) => {
    call(args);
    if (event instanceof Event && event.isTrusted) document.dispatchEvent(new Event(EVENT_STOPPED));
  });
  for (const name of ['requestSubmit', 'reportValidity']) {
    hook(signal, HTMLFormElement.prototype, name, (call, args) => {
      tell('sending-form');
      return call(args);
    });
  }
  hookChoosers(signal);
  // Only a secure page has a clipboard.
  if (isSecureContext) {
    // Chrome's own block (clipboard-block.ts) tells the agent nothing, and yields to an administrator's policy.
    for (const name of ['read', 'readText']) hook(signal, Clipboard.prototype, name, refusing('paste'));
    for (const name of ['write', 'writeText']) {
      hook(signal, Clipboard.prototype, name, (call, args) => {
        if (!tell('copying', name === 'writeText' ? `${args[0]}` : '')) return denied();
        return Promise.resolve(call(args)).catch((error) => {
          tell('copy');
          throw error;
        });
      });
    }
  }
  hookPointerCapture(signal);

  // The hooks go by themselves if the content script cannot tell them to. A timer would count as one of the page's.
  let limit: AbortSignal;
  function keep(event?: Event): void {
    event?.preventDefault();
    const own = AbortSignal.timeout(GESTURES_MS);
    limit = own;
    own.addEventListener('abort', () => limit === own && life.abort());
  }
  keep();
  document.addEventListener(KEEP_GESTURE_HOOKS, keep, { signal });
  document.addEventListener(END_GESTURE_HOOKS, () => life.abort(), { signal });
}
