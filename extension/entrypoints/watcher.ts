// Injected only into the documents of a tab that is being recorded.
import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { makeWatcher, type Watcher } from '../content/watch/watcher.ts';

declare global {
  /** Lives in the extension's own world. */
  var tabshotWatcher: Watcher | undefined;
}

export default defineUnlistedScript(() => {
  if (!globalThis.tabshotWatcher?.isConnected()) globalThis.tabshotWatcher = makeWatcher();
  globalThis.tabshotWatcher.start();
});
