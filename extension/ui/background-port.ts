// An extension page's one port to the background, which passes the host's calls on.
import browser from 'webextension-polyfill';
import { caller } from '../../protocol/rpc/contract.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import type { Peer } from '../../protocol/rpc/peer.ts';
import { sleep } from '../../protocol/rpc/waiting.ts';
import { portPeer } from '../messages/port-peer.ts';
import { type Status, UI_PORT, uiCalls } from '../messages/ui-calls.ts';

const lost = (): TabshotError => new TabshotError('NO_BROWSER', 'The extension restarted. Try again.');
let peer: Peer | undefined;

/** It opens with the first call, and again after the background has restarted. */
export const backgroundPort: Pick<Peer, 'call'> = {
  call(name, params, options) {
    if (!peer || peer.closed.aborted) peer = portPeer(browser.runtime.connect({ name: UI_PORT }), lost).peer;
    return peer.call(name, params, options);
  },
};

export const background = caller(uiCalls, backgroundPort);

/** Calls `onStatus` with each status for as long as the page is open. */
export async function followStatus(
  onStatus: (status: Status) => void,
  params: { showsCapture?: boolean } = {},
): Promise<void> {
  // The call fails when the background script has stopped, and the next one starts it again.
  for (;;) await background.watchStatus(params, { onNote: onStatus }).catch(() => sleep(300));
}
