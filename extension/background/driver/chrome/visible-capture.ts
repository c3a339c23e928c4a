import browser from 'webextension-polyfill';
import { messageOf } from '../../../../protocol/rpc/errors.ts';
import { unlessAborted, within } from '../../../../protocol/rpc/waiting.ts';
import type { DrivenJob, ImageSpec } from '../../tab/driver.ts';
import { tabOf } from '../../tab/tabs.ts';
import { popupCanShoot, shootInPopup, takeTurn } from './capture-quota.ts';
import { LOST_MS } from './protocol.ts';

/**
 * Chrome's tab in front, or undefined if it is not in front throughout or its screen lags. The browser's call takes a
 * window and shoots whichever tab is in front there.
 */
export async function captureVisible(job: DrivenJob, spec: ImageSpec): Promise<string | undefined> {
  const { browserTab, pageSignal: signal } = job;
  const { id, windowId } = browserTab;
  const inFront = async (shownAt: number): Promise<boolean> => {
    const [now, window] = await Promise.all([browser.tabs.get(id), browser.windows.get(windowId)]);
    // A switch away and back can fit between two checks. A minimised window gives its last frame, however old.
    return tabOf(id).shownAt === shownAt && now.active && now.windowId === windowId && window.state !== 'minimized';
  };

  if (!(await (await job.document()).call('waitForPaint', null))) return undefined;
  const inPopup = popupCanShoot(job);
  if (!inPopup) await takeTurn(signal);
  const { shownAt } = tabOf(id);
  try {
    const shot = inPopup
      ? shootInPopup(job, spec)
      : browser.tabs.captureVisibleTab(windowId, { format: spec.format, quality: spec.quality });
    const [before, dataUrl] = await unlessAborted(Promise.all([inFront(shownAt), within(LOST_MS, shot)]), signal);
    // The popup has closed, or the press no longer counts.
    if (inPopup && !dataUrl && !popupCanShoot(job)) return await captureVisible(job, spec);
    return dataUrl && before && (await inFront(shownAt)) ? dataUrl.slice(dataUrl.indexOf(',') + 1) : undefined;
  } catch (error) {
    signal.throwIfAborted();
    // Chrome's count of captures outlives a restart of the service worker, and ours does not.
    return messageOf(error).includes('MAX_CAPTURE_VISIBLE_TAB_CALLS') ? captureVisible(job, spec) : undefined;
  }
}
