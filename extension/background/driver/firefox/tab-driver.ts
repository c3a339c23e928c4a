import browser from 'webextension-polyfill';
import { messageOf, TabshotError } from '../../../../protocol/rpc/errors.ts';
import { withDeadline } from '../../../../protocol/rpc/waiting.ts';
import { noSiteAccess, unresponsive } from '../../tabs/page-connection.ts';
import type { Tab } from '../../tabs/tabs.ts';
import { base64Of, type Grabber } from '../driver.ts';

const GRAB_MS = 8000;
/** Firefox keeps a warmed tab rendering for two seconds. */
const REWARM_MS = 500;

/** Firefox draws any tab on request, at any scale. */
export function captureTabGrabber({ id }: Tab, signal: AbortSignal): Grabber {
  const zoom = browser.tabs.getZoom(id).catch(() => 1);
  let warmedAt = -Infinity;
  return {
    via: 'captureTab',
    async wake() {
      if (performance.now() - warmedAt < REWARM_MS) return;
      warmedAt = performance.now();
      await browser.tabs.warmup(id);
    },
    async grab({ format, quality, density, dpr }) {
      if (!browser.tabs.captureTab) {
        throw noSiteAccess();
      }
      // Firefox multiplies the scale by the zoom. Its default is off too: the page's own ratio is rounded.
      const scale = (dpr * density) / (await zoom);
      const dataUrl = await withDeadline({ ms: GRAB_MS, late: unresponsive, signal }, () =>
        browser.tabs.captureTab(id, { format, quality, scale }).catch((error) => {
          throw new TabshotError('PAGE_CHANGED', `Firefox could not draw the tab (${messageOf(error)}). Try again.`);
        }),
      );
      return base64Of(dataUrl);
    },
    close: async () => {},
  };
}
