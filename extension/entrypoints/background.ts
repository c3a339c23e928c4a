import '../../protocol/rpc/zod-config.ts';
import browser from 'webextension-polyfill';
import { defineBackground } from 'wxt/utils/define-background';
import { userCalls } from '../../protocol/calls/control.ts';
import { savedPictureCalls } from '../../protocol/calls/saved-picture.ts';
import { trailCalls } from '../../protocol/calls/trail.ts';
import { UserControl } from '../background/access/control.ts';
import { dialogRoutes } from '../background/act/answer-dialog.ts';
import { actRoutes } from '../background/act/routes.ts';
import { captureRoutes } from '../background/capture/routes.ts';
import { causeRoutes } from '../background/causes/routes.ts';
import { consoleRoutes } from '../background/console/routes.ts';
import { driver } from '../background/current-driver.ts';
import { emulationRoutes } from '../background/emulation/routes.ts';
import { debugRoutes } from '../background/link/debug-routes.ts';
import { trackFocus } from '../background/link/greeting.ts';
import { HostLink } from '../background/link/host-link.ts';
import { serveUi } from '../background/link/ui-relay.ts';
import { tabRoutes } from '../background/navigation/routes.ts';
import { secretRoutes } from '../background/secrets/routes.ts';
import { dropLeftoverScripts } from '../background/settle/load-timers.ts';
import { listenToBrowser } from '../background/tab/browser-events.ts';
import { hearPartRequestsDuringWork } from '../background/tab/part-requests.ts';
import { driveTabsWith } from '../background/tab/tabs.ts';
import { startToolbar } from '../background/toolbar/toolbar.ts';
import { serveWatch } from '../background/watch/routes.ts';
import { WatchedTabs } from '../background/watch/watched-tabs.ts';

export default defineBackground(() => {
  driveTabsWith(driver);
  const host = new HostLink();
  const watch = new WatchedTabs(host);
  const control = new UserControl(host);
  // Having a listener is what makes the browser start this script for the event.
  browser.runtime.onStartup.addListener(() => {});
  browser.alarms.onAlarm.addListener(() => {});
  driver.start(() => control.pauseByCancel());
  listenToBrowser();
  hearPartRequestsDuringWork();
  trackFocus();
  void dropLeftoverScripts();
  serveUi(host, startToolbar(host, watch, control), Object.keys({ ...trailCalls, ...userCalls, ...savedPictureCalls }));
  host.start({
    ...control.routes,
    ...debugRoutes,
    ...tabRoutes,
    ...emulationRoutes,
    ...captureRoutes,
    ...consoleRoutes,
    ...causeRoutes,
    ...secretRoutes,
    ...actRoutes(host),
    ...dialogRoutes(host),
    ...serveWatch(watch),
  });
});
