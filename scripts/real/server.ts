import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import sirv from 'sirv';
import { DEMOS } from './demos.ts';
import { CACHE } from './install.ts';

/** Material Design Lite's templates name its CDN for files that are in the same package. */
const MDL_CDN = 'https://code.getmdl.io/1.3.0/';
const MDL_DIST = '/npm/material-design-lite/dist/';

/** Serves the unpacked packages and the demos on loopback. */
export async function serveRealPages(): Promise<{ origin: string; close: () => void }> {
  const files = sirv(CACHE, { dev: true });
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? '/', 'http://127.0.0.1');
    const text =
      pathname.startsWith(MDL_DIST) && pathname.endsWith('.html')
        ? (await readFile(join(CACHE, pathname), 'utf8')).replaceAll(MDL_CDN, MDL_DIST)
        : DEMOS[pathname.replace('/demos/', '')];
    if (text === undefined) files(request, response);
    else response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(text);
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
