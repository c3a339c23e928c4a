import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { svelte } from '@sveltejs/vite-plugin-svelte';
import tailwind from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import vue from '@vitejs/plugin-vue';
import { createServer as createVite, normalizePath } from 'vite';

export const APP_FOLDER = normalizePath(resolve(import.meta.dirname, '../fixtures/vite-app'));

async function answerOf(request) {
  if (request.url === '/api/summary') return [200, { total_revenue: 18250.5, currency: 'EUR' }];
  const address = await json(request);
  return address.postal_code ? [200, address] : [422, { errors: [{ field: 'postal_code', reason: 'is required' }] }];
}

/** Serves the shop in tests/fixtures/vite-app with Vite's development server. `cssMaps` is Vite's `css.devSourcemap`. */
export async function serveViteApp({ cssMaps = false } = {}) {
  const cacheDir = mkdtempSync(join(tmpdir(), 'vite-'));
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  // Under vitest it is "test", for which the plugins make no development build.
  const { NODE_ENV } = process.env;
  process.env.NODE_ENV = 'development';
  const vite = await createVite({
    root: APP_FOLDER,
    configFile: false,
    cacheDir: join(cacheDir, 'node_modules/.vite'),
    logLevel: 'silent',
    plugins: [react(), tailwind(), vue(), svelte({ configFile: false })],
    css: { devSourcemap: cssMaps },
    server: { middlewareMode: true, hmr: { server }, watch: null },
  });
  server.on('request', async (request, response) => {
    if (!request.url.startsWith('/api/')) return vite.middlewares(request, response);
    const [status, body] = await answerOf(request);
    response
      .writeHead(status, { 'content-type': 'application/json', 'cache-control': 'no-store' })
      .end(JSON.stringify(body));
  });
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    async close() {
      await vite.close();
      server.closeAllConnections();
      server.close();
      rmSync(cacheDir, { recursive: true, force: true });
      process.env.NODE_ENV = NODE_ENV;
    },
  };
}
