import type { Runtime } from 'webextension-polyfill';
import type { TabshotError } from '../../protocol/rpc/errors.ts';
import { type Envelope, Peer, type Routes } from '../../protocol/rpc/peer.ts';

export interface PortPeer {
  peer: Peer;
  disconnect: () => void;
}

/** Why a port closed, if the browser says. Reading it also keeps Chrome from logging an unchecked error. */
export function portError(port: Runtime.Port): string | undefined {
  return port.error?.message ?? chrome.runtime.lastError?.message;
}

/** A Peer on a port between two parts of the extension. */
export function portPeer(port: Runtime.Port, lost: () => TabshotError, routes?: Routes): PortPeer {
  const peer: Peer = new Peer((envelope) => {
    try {
      port.postMessage(envelope);
    } catch {
      peer.close(lost());
    }
  }, routes);
  // Only this extension's own scripts can reach these ports.
  port.onMessage.addListener((envelope) => peer.receive(envelope as Envelope));
  port.onDisconnect.addListener(() => {
    portError(port);
    peer.close(lost());
  });
  return {
    peer,
    disconnect() {
      peer.close(lost());
      port.disconnect();
    },
  };
}
