import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { desktop } from './desktop.ts';
import { serve } from './site.ts';

/** One desktop, browser, site and agent for the tests of a `describe`. The fields are set once the tests run. */
export function useBrowser(name, { windowManager, ...options } = {}) {
  const world = {};
  beforeAll(async () => {
    world.desk = await desktop({ windowManager });
    world.site = await serve();
    world.user = await world.desk.browser(name, options);
    world.agent = await world.desk.agent();
    /** Opens a page as the agent, behind unless `inFront`, until the test ends. */
    world.open = async (route, { inFront = false } = {}) => {
      const url = world.site.add(route);
      const { tab } = await world.agent.call('tab_open', { url, background: !inFront });
      onTestFinished(() => world.user.hands('tabs.remove', tab).catch(() => {}));
      return { tab, url, page: () => world.user.page(url) };
    };
  });
  afterAll(async () => {
    await world.desk?.close();
    world.site?.close();
  });
  return world;
}
