import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { BROWSERS } from '../rig/desktop.ts';
import { decode } from '../rig/pixels.ts';
import { questionAbout } from '../rig/question.ts';
import { useBrowser } from '../rig/suite.ts';
import { until } from '../rig/until.ts';

const RED = [255, 0, 0];
const RED_IMAGE = '<svg xmlns="http://www.w3.org/2000/svg"><rect width="99" height="99" fill="#f00"/></svg>';
const PRIVATE_PAGE = '<title>Statement</title><body style="margin:0;background:#f00">Balance 8841';

/** One server for every name under .test. A page is given in its address, so each test can write its own. */
function useSites() {
  const requests = [];
  const server = createServer((request, response) => {
    const url = new URL(request.url, `http://${request.headers.host}`);
    if (url.pathname !== '/favicon.ico') requests.push(`${request.method} ${url.hostname}${url.pathname}`);
    if (url.pathname.endsWith('.svg'))
      return response.writeHead(200, { 'content-type': 'image/svg+xml' }).end(RED_IMAGE);
    const to = url.searchParams.get('to');
    response.writeHead(to ? 302 : 200, { 'content-type': 'text/html', ...(to && { location: to }) });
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

const press = (page, label) =>
  until(label, () =>
    page.evaluate((wanted) => {
      const named = (one) => (one.ariaLabel ?? one.textContent).includes(wanted);
      const control = [...document.querySelectorAll('button, label')].find(named);
      if (control) setTimeout(() => control.click());
      return control !== undefined;
    }, label),
  );

describe.each(BROWSERS)('%s', (name) => {
  const world = useBrowser(name, {
    size: [800, 720],
    args: ['--disable-popup-blocking'],
    prefs: { 'dom.disable_open_during_load': false },
  });
  const sites = useSites();
  const tabsAt = async (part) => (await world.user.hands('tabs.query', {})).filter(({ url }) => url.includes(part));

  /** A new session of the shared agent, under this config. */
  async function begin(config) {
    world.desk.configure(config);
    const { session } = await world.agent.call('session_start');
    return { ...world.agent, session };
  }

  /** Firefox does not tell puppeteer every page's address, so this asks the pages. */
  const pageAt = (part) =>
    until(`a page at ${part}`, async () => {
      for (const page of (await world.user.driver.pages()).reverse())
        if ((await page.evaluate('location.href').catch(() => '')).includes(part)) return page;
    });

  async function usersTab(url) {
    const { id } = await world.user.hands('tabs.create', { url, active: false });
    onTestFinished(() => world.user.hands('tabs.remove', id).catch(() => {}));
    await until('the load', async () => {
      const tab = await world.user.hands('tabs.get', id);
      return tab.status === 'complete' && tab.url === url;
    });
    return id;
  }

  /** Answers the window about `host`, which until then has had no request, and gives the outcome of `call`. */
  async function answering(host, label, call) {
    const before = sites.seenBy(host);
    const outcome = call();
    const window = await questionAbout(world.user, host);
    expect(sites.seenBy(host)).toEqual(before);
    await press(window, label);
    return outcome;
  }

  test('a driven tab sends a blocked site nothing and keeps its page, and the user browses on', async () => {
    const agent = await begin({ siteAccess: 'all', blockedHosts: ['https://www.bank.test/login'] });
    const bank = sites.origin('bank.test');
    const url = sites.page(
      'shop.test',
      `<img src="${bank}/image"><script>fetch('${bank}/fetch'); fetch('${sites.origin('bank.test.')}/dot');
      new WebSocket('${bank.replace('http', 'ws')}'); navigator.sendBeacon('${bank}/beacon'); open('${bank}/at-load')</script>
      <form method="post" action="${bank}/transfer"><button>Send</button></form>
      <a target="_blank" href="${sites.redirect('shop.test', bank)}">Beside</a>`,
    );
    const { tab } = await agent.call('tab_open', { url });
    for (const text of ['Send', 'Beside']) {
      const { navigated, opened, warnings } = await agent.call('page_click', { target: { text } });
      expect([navigated, opened, warnings]).toEqual([undefined, undefined, [expect.stringContaining('blockedHosts')]]);
    }
    const page = await pageAt('Beside');
    await page.evaluate(`void open('${bank}/pop-up')`);
    await page.evaluate(`void open('').document.write('<img src="${bank}/in-blank">')`);
    for (const tool of ['page_navigate', 'tab_open'])
      expect((await agent.fails(tool, { url: sites.redirect('shop.test', bank) })).code).toBe('BLOCKED_BY_USER');
    expect((await agent.call('page_snapshot')).tree).toContain('Send');
    await agent.call('page_navigate', { url: sites.page('shop.test', `<iframe src="${bank}/frame"></iframe>`) });
    expect((await agent.fails('page_screenshot')).code).toBe('BLOCKED_BY_USER');
    expect(sites.seenBy('bank.test')).toEqual([]);

    await usersTab(`${bank}/own`);
    await agent.call('session_end');
    await until('the tab to be free', async () => {
      await page.evaluate(`fetch('${bank}/after', { mode: 'no-cors' }).then(() => {}, () => {})`);
      return sites.seenBy('bank.test').includes('GET bank.test/after');
    });
    expect(sites.seenBy('bank.test').filter((line) => !/own|after/.test(line))).toEqual([]);
    await world.user.hands('tabs.remove', tab);
  });

  test("a blocked site's blank pop-up is not listed, its image is hidden, and its frame that comes and goes spoils a full page", async () => {
    const agent = await begin({ siteAccess: 'all', blockedHosts: ['clinic.test'] });
    await usersTab(`${sites.origin('clinic.test')}/results`);
    await (await pageAt('/results')).evaluate("void (open('').document.title = 'Print view')");
    const { id } = await until(
      'the pop-up',
      async () => (await world.user.hands('tabs.query', { title: 'Print view' }))[0],
    );
    expect((await agent.call('tab_list')).tabs.map(({ tab }) => tab)).not.toContain(id);
    expect((await agent.fails('page_snapshot', { tab: id })).code).toBe('BLOCKED_BY_USER');
    await world.user.hands('tabs.remove', id);

    const withImage = await usersTab(sites.page('news.test', `<img src="${sites.origin('clinic.test')}/scan.svg">`));
    const { image } = await agent.call('page_screenshot', { tab: withImage, format: 'png' });
    expect(sites.seenBy('clinic.test')).toContain('GET clinic.test/scan.svg');
    expect((await decode(image)).count(RED)).toBe(0);

    const passing = `<body style="height:4000px"><script>onscroll = () => { onscroll = null;
      const frame = document.body.appendChild(document.createElement('iframe'));
      frame.onload = () => frame.remove(); frame.src = '${sites.origin('clinic.test')}/passing' }</script>`;
    const tab = await usersTab(sites.page('news.test', passing));
    expect((await agent.fails('page_screenshot', { tab, fullPage: true })).code).toBe('BLOCKED_BY_USER');
  });

  test('the window asks before the first request: for an address, a redirect, a link, a new tab and a form', async () => {
    const agent = await begin();
    const start = sites.page(
      'start.test',
      `<a href="${sites.origin('link.test')}/secret">Link</a> <a target="_blank" href="${sites.origin('beside.test')}/secret">Beside</a>
      <form method="post" action="${sites.origin('form.test')}/pay"><button>Pay</button></form>`,
    );
    const opening = agent.call('tab_open', { url: sites.redirect('first.test', start) });
    const window = await questionAbout(world.user, 'first.test');
    await until('the question', async () =>
      /test agent.*first\.test/s.test(await window.evaluate('document.body.textContent')),
    );
    expect(await window.evaluate('document.activeElement.tagName')).toBe('BODY');
    const [{ id: asking }] = await tabsAt('ask.html');
    expect((await agent.fails('tab_close', { tab: asking })).code).toBe('TAB_NOT_FOUND');
    expect(sites.seenBy('first.test')).toEqual([]);
    await answering('start.test', 'Allow for this session', () => press(window, 'Allow for this session'));
    const { tab } = await opening;

    const { opened } = await agent.call('page_click', { target: { text: 'Beside' } });
    expect(opened).toEqual([{ tab: expect.any(Number), title: '', url: sites.origin('beside.test') }]);
    const read = await answering('beside.test', 'Always', () => agent.call('page_snapshot', { tab: opened[0].tab }));
    expect([read.tree, sites.seenBy('beside.test')]).toEqual([
      expect.stringContaining('8841'),
      ['GET beside.test/secret'],
    ]);

    const { navigated } = await agent.call('page_click', { tab, target: { text: 'Link' } });
    expect(navigated).toEqual({ title: '', url: sites.origin('link.test') });
    expect((await answering('link.test', 'Not now', () => agent.fails('page_snapshot'))).code).toBe('BLOCKED_BY_USER');
    expect(sites.seenBy('link.test')).toEqual([]);

    const pay = () => agent.call('page_click', { target: { text: 'Pay' } });
    expect((await pay()).warnings).toEqual([expect.stringContaining('not sent')]);
    await answering('form.test', 'Allow for this session', pay);
    expect(sites.seenBy('form.test')).toEqual(['POST form.test/pay']);

    const groups = await Promise.all(
      [tab, opened[0].tab].map(async (id) => (await world.user.hands('tabs.get', id)).groupId),
    );
    expect(groups[1]).toBe(groups[0]);
    expect((await world.user.hands('tabGroups.get', groups[0])).title).toBe('test agent');
  });

  test('a frame of a site that is not allowed is not requested, read or shown', async () => {
    const agent = await begin({ allowedHosts: ['blog.test'] });
    const url = sites.page(
      'blog.test',
      `Post<iframe style="position:fixed;inset:0" src="${sites.origin('mail.test')}/inbox"></iframe>`,
    );
    await agent.call('tab_open', { url });
    expect(sites.seenBy('mail.test')).toEqual([]);
    const tab = await usersTab(url);
    const { tree, warnings } = await agent.call('page_snapshot', { tab });
    expect([tree.includes('8841'), warnings]).toEqual([false, [expect.stringContaining('mail.test')]]);
    expect((await agent.call('page_count', { target: { text: 'Balance' } })).count).toBe(0);
    await world.user.hands('tabs.update', tab, { active: true });
    const shoot = () => agent.call('page_screenshot', { format: 'png' });
    world.desk.configure({ allowedHosts: ['blog.test', 'mail.test'] });
    await until('the allowed frame', async () => (await decode((await shoot()).image)).count(RED) > 0);
    world.desk.configure({ allowedHosts: ['blog.test'] });
    const shot = await shoot();
    expect([(await decode(shot.image)).count(RED), shot.warnings]).toEqual([0, warnings]);
  });

  test('a step back in history is not sent before the yes, and tells only the origin', async () => {
    const agent = await begin({ allowedHosts: ['now.test'] });
    const next = sites.page('now.test', 'Now');
    const tab = await usersTab(sites.page('before.test', '<title>Diary</title><script>onunload = () => {}</script>'));
    await (await pageAt('before.test')).goto(next);
    const before = sites.seenBy('before.test');
    // A browser that kept the page needs no request, and then the next read asks.
    const reading = async () => {
      const arrival = await agent.call('page_navigate', { tab, history: 'back' }).catch((error) => error);
      if (arrival.code) return arrival;
      expect([arrival.title, arrival.url]).toEqual(['', sites.origin('before.test')]);
      return agent.fails('page_snapshot');
    };
    expect((await answering('before.test', 'Not now', reading)).code).toBe('BLOCKED_BY_USER');
    expect(sites.seenBy('before.test')).toEqual(before);
  });

  test("the user's own click or address takes a driven tab back", async () => {
    const agent = await begin({ allowedHosts: ['wiki.test'] });
    const link = `<a style="position:fixed;inset:0" href="${sites.origin('source.test')}/paper">Source</a>`;
    await agent.call('tab_open', { url: sites.page('wiki.test', link), background: false });
    await agent.call('page_snapshot');
    await (await pageAt('Source')).mouse.click(50, 50, { delay: 100 });
    await until('the request', () => sites.seenBy('source.test').length > 0);

    await agent.call('tab_open', { url: sites.page('wiki.test', 'Second'), background: false });
    (await pageAt('Second')).goto(`${sites.origin('typed.test')}/`).catch(() => {});
    await until('the typed address', () => sites.seenBy('typed.test').length > 0);
  });

  test('the toolbar shows a session, and the popup names it, ends it, takes sites back and shows the pause', async () => {
    const agent = await begin({ allowedHosts: ['docs.test'], blockedHosts: ['bank.test'] });
    await agent.call('tab_open', { url: sites.page('docs.test', '<title>The manual</title>') });
    const popup = await world.user.openExtensionPage('popup.html');
    const text = () => popup.evaluate('document.body.textContent');
    const badge = (wanted) =>
      until(`the badge "${wanted}"`, async () => (await popup.evaluate('chrome.action.getBadgeText({})')) === wanted);
    await badge('AI');
    await agent.call('page_snapshot');
    expect((await world.desk.cli(['audit', 'show', `${agent.session}`])).stdout).toMatch(/Looked at.*The manual/);
    await until('the lists', async () =>
      /test agent.*The manual.*allowed.*docs\.test.*Blocked.*bank\.test/.test(await text()),
    );
    await press(popup, 'End session');
    await badge('');
    expect((await agent.fails('tab_list')).code).toBe('BLOCKED_BY_USER');
    for (const site of ['docs.test', 'bank.test']) await press(popup, `Remove ${site}`);
    await until('empty lists', async () => !(await text()).includes('.test'));

    // This is where version 0.1.0 kept its pause.
    await popup.evaluate('chrome.storage.local.set({ paused: true })');
    await until('the host to take it over', () =>
      popup.evaluate("chrome.storage.local.get('paused').then(({ paused }) => !paused)"),
    );
    await badge('off');
    expect(await popup.evaluate("document.querySelector('[role=switch]').checked")).toBe(true);
    await world.desk.cli(['resume']);
    await badge('');
  });

  test('a pause stops a private browser in the middle of a call, and keeps another from starting', async () => {
    const { agent, desk } = world;
    await agent.call('session_start', { private: true, browser: name });
    await agent.call('tab_open', { url: sites.page('127.0.0.1', 'Shop') });
    const waiting = agent.fails('page_wait', { target: { text: 'Paid' }, timeoutMs: 60_000 });
    await desk.cli(['pause']);
    expect((await waiting).code).toBe('BLOCKED_BY_USER');
    expect((await agent.fails('session_start', { private: true })).code).toBe('BLOCKED_BY_USER');
    await desk.cli(['resume']);
  });
});
