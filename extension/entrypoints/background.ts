import '../../protocol/rpc/zod-config.ts';
import { defineBackground } from 'wxt/utils/define-background';
import { trailCalls } from '../../protocol/calls/trail.ts';
import { actRoutes } from '../background/act/routes.ts';
import { captureRoutes } from '../background/capture/routes.ts';
import { detachLeftovers } from '../background/driver/chrome/debugger-session.ts';
import { trackFocus } from '../background/link/greeting.ts';
import { HostLink } from '../background/link/host-link.ts';
import { stayAwake } from '../background/link/keep-alive.ts';
import { serveUi } from '../background/link/ui-relay.ts';
import { secretRoutes } from '../background/secrets/routes.ts';
import { tabRoutes } from '../background/tabs/routes.ts';
import { startToolbar } from '../background/toolbar/toolbar.ts';
import { notingOwnWork } from '../background/trail/own-work.ts';
import { serveWatch } from '../background/trail/watch-routes.ts';
import { WatchedTabs } from '../background/trail/watched-tabs.ts';

export default defineBackground(() => {
  const host = new HostLink();
  const watch = new WatchedTabs(host);
  if (!import.meta.env.FIREFOX) void detachLeftovers();
  stayAwake();
  trackFocus();
  serveUi(host, startToolbar(host, watch), Object.keys(trailCalls));
  host.start(notingOwnWork({ ...tabRoutes, ...captureRoutes, ...secretRoutes, ...actRoutes, ...serveWatch(watch) }));
});
