import '../../protocol/zod-config.ts';
import { defineBackground } from 'wxt/utils/define-background';
import { trailCalls } from '../../protocol/trail-calls.ts';
import { actRoutes } from '../act/serve.ts';
import { captureRoutes } from '../capture/serve.ts';
import { detachLeftovers } from '../grab/debugger-session.ts';
import { trackFocus } from '../link/greeting.ts';
import { HostLink } from '../link/host-link.ts';
import { stayAwake } from '../link/stay-awake.ts';
import { serveUi } from '../link/ui-relay.ts';
import { secretRoutes } from '../secrets/serve.ts';
import { tabRoutes } from '../tabs/serve.ts';
import { startToolbar } from '../toolbar/toolbar.ts';
import { notingOwnWork } from '../watch/own-work.ts';
import { serveWatch } from '../watch/serve.ts';
import { Watch } from '../watch/watch.ts';

export default defineBackground(() => {
  const host = new HostLink();
  const watch = new Watch(host);
  if (!import.meta.env.FIREFOX) void detachLeftovers();
  stayAwake();
  trackFocus();
  serveUi(host, startToolbar(host, watch), Object.keys(trailCalls));
  host.start(notingOwnWork({ ...tabRoutes, ...captureRoutes, ...secretRoutes, ...actRoutes, ...serveWatch(watch) }));
});
