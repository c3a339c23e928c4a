import { isUtf8 } from 'node:buffer';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFile, realpath, stat } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { basename, dirname, join, relative } from 'node:path';
import * as z from 'zod';
import { hasDotName, isBelow } from './allowed-files.ts';

const MAX_MISSING = 5;

/** Other sites can neither learn the server's name nor use its files. */
const HEADERS = {
  'referrer-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'cache-control': 'no-store',
};

export interface FolderServer {
  /** The page's address. */
  url: string;
  /** Gives the first few paths that were asked for in vain since the last time. */
  takeMissing: () => string[];
  close: () => void;
}

/** The real file for a request's path. It throws for one that is hidden or outside the page's folder. */
async function fileAt(page: string, path: string): Promise<string> {
  const folder = dirname(page);
  const file = await realpath(join(folder, path));
  if (file !== page && (!isBelow(folder, file) || hasDotName(relative(folder, file)))) throw new Error('not served');
  return (await stat(file)).isFile() ? file : fileAt(page, join(path, 'index.html'));
}

/**
 * Serves a page, given by its real path, with the files in and below its folder. The secret is in the host name, so
 * that links from the root work and the page shares no cookies with the user's own servers. Browsers take every name
 * under .localhost for this machine.
 */
export async function serveFolderOf(page: string): Promise<FolderServer> {
  const { default: send } = await import('send');
  const hostname = `${randomBytes(16).toString('hex')}.localhost`;
  const missing = new Set<string>();

  async function respond(request: IncomingMessage, response: ServerResponse, path: string): Promise<void> {
    const file = await fileAt(page, decodeURIComponent(path));
    // `send` calls all text UTF-8, which would overrule the <meta charset> of an older page.
    if (/\.html?$/i.test(file) && !isUtf8(await readFile(file))) response.setHeader('content-type', 'text/html');
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    send(request, encodeURIComponent(basename(file)), { root: dirname(file), dotfiles: 'allow' }).pipe(response);
  }

  const server = createServer((request, response) => {
    if (request.headers.host?.split(':')[0] !== hostname) return void response.writeHead(404).end();
    const [path = ''] = (request.url ?? '').split('?');
    respond(request, response, path).catch(() => {
      // Browsers ask for the icon by themselves.
      if (path !== '/favicon.ico' && missing.size < MAX_MISSING) missing.add(path.slice(0, 100));
      response.writeHead(404, { 'content-type': 'text/plain' }).end("Not found in the page's folder.");
    });
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const { port } = z.object({ port: z.int() }).parse(server.address());
  return {
    url: `http://${hostname}:${port}/${encodeURIComponent(basename(page))}`,
    takeMissing() {
      const paths = [...missing];
      missing.clear();
      return paths;
    },
    close: () => server.close().closeAllConnections(),
  };
}
