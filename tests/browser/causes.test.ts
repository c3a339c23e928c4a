// The tools that show a cause. What needs no extension is in tests/content/inspect.test.ts, and pointing is in popup.test.ts.
import { afterAll, beforeAll, describe } from 'vitest';
import { BROWSERS } from '../rig/desktop.ts';
import { serveViteApp } from '../rig/vite-app.ts';
import { inspectCases } from './causes/inspect.ts';
import { requestCases } from './causes/requests.ts';
import { scriptCases } from './causes/scripts.ts';
import { viteAppCases } from './causes/vite-app.ts';
import { useActions } from './use-actions.ts';

const apps = {};
beforeAll(async () =>
  Object.assign(apps, { plain: await serveViteApp(), mapped: await serveViteApp({ cssMaps: true }) }),
);
afterAll(() => Promise.all(Object.values(apps).map((app) => app.close())));

describe.each(BROWSERS)('%s', (name) => {
  const world = useActions(name, { oneProcess: true, size: [560, 720] });
  beforeAll(() => world.desk.configure({ scriptHosts: ['127.0.0.1'] }));
  describe('a Vite app', () => viteAppCases(world, apps));
  describe('page_inspect', () => inspectCases(world));
  describe('page_requests', () => requestCases(world, name));
  describe('page_evaluate', () => scriptCases(world, name));
});
