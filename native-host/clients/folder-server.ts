import { isUtf8 } from 'node:buffer';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFile, realpath, stat } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { basename, dirname, join, posix, relative, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import * as z from 'zod';
import { hasDotName, isBelow } from './allowed-files.ts';

const MAX_MISSING = 5;

/** Other sites can neither learn the secret nor use the files. */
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

/** The real file for a path. It throws for one that is hidden or outside the page's folder. */
async function servedFile(page: string, path: string): Promise<string> {
  const folder = dirname(page);
  const file = isBelow(folder, path) ? await realpath(path) : path;
  if (file !== page && (!isBelow(folder, file) || hasDotName(relative(folder, file)))) throw new Error('not served');
  return (await stat(file)).isFile() ? file : servedFile(page, join(path, 'index.html'));
}

/**
 * Serves a page, given by its real path, with the files in and below its folder. Its address is a secret followed by
 * the path of its `file:` URL, so that a relative link means what it would mean there.
 */
export async function serveFolderOf(page: string): Promise<FolderServer> {
  const { default: send } = await import('send');
  // The name keeps it out of answers and the trail.
  const secret = `/token=${randomBytes(16).toString('hex')}`;
  const folderPath = pathToFileURL(join(dirname(page), sep)).pathname;
  const missing = new Set<string>();

  async function respond(request: IncomingMessage, response: ServerResponse, urlPath: string): Promise<void> {
    const file = await servedFile(page, fileURLToPath(`file://${urlPath}`));
    // `send` calls all text UTF-8, which would overrule the <meta charset> of an older page.
    if (/\.html?$/i.test(file) && !isUtf8(await readFile(file))) response.setHeader('content-type', 'text/html');
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    send(request, encodeURIComponent(basename(file)), { root: dirname(file), dotfiles: 'allow' }).pipe(response);
  }

  const server = createServer((request, response) => {
    const { url = '', headers } = request;
    const notFound = (): void => void response.writeHead(404, { 'content-type': 'text/plain' }).end('Not found.');
    if (!url.startsWith(`${secret}/`)) {
      // A link from the root, such as /style.css, loses the secret. The page that it is in vouches for it.
      if (!headers.referer?.includes(secret)) return notFound();
      return void response.writeHead(307, { location: secret + folderPath + url.slice(1) }).end();
    }
    const [urlPath = ''] = url.slice(secret.length).split('?');
    respond(request, response, urlPath).catch(() => {
      const name = posix.relative(folderPath, urlPath).slice(0, 100);
      // Browsers ask for the icon by themselves.
      if (name !== 'favicon.ico' && missing.size < MAX_MISSING) missing.add(name);
      notFound();
    });
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const { port } = z.object({ port: z.int() }).parse(server.address());
  return {
    url: `http://127.0.0.1:${port}${secret}${pathToFileURL(page).pathname}`,
    takeMissing() {
      const names = [...missing];
      missing.clear();
      return names;
    },
    close: () => server.close().closeAllConnections(),
  };
}
