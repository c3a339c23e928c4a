// Injected only in Chrome, into the documents of a tab in which another extension's frame keeps the debugger out.
import browser from 'webextension-polyfill';
import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { pathOf, setFramesAsideOnRequest } from '../content/adjust/extension-frames.ts';

declare global {
  /** Lives in the extension's own world. A copy left by an earlier load of the extension answers false. */
  var tabshotSetsFramesAside: (() => boolean) | undefined;
}

export default defineUnlistedScript(() => {
  const { runtime } = browser;
  if (!globalThis.tabshotSetsFramesAside?.()) setFramesAsideOnRequest(runtime);
  globalThis.tabshotSetsFramesAside = () => Boolean(runtime.id);
  return pathOf(window);
});
