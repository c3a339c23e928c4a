import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll } from 'vitest';
import { until } from '../rig/until.ts';

const RED_IMAGE = '<svg xmlns="http://www.w3.org/2000/svg"><rect width="99" height="99" fill="#f00"/></svg>';
const PRIVATE_PAGE = '<title>Statement</title><body style="margin:0;background:#f00">Balance 8841';

/** One server for every name under .test. A page is given in its address, so each test can write its own. */
export function useSites() {
  const requests = [];
  const server = createServer((request, response) => {
    const url = new URL(request.url, `http://${request.headers.host}`);
    const method = request.headers['sec-purpose'] ? 'PREFETCH' : request.method;
    if (url.pathname !== '/favicon.ico') requests.push(`${method} ${url.hostname}${url.pathname}`);
    if (url.pathname.endsWith('.svg'))
      return response.writeHead(200, { 'content-type': 'image/svg+xml' }).end(RED_IMAGE);
    const to = url.searchParams.get('to');
    const status = to ? 302 : Number(url.searchParams.get('status') ?? 200);
    if (url.pathname === '/attachment') response.setHeader('content-disposition', 'attachment; filename=8841.csv');
    response.writeHead(status, { 'content-type': 'text/html', ...(to && { location: to }) });
    response.end(url.searchParams.get('page') ?? PRIVATE_PAGE);
  }).on('upgrade', (request, socket) => {
    requests.push(`UPGRADE ${request.headers.host.replace(/:.*/, '')}`);
    socket.destroy();
  });
  beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  afterAll(() => void server.close().closeAllConnections());
  const origin = (host) => `http://${host}:${server.address().port}`;
  return {
    origin,
    page: (host, page) => `${origin(host)}/page?${new URLSearchParams({ page })}`,
    redirect: (host, to) => `${origin(host)}/redirect?${new URLSearchParams({ to })}`,
    seenBy: (host) => requests.filter((line) => line.includes(` ${host}`)),
  };
}

/** Presses the button or the switch with this label in one of the extension's pages. */
export const press = (page, label) =>
  until(label, () =>
    page.evaluate((wanted) => {
      const named = (one) => (one.ariaLabel ?? one.textContent).includes(wanted);
      const control = [...document.querySelectorAll('button, label')].find(named);
      // The press can close the page, so it comes after this answer. A hidden page's timer would take a second.
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => control?.click();
      port2.postMessage(null);
      return control !== undefined;
    }, label),
  );
