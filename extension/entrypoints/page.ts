// Injected into a document only when a session needs it. It changes nothing until the background connects.

import browser from 'webextension-polyfill';
import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { servePort } from '../content/port.ts';
import { PAGE_PORT } from '../messages/port-names.ts';

declare global {
  /** Lives in the extension's own world. A copy left by an earlier load of the extension answers false. */
  var tabshotIsListening: (() => boolean) | undefined;
}

export default defineUnlistedScript(() => {
  if (globalThis.tabshotIsListening?.()) return;
  const { runtime } = browser;
  globalThis.tabshotIsListening = () => Boolean(runtime.id);
  runtime.onConnect.addListener((port) => port.name === PAGE_PORT && servePort(port));
});
