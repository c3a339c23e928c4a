import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import sirv from 'sirv';
import { DEMOS } from './demos.ts';
import { CACHE } from './install.ts';

const MDL_DIST = '/npm/material-design-lite/dist/';

/** The text of a demo, or of a file that cannot be served as it is. */
async function textAt(path: string): Promise<string | undefined> {
  const read = (): Promise<string> => readFile(join(CACHE, path), 'utf8');
  // Material Design Lite's templates name its CDN for files that are in the same package.
  if (path.startsWith(MDL_DIST) && path.endsWith('.html')) {
    return (await read()).replaceAll('https://code.getmdl.io/1.3.0/', MDL_DIST);
  }
  if (path.startsWith('/npm/scrollama/') && path.endsWith('.html')) {
    return (await read()).replace('https://unpkg.com/d3@5.9.1/', '/npm/d3/');
  }
  // AdminLTE greets a first visitor with alert(), except under its own development server.
  if (path === '/npm/admin-lte/dist/js/demo.js') return `window.___browserSync___ = {};${await read()}`;
  return DEMOS[path.replace('/demos/', '')];
}

/** Serves the unpacked packages and the demos on loopback. */
export async function serveRealPages(): Promise<{ origin: string; close: () => void }> {
  const files = sirv(CACHE, { dev: true });
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? '/', 'http://127.0.0.1');
    const text = await textAt(pathname);
    const type = pathname.endsWith('.js') ? 'text/javascript' : 'text/html';
    if (text === undefined) files(request, response);
    else response.writeHead(200, { 'content-type': `${type}; charset=utf-8` }).end(text);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
