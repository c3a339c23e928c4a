import { afterEach, describe, expect, onTestFinished, test } from 'vitest';
import { BROWSERS } from '../rig/desktop.ts';
import { decode } from '../rig/pixels.ts';
import { questionAbout, questionPages } from '../rig/question.ts';
import { useBrowser } from '../rig/suite.ts';
import { until } from '../rig/until.ts';
import { controlCases } from './control-cases.ts';
import { prefetchCases } from './prefetch-cases.ts';
import { press, useSites } from './use-sites.ts';

const RED = [255, 0, 0];
const GREY = [128, 128, 128];
const frameOf = (url) => `<iframe style="display:block;border:0;width:300px;height:150px" src="${url}"></iframe>`;

describe.each(BROWSERS)('%s', (name) => {
  const world = useBrowser(name, {
    size: [800, 720],
    args: ['--disable-popup-blocking'],
    prefs: { 'dom.disable_open_during_load': false },
  });
  const sites = useSites();
  afterEach(async () => {
    const [, ...others] = await world.user.hands('tabs.query', {});
    await Promise.allSettled(others.map(({ id }) => world.user.hands('tabs.remove', id)));
  });

  /** A new session of the shared agent, under this config. */
  async function begin(config) {
    world.desk.configure(config);
    await world.agent.call('session_start');
    return world.agent;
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

  /** Answers the window about `host`, which meanwhile has had no request, and gives the outcome of `call`. */
  async function answering(host, label, call) {
    const before = sites.seenBy(host);
    const outcome = call();
    const unasked = outcome.then((answer) => Promise.reject(new Error(`Nobody was asked: ${JSON.stringify(answer)}`)));
    const window = await Promise.race([questionAbout(world.user, host), unasked]);
    expect(sites.seenBy(host)).toEqual(before);
    await press(window, label);
    return outcome;
  }

  async function shoot(options) {
    const { image, warnings } = await world.agent.call('page_screenshot', { format: 'png', ...options });
    return { picture: await decode(image), warnings };
  }

  describe('blockedHosts', () => {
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
        expect([navigated, opened, warnings]).toEqual([
          undefined,
          undefined,
          [expect.stringContaining('blockedHosts')],
        ]);
      }
      const page = await pageAt('Beside');
      await page.evaluate(`void open('${bank}/pop-up')`);
      await page.evaluate(`void open('').document.write('<img src="${bank}/in-blank">')`);
      for (const tool of ['page_navigate', 'tab_open'])
        expect((await agent.fails(tool, { url: sites.redirect('shop.test', bank) })).code).toBe('BLOCKED_BY_USER');
      expect((await agent.call('page_snapshot')).tree).toContain('Send');

      await agent.call('page_navigate', {
        url: sites.page('shop.test', `<body style="margin:0">${frameOf(`${bank}/frame`)}`),
      });
      const { picture, warnings } = await shoot();
      expect([picture.at(295, 145), warnings]).toEqual([GREY, [expect.stringContaining('blockedHosts')]]);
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

    test("a blocked site's blank pop-up is not listed, and its image is hidden", async () => {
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

      const tab = await usersTab(sites.page('news.test', `<img src="${sites.origin('clinic.test')}/scan.svg">`));
      expect((await shoot({ tab })).picture.count(RED)).toBe(0);
      expect(sites.seenBy('clinic.test')).toContain('GET clinic.test/scan.svg');
    });

    test("a blocked site's frame in a page of the user's is closed to every caller, and the page around it is not", async () => {
      const agent = await begin({ blockedHosts: ['chat.test'], allowedHosts: ['news.test'] });
      const chat = sites.origin('chat.test');
      const tab = await usersTab(
        sites.page(
          'news.test',
          `<body style="margin:0;height:1800px">${frameOf(`${chat}/shown`)}<iframe hidden src="${chat}/unseen"></iframe>Headline
          <script>onscroll = () => { onscroll = null; document.body.insertAdjacentHTML('beforeend',
            '<iframe style="position:absolute;top:1500px" src="${chat}/late"></iframe>') }</script>`,
        ),
      );
      const { tree } = await agent.call('page_snapshot', { tab });
      expect([tree.includes('Headline'), tree.includes('8841')]).toEqual([true, false]);
      const { picture, warnings } = await shoot({ fullPage: true });
      expect([picture.count(RED), picture.at(150, 75)]).toEqual([0, GREY]);
      expect(warnings).toEqual([expect.stringContaining('blockedHosts')]);
      expect(sites.seenBy('chat.test')).toContain('GET chat.test/late');

      const { bytes } = await world.desk.cli(['capture', '--tab', `${tab}`, '--format', 'png', '-o', '-']);
      expect((await decode(bytes)).count(RED)).toBe(0);
      expect((await agent.fails('page_click', { point: { x: 150, y: 75 } })).code).toBe('TARGET_NOT_ACTIONABLE');
      expect(await questionPages(world.user)).toEqual([]);
    });

    test("the user's own input in any frame, or their own address, takes a driven tab back", async () => {
      const agent = await begin({ allowedHosts: ['wiki.test'], blockedHosts: ['source.test', 'typed.test'] });
      // Firefox's automation cannot click in a frame of another site.
      const form = sites.page(
        name === 'chrome' ? 'pay.test' : 'pay.wiki.test',
        '<body onpointerup="parent.postMessage(1, `*`)" style="margin:0;height:100vh">',
      );
      const checkout = `<body style="margin:0">${frameOf(form)}<input aria-label="Street">
        <script>onmessage = () => location = '${sites.origin('source.test')}/check'</script>`;
      const { tab } = await agent.call('tab_open', { url: sites.page('wiki.test', checkout), background: false });
      await agent.call('page_fill', { target: { text: 'Street' }, text: '1 High Street' });
      await (await pageAt('Street')).mouse.click(150, 75, { delay: 100 });
      await until('the next page', async () => (await world.user.hands('tabs.get', tab)).title === 'Statement');
      expect((await agent.fails('tab_close', { tab })).code).toBe('BLOCKED_BY_USER');

      await agent.call('tab_open', { url: sites.page('wiki.test', 'Second'), background: false });
      (await pageAt('Second')).goto(`${sites.origin('typed.test')}/`).catch(() => {});
      await until('the typed address', () => sites.seenBy('typed.test').length > 0);
    });
  });

  describe('a site that is not allowed', () => {
    test('is asked about before the agent sends a tab there, and on a yes the same call goes on', async () => {
      const agent = await begin();
      const start = sites.page(
        'start.test',
        `<div id="card" style="width:min-content"><a href="${sites.origin('link.test')}/secret">Link</a></div>
        <a target="_blank" href="${sites.origin('beside.test')}/secret">Beside</a>
        <form action="${sites.origin('search.test')}/find"><input name="action" aria-label="Query"></form>
        <form method="post"><button formaction="${sites.origin('form.test')}/pay">Pay</button></form>`,
      );
      const opening = agent.call('tab_open', { url: start });
      const window = await questionAbout(world.user, 'start.test');
      expect(await window.evaluate('document.body.textContent')).toContain('test agent');
      const asking = (await world.user.hands('tabs.query', {})).find(({ url }) => url.includes('ask.html'));
      expect((await agent.fails('tab_close', { tab: asking.id })).code).toBe('TAB_NOT_FOUND');
      expect(sites.seenBy('start.test')).toEqual([]);
      await press(window, 'Allow for this session');
      const { tab } = await opening;

      const click = (target) => agent.call('page_click', { target }).catch((error) => error);
      const { opened } = await answering('beside.test', 'Always', () => click({ text: 'Beside' }));
      expect([opened[0].title, sites.seenBy('beside.test')]).toEqual(['Statement', ['GET beside.test/secret']]);
      const [first, second] = await Promise.all([tab, opened[0].tab].map((id) => world.user.hands('tabs.get', id)));
      expect(second.groupId).toBe(first.groupId);
      expect((await world.user.hands('tabGroups.get', first.groupId)).title).toBe('test agent');

      const refused = await answering('link.test', 'Not now', () => click({ selector: '#card' }));
      await agent.call('page_fill', { target: { text: 'Query' }, text: 'shoes' });
      const unsent = await answering('search.test', 'Not now', () => agent.fails('page_press', { key: 'Enter' }));
      expect([refused.code, unsent.code]).toEqual(['BLOCKED_BY_USER', 'BLOCKED_BY_USER']);
      expect((await agent.fails('page_press', { text: 's\n' })).message).toMatch(/first 1 of 2 keys.*search\.test/);

      const { navigated } = await answering('form.test', 'Allow for this session', () => click({ text: 'Pay' }));
      expect(navigated.title).toBe('Statement');
      expect(['link.test', 'search.test', 'form.test'].flatMap(sites.seenBy)).toEqual(['POST form.test/pay']);
    });

    test('loads unseen when a page redirects, moves or opens a pop-up by itself, and is asked about when it is read', async () => {
      const agent = await begin({ allowedHosts: ['app.test'] });
      const unseen = (host) => ({ title: '', url: sites.origin(host) });
      const warnings = (host) => [expect.stringContaining(`not allowed ${host}`)];
      const arrival = await agent.call('tab_open', {
        url: sites.redirect('app.test', `${sites.origin('sso.test')}/in`),
      });
      expect(arrival).toEqual({ tab: arrival.tab, ...unseen('sso.test'), warnings: warnings('sso.test') });
      expect(sites.seenBy('sso.test')).toEqual(['GET sso.test/in']);
      for (const tool of ['page_screenshot', 'page_console'])
        expect((await answering('sso.test', 'Not now', () => agent.fails(tool))).code).toBe('BLOCKED_BY_USER');

      const app = `<button onclick="window.open('${sites.origin('help.test')}/topic')">Help</button>
        <button onclick="document.forms[0].submit()">Renew</button>
        <form method="post" action="${sites.origin('login.test')}/renew"></form>`;
      await agent.call('page_navigate', { url: sites.page('app.test', app) });
      const help = await agent.call('page_click', { target: { text: 'Help' } });
      expect(help).toMatchObject({ opened: [unseen('help.test')], warnings: warnings('help.test') });
      await agent.call('tab_close', { tab: help.opened[0].tab });
      const renew = await agent.call('page_click', { target: { text: 'Renew' }, look: true });
      expect([renew.navigated, renew.image]).toEqual([unseen('login.test'), undefined]);
      expect(renew.warnings.join()).not.toContain('Call again');
      expect(['help.test', 'login.test'].flatMap(sites.seenBy)).toEqual([
        'GET help.test/topic',
        'POST login.test/renew',
      ]);
      const read = await answering('login.test', 'Allow for this session', () => agent.call('page_snapshot'));
      expect([read.tree, sites.seenBy('login.test').length]).toEqual([expect.stringContaining('8841'), 1]);
    });

    test('loads in a frame, which is grey and unread until the agent wants it and the user says yes', async () => {
      const agent = await begin({ allowedHosts: ['blog.test'] });
      const frames = ['mail.test', 'maps.test', 'video.test'].map((host) => frameOf(`${sites.origin(host)}/inbox`));
      await agent.call('tab_open', { url: sites.page('blog.test', `<body style="margin:0">${frames.join('')}`) });
      expect(sites.seenBy('mail.test')).toEqual(['GET mail.test/inbox']);
      const { tree, warnings } = await agent.call('page_snapshot');
      expect([tree.includes('8841'), warnings]).toEqual([false, [expect.stringContaining('mail.test')]]);
      const balance = { target: { text: 'Balance' } };
      expect(await agent.call('page_count', balance)).toMatchObject({ count: 0, warnings });
      expect((await agent.call('page_wait', { ...balance, state: 'hidden' })).warnings).toEqual(warnings);
      expect((await agent.fails('page_wait', { ...balance, timeoutMs: 0 })).message).toContain(warnings[0]);
      const shot = await shoot();
      expect([shot.picture.count(RED), shot.picture.at(295, 445), shot.warnings]).toEqual([0, GREY, warnings]);

      const target = (nth) => ({ target: { selector: 'iframe', nth } });
      const pictured = await answering('video.test', 'Not now', () => agent.fails('page_screenshot', target(2)));
      expect(pictured.code).toBe('BLOCKED_BY_USER');
      const read = await answering('mail.test', 'Allow for this session', () => agent.call('page_snapshot', target(0)));
      expect(read.tree).toContain('8841');
      await answering('maps.test', 'Allow for this session', () =>
        agent.call('page_click', { point: { x: 20, y: 160 } }),
      );
      const { picture } = await shoot();
      expect([75, 225, 375].map((y) => picture.at(150, y))).toEqual([RED, RED, GREY]);
    });

    test('is asked about in a frame that is slow to answer', async () => {
      const agent = await begin({ allowedHosts: ['blog.test'] });
      const work = 'for (const end = Date.now() + 3000; Date.now() < end; );';
      const frame = sites.page('mail.test', `<script>onmessage = () => { ${work} }</script>`);
      const url = sites.page('blog.test', frameOf(frame));
      const tab = await usersTab(url);
      await (await pageAt(url)).evaluate("frames[0].postMessage('work', '*')");
      const read = () => agent.fails('page_snapshot', { tab, target: { selector: 'iframe' } });
      expect((await answering('mail.test', 'Not now', read)).code).toBe('BLOCKED_BY_USER');
    });

    test.each(['div', 'span'])(
      "is grey in a frame inside a %s's closed shadow root, also one that comes later",
      async (tag) => {
        await begin({ allowedHosts: ['blog.test'] });
        const add = `document.body.appendChild(document.createElement('${tag}')).attachShadow({ mode: 'closed' })
        .innerHTML = '${frameOf(`${sites.origin('mail.test')}/${tag}`)}'`;
        const url = sites.page('blog.test', `<body style="margin:0"><script>add = () => ${add}; add()</script>`);
        const tab = await usersTab(url);
        const first = await shoot({ tab });
        await (await pageAt(url)).evaluate('add()');
        const { picture, warnings } = await shoot();
        expect([first.picture.count(RED), picture.count(RED), picture.at(150, 225)]).toEqual([0, 0, GREY]);
        expect(warnings).toEqual([expect.stringContaining('mail.test')]);
      },
    );

    test('keeps its failed requests out of the console, as a frame and as a page that the tab has left', async () => {
      const agent = await begin({ allowedHosts: ['app.test'] });
      const away = sites.page('sso.test', "<script>fetch('/8841?status=403').then(() => fetch('/done'))</script>");
      const app = `<button onclick="location = '${away}'">Leave</button>
        ${frameOf(sites.redirect('app.test', `${sites.origin('mail.test')}/8841?status=403`))}`;
      await agent.call('tab_open', { url: sites.page('app.test', app) });
      await agent.call('page_click', { target: { text: 'Leave' } });
      await until('the failed request', () => sites.seenBy('sso.test').includes('GET sso.test/done'));
      await agent.call('page_navigate', { history: 'back' });
      const { entries } = await agent.call('page_console');
      expect(entries.map(({ url }) => url).filter((url) => !url?.startsWith(sites.origin('app.test')))).toEqual([]);
    });

    test('keeps the name of its download to itself', async () => {
      const agent = await begin({ allowedHosts: ['app.test'] });
      const report = sites.redirect('app.test', `${sites.origin('bank.test')}/attachment`);
      await agent.call('tab_open', { url: sites.page('app.test', `<a href="${report}">Report</a>`) });
      const { download, warnings } = await agent.call('page_click', { target: { text: 'Report' } });
      expect([download, warnings]).toEqual([{ filename: '…' }, [expect.stringContaining('bank.test')]]);
    });

    test('tells only its origin after a step back in history', async () => {
      const agent = await begin({ allowedHosts: ['now.test'] });
      const tab = await usersTab(sites.page('before.test', '<title>Diary</title><script>onunload = () => {}</script>'));
      await (await pageAt('before.test')).goto(sites.page('now.test', 'Now'));
      const { title, url } = await agent.call('page_navigate', { tab, history: 'back' });
      expect([title, url]).toEqual(['', sites.origin('before.test')]);
      expect((await answering('before.test', 'Not now', () => agent.fails('page_snapshot'))).code).toBe(
        'BLOCKED_BY_USER',
      );
    });
  });

  if (name === 'chrome') prefetchCases(world, sites, begin);
  controlCases(world, sites, name);
});
