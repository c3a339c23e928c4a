// The listeners in one document of a recorded tab. They change nothing, and the page cannot reach them.
import browser from 'webextension-polyfill';
import { allowance } from '../../messages/rate-limit.ts';
import type { WatcherMessage } from '../../messages/watcher-messages.ts';
import { takesText } from '../dom/fields.ts';
import { noteMaskedFields, stopWatchingFields, watchUnmasking } from '../sensitive/sensitive-fields.ts';
import { inputActionOf, isNested } from './input-actions.ts';
import { PageChanges } from './page-changes.ts';

const EVENTS = ['pointerdown', 'click', 'dblclick', 'contextmenu', 'keydown', 'input', 'change'];
/** Keeps a page from swamping the background, which has the limits that count. */
const SCRIPTED = { atOnce: 200, perSecond: 20 };
const CATCH_UP_MS = 100;

export interface Watcher {
  /** Can be called again, as `document.open()` takes all listeners away. */
  start: () => void;
  stop: () => void;
  /** False for a copy that an earlier load of the extension left. */
  isConnected: () => boolean;
}

export function makeWatcher(): Watcher {
  const { runtime } = browser;
  const allowed = allowance(SCRIPTED);
  const changes = new PageChanges((changed) => void tell({ changed }));
  let life = new AbortController();
  let starts = 0;
  let announced: EventTarget | undefined;
  let catchUp: ReturnType<typeof setTimeout> | undefined;

  function stop(): void {
    life.abort();
    life = new AbortController();
    clearTimeout(catchUp);
    stopWatchingFields();
  }

  /** A message, unlike a port, wakes a stopped background script and is out before the page can leave. */
  async function tell(message: WatcherMessage): Promise<void> {
    const asked = starts;
    try {
      if ((await runtime.sendMessage(message)) === false && asked === starts) stop();
    } catch {
      // The extension was removed or updated.
      if (!runtime.id) stop();
    }
  }

  function report(event: Event, target: Element, scripted: boolean): void {
    const action = inputActionOf(event, target);
    if (!action) return;
    const page = window === window.top ? { url: location.href, title: document.title } : undefined;
    const times = { changedAt: changes.before(target), at: Date.now() };
    const seen = { ...times, scripted, origin, hidden: document.hidden, dpr: devicePixelRatio, page };
    void tell({ observed: { ...action, ...seen } });
  }

  /** A page gets trusted events too: `input` from `execCommand`, though with no `beforeinput`, and a label's click. */
  function isScripted(event: Event, target: Element): boolean {
    if (!event.isTrusted) return true;
    if (event.type === 'click') return event instanceof MouseEvent && event.detail === 0;
    if (event.type !== 'input' || !takesText(target)) return false;
    const unannounced = announced !== target;
    announced = undefined;
    return unannounced;
  }

  function onEvent(event: Event): void {
    const [target] = event.composedPath();
    if (!(target instanceof Element) || isNested(event) || (event.type === 'change' && event.isTrusted)) return;
    const scripted = isScripted(event, target);
    if (!scripted || allowed()) report(event, target, scripted);
    else if (event.type === 'input') {
      // However fast a script types, what the field holds in the end is told.
      clearTimeout(catchUp);
      catchUp = setTimeout(() => report(event, target, true), CATCH_UP_MS);
    }
    if (event.type !== 'pointerdown') changes.noteAction();
  }

  function onBeforeInput(event: Event): void {
    if (event.isTrusted) [announced] = event.composedPath();
  }

  /** The recording may have ended while the page was in the back-forward cache. */
  function onShow(event: PageTransitionEvent): void {
    if (event.isTrusted && event.persisted) void tell({});
  }

  return {
    stop,
    isConnected: () => Boolean(runtime.id),
    start() {
      starts++;
      // Those that are there stay in their place, ahead of the page's.
      const options = { capture: true, passive: true, signal: life.signal };
      for (const type of EVENTS) addEventListener(type, onEvent, options);
      addEventListener('beforeinput', onBeforeInput, options);
      addEventListener('pageshow', onShow, options);
      watchUnmasking(document);
      if (document.documentElement) noteMaskedFields();
      changes.start(life.signal);
    },
  };
}
