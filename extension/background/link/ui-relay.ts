import browser from 'webextension-polyfill';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { Routes } from '../../../protocol/rpc/peer.ts';
import { portPeer } from '../../messages/port-peer.ts';
import { UI_PORT } from '../../messages/ui-calls.ts';
import type { HostLink } from './host-link.ts';

/** Answers the extension's own pages, and passes their calls of `relayed` names on to the host. */
export function serveUi(host: HostLink, own: Routes, relayed: string[]): void {
  const relays = relayed.map((name): [string, Routes[string]] => [
    name,
    (params, { signal, note }) => host.call(name, params, { signal, onNote: note }),
  ]);
  const routes = { ...Object.fromEntries(relays), ...own };
  browser.runtime.onConnect.addListener((port) => {
    if (port.name !== UI_PORT) return;
    // A content script shares a process with its page, so it is not trusted with the trail or the host.
    if (!port.sender?.url?.startsWith(browser.runtime.getURL(''))) return port.disconnect();
    portPeer(port, () => new TabshotError('CANCELLED', 'The page has closed.'), routes);
  });
}
