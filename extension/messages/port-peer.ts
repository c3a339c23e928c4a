import type { Runtime } from 'webextension-polyfill';
import type { TabshotError } from '../../protocol/rpc/errors.ts';
import { type Envelope, Peer, type Routes } from '../../protocol/rpc/peer.ts';
import { Repeats } from '../../protocol/rpc/repeats.ts';

export interface PortPeer {
  peer: Peer;
  /** Sends now what would go once the running script has ended. */
  flush: () => void;
  disconnect: () => void;
}

/** Why a port closed, if the browser says. Reading it also keeps Chrome from logging an unchecked error. */
export function portError(port: Runtime.Port): string | undefined {
  return port.error?.message ?? chrome.runtime.lastError?.message;
}

/** A Peer on a port between two parts of the extension. */
export function portPeer(port: Runtime.Port, lost: () => TabshotError, routes?: Routes): PortPeer {
  // Each message passes through three processes, so what is sent at the same moment goes as one.
  const unsent: Envelope[] = [];
  function flush(): void {
    try {
      if (unsent.length) port.postMessage(unsent.splice(0));
    } catch {
      peer.close(lost());
    }
  }
  // Not `queueMicrotask`: that is the page's, and Firefox holds it back while the page waits in a dialog.
  const peer: Peer = new Peer(
    (envelope) => unsent.push(envelope) === 1 && Promise.resolve().then(flush),
    routes,
    new Repeats(),
  );
  // Only this extension's own scripts can reach these ports.
  port.onMessage.addListener((envelopes) => {
    for (const envelope of envelopes as Envelope[]) peer.receive(envelope);
  });
  port.onDisconnect.addListener(() => {
    portError(port);
    peer.close(lost());
  });
  return {
    peer,
    flush,
    disconnect() {
      flush();
      peer.close(lost());
      port.disconnect();
    },
  };
}
