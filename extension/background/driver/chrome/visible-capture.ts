import browser from 'webextension-polyfill';
import { messageOf } from '../../../../protocol/rpc/errors.ts';
import { unlessAborted, within } from '../../../../protocol/rpc/waiting.ts';
import { getTab, type Tab } from '../../tabs/tabs.ts';
import { base64Of, type Grabber, type GrabSpec } from '../driver.ts';
import { takeTurn } from './capture-quota.ts';

const GRAB_MS = 3000;

/** Chrome's tab in front. The call takes a window and shoots whatever is in front there, so each grab is checked. */
export function visibleGrabber({ id, windowId }: Tab, signal: AbortSignal): Grabber {
  // A switch away and back can fit between two checks.
  let switched = false;
  const onActivated = (now: { windowId: number }): void => {
    switched ||= now.windowId === windowId;
  };
  browser.tabs.onActivated.addListener(onActivated);

  const inFront = async (): Promise<boolean> => {
    const [tab, window] = await Promise.all([getTab(id), browser.windows.get(windowId).catch(() => undefined)]);
    // A minimised window gives its last frame, however old.
    return !switched && tab.active && tab.windowId === windowId && window?.state !== 'minimized';
  };

  async function grab(spec: GrabSpec): Promise<string | undefined> {
    await takeTurn(signal);
    if (switched) return undefined;
    try {
      const shot = browser.tabs.captureVisibleTab(windowId, { format: spec.format, quality: spec.quality });
      const [before, dataUrl] = await unlessAborted(Promise.all([inFront(), within(GRAB_MS, shot)]), signal);
      return dataUrl && before && (await inFront()) ? base64Of(dataUrl) : undefined;
    } catch (error) {
      signal.throwIfAborted();
      // The quota outlives a restart of the service worker, and the pacer does not.
      if (messageOf(error).includes('MAX_CAPTURE_VISIBLE_TAB_CALLS')) return grab(spec);
      return undefined;
    }
  }

  return {
    via: 'visible',
    wake: async () => {},
    grab,
    close: async () => browser.tabs.onActivated.removeListener(onActivated),
  };
}
