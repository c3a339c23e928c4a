import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { until } from '../../rig/until.ts';

const answering = (status, body, headers) => (_request, response) =>
  response
    .writeHead(status, { 'content-type': 'application/json', 'access-control-allow-origin': '*', ...headers })
    .end(body);

export function requestCases(world, name) {
  const { call } = world;
  const list = async (match) => (await call('page_requests', { match })).requests;
  /** The details of the requests to an address, once `count` have ended. */
  async function detailsOf(url, count = 1) {
    const ended = await until(`${count} requests to ${url}`, async () => {
      const requests = (await list(new URL(url).pathname)).filter(({ ms }) => ms !== undefined);
      return requests.length >= count && requests;
    });
    return Promise.all(ended.map(({ id }) => call('page_requests', { id })));
  }
  function configure(config) {
    world.desk.configure({ scriptHosts: ['127.0.0.1'], ...config });
    onTestFinished(() => world.desk.configure({ scriptHosts: ['127.0.0.1'] }));
  }

  test("a page's first requests come in order, with their bodies, whether or not the page reads them", async () => {
    const { site } = world;
    const unread = site.add(answering(422, '{"reason":"Zu groß"}', { 'cache-control': 'no-store' }));
    const packed = site.add(answering(200, gzipSync('{"total":"18 €"}'), { 'content-encoding': 'gzip' }));
    const moved = site.add(answering(302, '', { location: packed }));
    const { url } = await world.open(`<!doctype html><script>
      fetch('${unread}?page=2', { method: 'POST', body: '{"size":9}', headers: { 'x-view': 'list' } }).then(() => {
        const request = new XMLHttpRequest(); request.open('GET', '${moved}'); request.send();
        request.onload = () => { new Image().src = '/missing.png' } })</script>`);
    await detailsOf(`${site.origin}/missing.png`);
    expect(await list()).toMatchObject([
      { method: 'GET', url, status: 200, type: 'document', ms: expect.any(Number) },
      { method: 'POST', url: `${unread}?page=2`, status: 422, type: 'fetch', responseStart: '{"reason":"Zu groß"}' },
      { url: moved, status: 302 },
      { url: packed, status: 200, type: 'fetch' },
      { url: `${site.origin}/missing.png`, status: 404, type: 'image' },
    ]);
    expect(await detailsOf(unread)).toMatchObject([
      {
        requestHeaders: { 'x-view': 'list' },
        requestBody: '{"size":9}',
        responseHeaders: { 'cache-control': 'no-store' },
        warnings: [],
      },
    ]);
    expect(await detailsOf(packed)).toMatchObject([{ responseBody: '{"total":"18 €"}' }]);
    expect((await detailsOf(url))[0].responseBody).toContain('<!doctype html><script>');
    expect((await world.agent.fails('page_requests', { id: 999 })).code).toBe('INVALID_INPUT');
  });

  test('requests to one address that overtake each other keep their own bodies', async () => {
    const waiting = [];
    const echo = world.site.add(async (request, response) => {
      const body = await text(request);
      if (waiting.push(() => answering(200, `answer to ${body}`)(request, response)) === 4)
        for (const answer of waiting.reverse()) answer();
    });
    await world.show(
      `<button onclick="for (const body of 'abcd') fetch('${echo}', { method: 'POST', body }).then((r) => r.text())">Ask</button>`,
    );
    await world.click('button');
    const pairs = (await detailsOf(echo, 4)).map(({ requestBody, responseBody }) => `${requestBody}: ${responseBody}`);
    expect(pairs.sort()).toEqual([...'abcd'].map((body) => `${body}: answer to ${body}`));
  });

  test('those of a worker, a frame of another site and a service worker are there too', async () => {
    const { site } = world;
    const [byWorker, byFrame] = ['worker', 'frame'].map((who) => site.add(answering(200, `for the ${who}`)));
    const script = (code) =>
      site.add(answering(200, code, { 'content-type': 'text/javascript', 'service-worker-allowed': '/' }));
    const worker = script(`onmessage = () => fetch('${byWorker}').then((r) => r.text()); postMessage('ready')`);
    const server = script(`oninstall = () => skipWaiting(); onactivate = (event) => event.waitUntil(clients.claim());
      onfetch = (event) => event.request.url.endsWith('/mocked') && event.respondWith(new Response('from the mock', { status: 202 }))`);
    const frame = site.add(
      `<button onclick="fetch('${byFrame}').then((r) => r.text())">In the frame</button>`,
      site.other,
    );
    await world.show(`<script>const worker = new Worker('${worker}'); worker.onmessage = () => (ask.hidden = false);
      navigator.serviceWorker.oncontrollerchange = () => (mock.hidden = false)</script><iframe src="${frame}"></iframe>
      <button id=ask hidden onclick="worker.postMessage(1)">Ask</button>
      <button id=serve onclick="navigator.serviceWorker.register('${server}', { scope: location.pathname })">Serve</button>
      <button id=mock hidden onclick="fetch('/mocked').then((r) => r.text())">Mock</button>`);
    for (const target of [{ text: 'In the frame' }, '#ask', '#serve', '#mock']) await world.click(target);
    expect(await detailsOf(byWorker)).toMatchObject([{ responseBody: 'for the worker' }]);
    expect(await detailsOf(byFrame)).toMatchObject([{ responseBody: 'for the frame' }]);
    const [mocked] = await detailsOf(`${site.origin}/mocked`);
    expect(mocked).toMatchObject(
      name === 'chrome'
        ? { status: 202, responseBody: 'from the mock' }
        : { warnings: [expect.stringContaining('service worker')] },
    );
  });

  test('a large body is cut, what is no text or a stream says so, and the page gets each whole', async () => {
    const { site } = world;
    const large = site.add(answering(200, 'word '.repeat(200_000)));
    const binary = site.add(answering(200, Buffer.alloc(100), { 'content-type': 'application/octet-stream' }));
    const stream = site.add((_request, response) =>
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: first\n\n'),
    );
    await world.show(`<script>Promise.all(['${large}', '${binary}'].map((url) => fetch(url).then((r) => r.blob()))).then(([a, b]) => {
      new EventSource('${stream}').onmessage = ({ data }) => document.body.append([a.size, b.size, data].join(' ')) })</script><body>`);
    await call('page_wait', { target: { text: '1000000 100 first' } });
    const [cut] = await detailsOf(large);
    expect([cut.responseBody.length, cut.warnings]).toEqual([20_000, [expect.stringContaining('20,000 characters')]]);
    expect((await detailsOf(binary))[0].warnings).toEqual([expect.stringContaining('not text')]);
    const [{ id }] = await list(stream);
    expect((await call('page_requests', { id })).warnings).toEqual([expect.stringContaining('a stream')]);
  });

  test('no cookie, credential or password comes out, even once the form has gone', async () => {
    const { site } = world;
    const api = site.add(
      answering(200, '{"user":"ann","accessToken":"tok-9f8e7d6c5b4a"}', { 'set-cookie': 'sid=cookie-value-1' }),
    );
    const next = site.add('<p>Welcome');
    await world.show(`<form method=post action="${next}"><input name=user value=ann><input name=f2 type=password>
      <button>Sign in</button></form><script>fetch('${api}').then(() => fetch('${api}', { headers: { authorization: 'Bearer bearer-value-2', 'x-api-key': 'key-value-3' } }))</script>`);
    const details = await detailsOf(api, 2);
    const page = await world.user.page(site.origin);
    await page.type('[name=f2]', 'plain words');
    await world.click('button');
    const [sent] = await detailsOf(next);
    expect(sent.requestBody.split('&').sort()).toEqual(['f2=…', 'user=ann']);
    expect(details[1]).toMatchObject({
      requestHeaders: { authorization: '…', 'x-api-key': '…' },
      responseBody: expect.stringContaining('"user":"ann"'),
    });
    expect(JSON.stringify(details)).not.toMatch(/cookie|-value-|9f8e/);
  });

  test('a site that the agent may not use gives no bodies, and its pages and a blocked site give nothing', async () => {
    configure({ blockedHosts: ['bank.test'] });
    const { site } = world;
    const at = (host, route) => site.add(route, site.origin.replace('127.0.0.1', host));
    const api = at('api.test', answering(400, 'private answer'));
    const inner = site.add(answering(200, 'asked by the frame'));
    let isAsked = false;
    const frame = at(
      'ads.test',
      `<script>fetch('${inner}').then(() => fetch('${site.add((_, response) => (isAsked = response.end()))}'))</script>`,
    );
    await world.show(
      `<iframe src="${frame}?account=7"></iframe><script>fetch('${api}'); fetch('${at('bank.test', '')}')</script>`,
    );
    await until("the frame's request", () => isAsked);
    const [details] = await detailsOf(api);
    expect(details).toMatchObject({ status: 400, warnings: [expect.stringContaining('has not allowed')] });
    const requests = await list();
    expect(
      requests
        .slice(1)
        .map(({ url }) => url)
        .sort(),
    ).toEqual(['(a site in blockedHosts)', new URL(frame).origin, api].sort());
    expect(JSON.stringify([details, requests])).not.toMatch(/private answer|Headers/);
  });

  test("a session gets none of a tab's requests from before it came, and they end with it", async () => {
    const api = world.site.add(answering(200, 'the data'));
    const url = world.site.add(
      `<script>fetch('${api}').then((r) => r.text()).then(() => document.body.append('Loaded'))</script><body>`,
    );
    const { id: tab } = await world.user.hands('tabs.create', { url, active: true });
    onTestFinished(() => world.user.hands('tabs.remove', tab));
    await (await world.user.page(url)).waitForFunction("document.body?.textContent.includes('Loaded')");
    await call('session_start');
    expect(await call('page_requests', { tab })).toMatchObject({
      requests: [],
      warnings: [expect.stringContaining('reload')],
    });
    await call('page_navigate', { history: 'reload' });
    expect(await detailsOf(api)).toMatchObject([{ responseBody: 'the data' }]);
    const { session } = await call('session_start');
    expect((await call('page_requests', { tab })).requests).toEqual([]);
    const trail = JSON.parse((await world.desk.cli(['audit', 'export', `${session}`, '-o', '-'])).stdout);
    expect(trail).toMatchObject([{ eventType: 'page_read', url, eventDetails: { tool: 'page_requests' } }]);
  });
}
