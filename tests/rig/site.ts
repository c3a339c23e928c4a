import { once } from 'node:events';
import { createServer } from 'node:http';

/**
 * Serves test pages on loopback. A route is HTML, or a `(request, response)` handler. The same server is a second
 * site under `other`.
 */
export async function serve(routes = {}) {
  const table = new Map(Object.entries(routes));
  const server = createServer((request, response) => {
    const route = table.get(new URL(request.url, 'http://127.0.0.1').pathname);
    if (typeof route === 'function') route(request, response);
    else
      response
        .writeHead(route === undefined ? 404 : 200, { 'content-type': 'text/html; charset=utf-8' })
        .end(route ?? 'Not found');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  const origin = `http://127.0.0.1:${port}`;
  const other = `http://localhost:${port}`;
  let count = 0;
  return {
    origin,
    other,
    /** Adds a route at a new path, and gives its URL. */
    add(route, at = origin) {
      const path = `/page-${++count}/`;
      table.set(path, route);
      return at + path;
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** A route that answers `body` after `ms`. */
export const slowly = (ms, type, body) => (_request, response) =>
  void setTimeout(
    () => response.writeHead(200, { 'content-type': type, 'access-control-allow-origin': '*' }).end(body),
    ms,
  );
