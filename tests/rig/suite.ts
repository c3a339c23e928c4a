import { afterAll, beforeAll } from 'vitest';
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
  });
  afterAll(async () => {
    await world.desk?.close();
    world.site?.close();
  });
  return world;
}
