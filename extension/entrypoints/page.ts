// Injected into a document only when a call needs it. It changes nothing until the background connects.

import browser from 'webextension-polyfill';
import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import type { Routes } from '../../protocol/rpc/peer.ts';
import { pageCalls } from '../content/calls.ts';
import { reportDownloadLinks } from '../content/dom/download-links.ts';
import { listenForBlur } from '../content/dom/mute-blur.ts';
import { noteChange } from '../content/dom/wait-for-paint.ts';
import { noteTyping } from '../content/sensitive/sensitive-values.ts';
import { forgetRest, noteAction } from '../content/settle/last-rest.ts';
import { PAGE_PORT } from '../messages/port-names.ts';
import { portPeer } from '../messages/port-peer.ts';

declare global {
  /** Lives in the extension's own world. A copy left by an earlier load of the extension answers false. */
  var tabshotIsListening: (() => boolean) | undefined;
}

export default defineUnlistedScript(() => {
  if (globalThis.tabshotIsListening?.()) return;
  const { runtime } = browser;
  globalThis.tabshotIsListening = () => Boolean(runtime.id);

  listenForBlur();
  for (const name of ['scroll', 'input']) addEventListener(name, noteChange, { capture: true, passive: true });
  addEventListener('input', noteTyping, { capture: true, passive: true });
  addEventListener('scroll', forgetRest, { capture: true, passive: true });
  for (const name of ['input', 'click', 'keydown', 'hashchange'])
    addEventListener(name, noteAction, { capture: true, passive: true });

  runtime.onConnect.addListener((port) => {
    if (port.name !== PAGE_PORT) return;
    const life = new AbortController();
    reportDownloadLinks(life.signal);
    // The background sends each call the parameters that its type asks for.
    const routes = pageCalls(life.signal) as unknown as Routes;
    const { peer, disconnect } = portPeer(port, () => new TabshotError('CANCELLED', 'The job has ended.'), routes);
    peer.closed.addEventListener('abort', () => life.abort());
    // A page that goes into the back-forward cache must go as it was found.
    addEventListener('pagehide', (event) => event.isTrusted && disconnect(), { signal: life.signal });
  });
});
