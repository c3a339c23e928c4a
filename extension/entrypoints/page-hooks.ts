// Firefox only: in the pages of a session's tabs. background/driver/firefox/tab-driver.ts has the overview.
import browser from 'webextension-polyfill';
import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { ignoring } from '../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import type { Routes } from '../../protocol/rpc/peer.ts';
import { onceRootElement } from '../content/dom/root-element.ts';
import { hookConsole } from '../content/hooks/console-hooks.ts';
import { hookDialogs } from '../content/hooks/dialog-hooks.ts';
import { scrollInstantlyWhileHidden } from '../content/hooks/instant-scrolls.ts';
import { HOOKS_PORT, type HookCalls, type HookReports } from '../messages/page-events/hook-calls.ts';
import { portPeer } from '../messages/port-peer.ts';
import { UNHOOK_HIDDEN_PAGE } from '../messages/timer-hook-events.ts';

declare global {
  /** Lives in the extension's own world. */
  var tabshotHooks: AbortSignal | undefined;
}

function installHooks(): void {
  if (globalThis.tabshotHooks?.aborted === false) return;
  const life = new AbortController();
  globalThis.tabshotHooks = life.signal;
  const tell = (name: keyof HookReports) => (params: unknown) => {
    peer.call(name, params).catch(ignoring('the hooks have been taken out'));
    // The page's script is about to stop in the dialog.
    flush();
  };
  const calls: HookCalls = {
    ...hookConsole(life.signal),
    ...hookDialogs({ dialogOpened: tell('dialogOpened'), dialogClosed: tell('dialogClosed') }, life.signal),
  };
  scrollInstantlyWhileHidden(life.signal);
  const port = browser.runtime.connect({ name: HOOKS_PORT });
  const ended = (): TabshotError => new TabshotError('CANCELLED', 'The session has ended.');
  // The background sends each call the parameters that its type asks for.
  const { peer, flush, disconnect } = portPeer(port, ended, calls as unknown as Routes);
  peer.closed.addEventListener('abort', () => {
    life.abort();
    document.dispatchEvent(new Event(UNHOOK_HIDDEN_PAGE));
  });
  // A page that goes into the back-forward cache must go as it was found.
  addEventListener('pagehide', (event) => event.isTrusted && disconnect(), { signal: life.signal });
}

export default defineUnlistedScript({
  include: ['firefox'],
  // The port ends the registration of the hooks. A copy that came earlier than those would keep them from ever running.
  main: () => onceRootElement(installHooks),
});
