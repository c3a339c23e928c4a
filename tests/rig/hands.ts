// The user's hands: a second extension that switches tabs, minimises windows and so on when a test asks.
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';

async function obey(url) {
  const api = globalThis.browser ?? globalThis.chrome;
  for (let reply = null; ; ) {
    const order = await (await fetch(url, { method: 'POST', body: JSON.stringify(reply) })).json();
    // Any extension call keeps this script from being stopped as idle.
    const [space, method] = (order.name ?? 'runtime.getPlatformInfo').split('.');
    reply = await (async () => api[space][method](...(order.args ?? [])))().then(
      (result) => ({ id: order.id, result }),
      (error) => ({ id: order.id, error: error.message }),
    );
  }
}

/** Gives the extension's folder, and `hands('tabs.update', id, {active: true})` to call its browser's API. */
export async function makeHands(desk, profileDir, firefox) {
  const orders = [];
  const waiting = new Map();
  let poll;
  let lastId = 0;
  const flush = () => {
    if (!poll || !orders.length) return;
    poll.end(JSON.stringify(orders.shift()));
    poll = undefined;
  };
  const server = createServer(async (request, response) => {
    const reply = await json(request).catch(() => null);
    waiting.get(reply?.id)?.(reply);
    poll = response.setHeader('access-control-allow-origin', '*');
    flush();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const heartbeat = setInterval(() => {
    if (!orders.length) orders.push({});
    flush();
  }, 10_000);
  desk.onClose(() => {
    clearInterval(heartbeat);
    server.closeAllConnections();
    server.close();
  });

  const dir = `${profileDir}-hands-${server.address().port}`;
  mkdirSync(dir);
  const manifest = {
    manifest_version: 3,
    name: 'hands',
    version: '1',
    permissions: ['tabs', 'tabGroups', 'nativeMessaging'],
    background: firefox ? { scripts: ['main.js'] } : { service_worker: 'main.js' },
    content_security_policy: { extension_pages: "script-src 'self'" },
    web_accessible_resources: [{ resources: ['frame.html'], matches: ['<all_urls>'] }],
    ...(firefox && { browser_specific_settings: { gecko: { id: `hands-${server.address().port}@tabshot.test` } } }),
  };
  writeFileSync(join(dir, 'manifest.json'), JSON.stringify(manifest));
  writeFileSync(join(dir, 'frame.html'), '<p>Another extension');
  writeFileSync(join(dir, 'main.js'), `(${obey})('http://127.0.0.1:${server.address().port}')`);

  const hands = (name, ...args) =>
    new Promise((resolve, reject) => {
      const id = ++lastId;
      setTimeout(() => reject(new Error(`${name}: the browser does not answer`)), 15_000).unref();
      waiting.set(id, ({ result, error }) => (error ? reject(new Error(`${name}: ${error}`)) : resolve(result)));
      orders.push({ id, name, args });
      flush();
    });
  return { dir, hands };
}
