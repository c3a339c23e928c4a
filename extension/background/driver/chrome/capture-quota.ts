// Chrome's quota for pictures of the tab in front: waiting for a turn, and the popup's pictures, which need none.

import { Mutex } from 'async-mutex';
import browser from 'webextension-polyfill';
import { caller } from '../../../../protocol/rpc/contract.ts';
import { ignoring } from '../../../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../../../protocol/rpc/errors.ts';
import { sleep, unlessAborted } from '../../../../protocol/rpc/waiting.ts';
import { type PortPeer, portPeer } from '../../../messages/port-peer.ts';
import { POPUP_SHOTS_PORT, popupShotCalls } from '../../../messages/ui-calls.ts';
import type { DrivenJob, ImageSpec } from '../../tab/driver.ts';

/** Chrome allows two captures a second across all windows. This spacing from the last but one is never refused. */
const SPACING_MS = 1030;

let starts = [-Infinity, -Infinity];
const waiting = new Mutex();

/** Resolves when a capture may start, and counts one as started. */
export function takeTurn(signal: AbortSignal): Promise<void> {
  const turn = waiting.runExclusive(async () => {
    signal.throwIfAborted();
    const wait = Math.min(...starts) + SPACING_MS - performance.now();
    if (wait > 0) await sleep(wait, signal);
    starts = [Math.max(...starts), performance.now()];
  });
  return unlessAborted(turn, signal);
}

/** The popup in which the person last pressed a capture's button. */
let popup: PortPeer | undefined;

export function acceptPopupShots(): void {
  browser.runtime.onConnect.addListener((port) => {
    if (port.name !== POPUP_SHOTS_PORT) return;
    // A content script shares a process with its page, so its pixels could be the page's invention.
    if (!port.sender?.url?.startsWith(browser.runtime.getURL(''))) return port.disconnect();
    popup?.disconnect();
    popup = portPeer(port, () => new TabshotError('CANCELLED', 'The popup has closed.'));
  });
}

/** Only the person's own capture is served, and only while the popup in which they pressed is open. */
export const popupCanShoot = ({ policy }: DrivenJob): boolean =>
  policy.byPerson === true && popup?.peer.closed.aborted === false;

/** A data URL. After one failure the popup is not asked again until the next press. */
export async function shootInPopup(
  { browserTab }: DrivenJob,
  { format, quality }: ImageSpec,
): Promise<string | undefined> {
  const asked = popup;
  if (!asked) return undefined;
  const dataUrl = await caller(popupShotCalls, asked.peer)
    .shoot({ windowId: browserTab.windowId, format, quality })
    .catch(ignoring('the picture is taken again, within the quota'));
  if (!dataUrl) asked.disconnect();
  return dataUrl ?? undefined;
}
