// Sets other extensions' frames aside while Chrome's debugger is needed. Password managers watch their markup and repair
// it, so that is left alone: each frame is sent to a blank page, and later back to its own.
import type { Runtime } from 'webextension-polyfill';
import {
  type BlankOrder,
  EXTENSION_FRAMES,
  FRAMES_ASIDE,
  FRAMES_ASIDE_PORT,
  type FramePath,
} from '../../messages/page-events/extension-frames.ts';
import { Overrides } from '../dom/overrides.ts';
import { shadowRootOfAnyHost, walk } from '../dom/tree.ts';

/** Passbolt, for one, keeps its frame's address out of the markup. A page's own frame mostly has one of these. */
const NAMELESS = 'iframe:not([src], [srcdoc], [name], [sandbox])';

export function pathOf(frame: Window): FramePath {
  const { parent } = frame;
  if (parent === frame) return '';
  return `${pathOf(parent)}/${Array.from({ length: parent.length }, (_, index) => parent[index]).indexOf(frame)}`;
}

/** From the first port that asks for it until the last has closed. */
class FramesAside {
  readonly ports = new Set<Runtime.Port>();
  readonly #frames = new Set<HTMLIFrameElement>();
  readonly #overrides = new Overrides();
  readonly #life = new AbortController();
  readonly #listening = { capture: true, signal: this.#life.signal };

  /** `onCached` hears when the page returns from the back-forward cache, which closes its ports and does not tell it. */
  constructor(onCached: () => void) {
    addEventListener('pageshow', ({ isTrusted, persisted }) => isTrusted && persisted && onCached(), this.#listening);
    this.#overrides.addRule(document, `:root { ${FRAMES_ASIDE} }`);
    this.#keepFocusSteady();
    const report = ({ isTrusted }: Event): void => {
      if (isTrusted) [...this.ports].at(-1)?.postMessage(Date.now());
    };
    for (const type of ['pointerdown', 'keydown']) addEventListener(type, report, this.#listening);
  }

  /**
   * A tab behind loses the focus with the debugger and gets it back with it, upon which a password manager opens its
   * menu anew, for ever. So the field hears of neither, but for the first return: it may have heard of the first loss.
   */
  #keepFocusSteady(): void {
    let regains: Element | null = null;
    const mute = (event: Event): void => {
      const { isTrusted, type, target } = event;
      if (!isTrusted) return;
      if (target === window) {
        regains = type === 'focus' && this.ports.size > 1 ? document.activeElement : null;
        return;
      }
      const isLoss = type === 'blur' || type === 'focusout';
      if (isLoss ? target === document.activeElement && !document.hasFocus() : target === regains)
        event.stopImmediatePropagation();
      if (type === 'focusin') regains = null;
    };
    for (const type of ['blur', 'focusout', 'focus', 'focusin']) addEventListener(type, mute, this.#listening);
  }

  blankFrames({ webFrames }: BlankOrder): void {
    const frames: HTMLIFrameElement[] = [];
    walk(
      document.documentElement,
      (one) => void (one instanceof HTMLIFrameElement && frames.push(one)),
      shadowRootOfAnyHost,
    );
    for (const frame of frames.filter((one) => one.matches(EXTENSION_FRAMES))) {
      // Its extension would take the blank page for its own, and post to it what is meant for the menu.
      if (!this.#frames.has(frame))
        frame.addEventListener('load', (event) => event.stopImmediatePropagation(), this.#listening);
      this.#frames.add(frame);
      frame.contentWindow?.location.replace('about:blank');
    }
    if (!webFrames) return;
    const isNoWebPage = ({ contentDocument, contentWindow }: HTMLIFrameElement): boolean =>
      !contentDocument && contentWindow !== null && !webFrames.includes(pathOf(contentWindow));
    // With no address it could not be sent back. Once it has gone, its extension makes a new one when that is wanted.
    for (const frame of frames.filter((one) => one.matches(NAMELESS) && isNoWebPage(one))) frame.remove();
  }

  putBack(): void {
    this.#life.abort();
    this.#overrides.undoAll();
    for (const frame of this.#frames) frame.contentWindow?.location.replace(frame.src);
  }
}

export function setFramesAsideOnRequest(runtime: Runtime.Static): void {
  let aside: FramesAside | undefined;
  const end = (): void => {
    aside?.putBack();
    aside = undefined;
  };
  runtime.onConnect.addListener((port) => {
    if (port.name !== FRAMES_ASIDE_PORT) return;
    aside ??= new FramesAside(end);
    aside.ports.add(port);
    // Only this extension's own scripts can reach the port.
    port.onMessage.addListener((order) => aside?.blankFrames(order as BlankOrder));
    port.onDisconnect.addListener(() => aside?.ports.delete(port) && aside.ports.size === 0 && end());
  });
}
