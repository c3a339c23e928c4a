import { afterEach, describe, expect, onTestFinished, test } from 'vitest';
import { BLUE, flat, html, LIME, RED, rgb, stack, tone, tones, wrongRow } from '../pages/stripes.ts';
import { captureExactly } from '../rig/check-page.ts';
import { BROWSERS } from '../rig/desktop.ts';
import { decode, near } from '../rig/pixels.ts';
import { useBrowser } from '../rig/suite.ts';
import { until } from '../rig/until.ts';

const PDF =
  '%PDF-1.1\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n' +
  '3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 400]/Contents 4 0 R>>endobj\n' +
  '4 0 obj<</Length 26>>stream\n1 0 0 rg 0 0 400 400 re f\nendstream endobj\ntrailer<</Root 1 0 R>>';

describe.each(BROWSERS)('%s', (name) => {
  const world = useBrowser(name, { windowManager: true, size: [800, 720] });
  const hands = (...args) => world.user.hands(...args);
  const look = async (args) => decode((await world.agent.call('page_screenshot', { format: 'png', ...args })).image);
  const listed = async (id) => (await world.agent.call('tab_list')).tabs.find(({ tab }) => tab === id);
  /** A tab that the user opens. */
  const usersTab = async (url, options) => {
    const { id } = await hands('tabs.create', { url, ...options });
    onTestFinished(() => hands('tabs.remove', id).catch(() => {}));
    await until('the tab to load', async () => {
      const tab = await hands('tabs.get', id);
      return tab.status === 'complete' && tab.url !== 'about:blank';
    });
    return id;
  };
  afterEach(() => world.desk.configure());

  test('a hundred captures of a hidden tab are all fresh, and leave no debugger', async () => {
    // The page learns its colour by a long poll, so nothing but tabshot touches the tab.
    const polls = [];
    const next = world.site.add((_request, response) => polls.push(response));
    const { tab } = await world.open(
      html(
        `<script>onload=async()=>{for(;;)document.body.style.background=await(await fetch('${next}')).text()}</script>`,
      ),
    );
    for (let round = 0; round < 100; round++) {
      await until('the poll', () => polls[round]);
      polls[round].end(rgb(tone(round)));
      await until('the new colour', () => polls[round + 1]);
      const { image } = await world.agent.call('page_screenshot');
      expect(near((await decode(image)).at(99, 99), tone(round)), `capture ${round}`).toBe(true);
    }
    expect((await listed(tab)).active).toBe(false);
    if (name === 'chrome') expect(await world.user.debuggedTabs()).toEqual([]);
  });

  test('a session keeps its tab when the user moves away, before or midway', async () => {
    const blue = await usersTab(world.site.add(flat(BLUE)));
    const { tab } = await world.open(html(stack([[RED, 4000]])), { inFront: true });
    let moved;
    const onprogress = () => {
      moved ??= hands('tabs.update', blue, { active: true });
    };
    const whole = await world.agent.call('page_screenshot', { fullPage: true, format: 'png' }, { onprogress });
    await moved;
    const image = await decode(whole.image);
    expect([whole.tab, whole.region.height, image.count(RED)]).toEqual([tab, 4000, image.width * image.height]);
    expect((await look()).count(BLUE)).toBe(0);
    expect((await listed(blue)).active).toBe(true);
    expect((await look({ tab: 'active' })).at(9, 9)).toEqual(BLUE);
    expect((await look()).at(9, 9)).toEqual(RED);
  });

  test('a user who flicks between tabs never gets the other one into a picture', async () => {
    const blue = await usersTab(world.site.add(flat(BLUE)));
    const { tab } = await world.open(flat(RED), { inFront: true });
    let flicking = true;
    const flicks = (async () => {
      for (let i = 0; flicking; i++)
        await hands('tabs.update', i % 2 ? tab : blue, { active: true }).then(
          () => new Promise((done) => setTimeout(done, 20 + (i % 7) * 20)),
        );
    })();
    try {
      for (let round = 0; round < 10; round++) expect((await look()).at(99, 99)).toEqual(RED);
    } finally {
      flicking = false;
      await flicks;
    }
  });

  test("a new session's tab is the one in front at its first call", async () => {
    const first = await usersTab(world.site.add(flat(LIME)));
    const agent = await world.desk.agent();
    await agent.call('tab_list');
    await usersTab(world.site.add(flat(BLUE)));
    expect((await agent.call('page_screenshot')).tab).toBe(first);
  });

  test('a minimised window gives fresh pictures and stays minimised', async () => {
    const list = `<div id="late" style="height:300px"></div><script>onscroll=()=>{if(scrollY>500)late.style.background='${rgb(LIME)}'}</script>`;
    const { tab, page } = await world.open(html(stack(tones(15)) + list), { inFront: true });
    const { windowId } = await hands('tabs.get', tab);
    const driven = await page();
    await hands('windows.update', windowId, { state: 'minimized' });
    onTestFinished(async () => void (await hands('windows.update', windowId, { state: 'normal', focused: true })));
    await until('the page to be hidden', () => driven.evaluate('document.hidden'));
    for (const colour of [RED, BLUE]) {
      await driven.evaluate(`document.querySelector('div').style.background='${rgb(colour)}'`);
      expect((await look()).at(9, 9)).toEqual(colour);
    }
    const { image } = await captureExactly(world.agent, { fullPage: true });
    expect(wrongRow(image, 9, [[BLUE, 100], ...tones(14, 100, 1), [LIME, 300]])).toBeUndefined();
    await world.open(flat(LIME));
    expect((await look()).at(9, 9)).toEqual(LIME);
    expect((await hands('windows.get', windowId)).state).toBe('minimized');
  });

  test('a covered window gives a fresh picture, and the window over it keeps the focus', async () => {
    const { page } = await world.open(flat(RED), { inFront: true });
    const cover = await hands('windows.create', {
      url: world.site.add(flat(BLUE)),
      left: 0,
      top: 0,
      width: 1600,
      height: 1200,
    });
    onTestFinished(() => hands('windows.remove', cover.id));
    await until('the focus', async () => (await hands('windows.get', cover.id)).focused);
    await (await page()).evaluate(`document.documentElement.style.background='${rgb(LIME)}'`);
    expect((await look()).at(9, 9)).toEqual(LIME);
    expect((await hands('windows.get', cover.id)).focused).toBe(true);
  });

  test('navigation goes to a URL, back and forward, and names what failed', async () => {
    await world.open(flat(RED));
    expect((await world.agent.fails('page_navigate', { history: 'back' })).code).toBe('NAVIGATION_FAILED');
    await world.agent.call('page_navigate', { url: world.site.add(flat(BLUE)) });
    for (const [history, colour] of [
      ['reload', BLUE],
      ['back', RED],
      ['forward', BLUE],
    ]) {
      await world.agent.call('page_navigate', { history });
      expect((await look()).at(9, 9), history).toEqual(colour);
    }
    const count = (await world.agent.call('tab_list')).tabs.length;
    const broken = world.site.add((request) => request.socket.destroy());
    expect((await world.agent.fails('tab_open', { url: broken })).code).toBe('NAVIGATION_FAILED');
    await until('the failed tab to close', async () => (await world.agent.call('tab_list')).tabs.length === count);
    expect((await world.agent.fails('tab_open', { url: 'file:///etc/passwd' })).code).toBe('INVALID_INPUT');
    expect((await world.agent.fails('page_screenshot', { tab: 987654 })).code).toBe('TAB_NOT_FOUND');
    expect((await world.agent.call('tab_open', { url: `${world.site.origin}/missing` })).tab).toBeTypeOf('number');
  });

  test("the browser's own pages and PDFs give a true picture or CAPTURE_UNSUPPORTED", async () => {
    const blank = (await hands('tabs.create', {})).id;
    onTestFinished(() => hands('tabs.remove', blank));
    expect((await world.agent.fails('page_screenshot', { tab: blank })).code).toBe('CAPTURE_UNSUPPORTED');
    const tab = await usersTab(
      world.site.add((_request, response) => response.writeHead(200, { 'content-type': 'application/pdf' }).end(PDF)),
    );
    expect((await world.agent.fails('page_screenshot', { tab, fullPage: true })).code).toBe('CAPTURE_UNSUPPORTED');
    if (name === 'firefox')
      expect((await world.agent.fails('page_screenshot', { tab })).code).toBe('CAPTURE_UNSUPPORTED');
    else await until('the PDF to be drawn', async () => (await look({ tab })).count(RED) > 10_000);
  });

  test("another extension's frame that cannot be set aside is named as the cause, or is no obstacle", async () => {
    const frame = await hands('runtime.getURL', 'frame.html');
    const { tab } = await world.open(html(`${stack([[LIME, 100]])}<object data="${frame}"></object>`));
    if (name === 'chrome') {
      expect(await world.agent.fails('page_screenshot')).toEqual({
        code: 'DEBUGGER_UNAVAILABLE',
        message: expect.stringMatching(/another extension.*front/),
      });
      await hands('tabs.update', tab, { active: true });
      world.desk.configure({ foregroundCapture: 'debugger' });
    }
    await until('a picture', async () => near((await look()).at(9, 9), LIME));
  });

  test("a key in a tab's URL is in no answer", async () => {
    const key = 'sk_live_9f8e7d6c5b4a';
    const untitled = await usersTab(`${world.site.add('<p>No title')}?api_key=${key}#token=${key}`);
    await usersTab(`${world.site.add(`<title>Report for ${key}</title>`)}?key=${key}`);
    await world.agent.call('tab_list');
    await world.agent.call('page_screenshot', { tab: untitled });
    await world.agent.call('page_navigate', { tab: untitled, history: 'reload' });
    expect(world.agent.transcript.join()).not.toContain(key);
  });

  test('a blocked site is not listed, opened, reached by redirect or seen through a frame', async () => {
    const blocked = world.site.add(flat(BLUE), world.site.other);
    const tab = await usersTab(blocked);
    const framing = await world.open(html(`<iframe src="${blocked}"></iframe>`));
    const redirect = world.site.add((_request, response) => response.writeHead(302, { location: blocked }).end());
    world.desk.configure({ blockedHosts: ['LocalHost'] });
    expect(await listed(tab)).toBeUndefined();
    for (const [tool, args] of [
      ['page_screenshot', { tab }],
      ['tab_close', { tab }],
      ['tab_open', { url: blocked }],
      ['tab_open', { url: redirect }],
      ['page_navigate', { tab: framing.tab, url: redirect }],
    ]) {
      expect((await world.agent.fails(tool, args)).code, tool).toBe('BLOCKED_BY_USER');
    }
    const { image } = await world.agent.call('page_screenshot', { tab: framing.tab });
    expect((await decode(image)).count(BLUE)).toBe(0);
  });

  test('a selector cannot read a password that the page mirrors in its markup', async () => {
    await world.open(html('<p><input type="password" value="hunter">'));
    for (const selector of ['[value^=h]', 'p:has([VALUE^=x])', '[v\\61 lue^=h]']) {
      expect((await world.agent.fails('page_count', { target: { selector } })).code).toBe('SELECTOR_REFUSED');
    }
  });

  test('after a failed start for another browser, no call drifts to this one', async () => {
    const agent = await world.desk.agent();
    await agent.fails('session_start', { private: true, browser: 'vivaldi' });
    expect((await agent.fails('tab_list')).code).toBe('NO_BROWSER');
    await agent.call('session_end');
    await agent.call('tab_list');
  });

  test("no secret is filled in the user's own browser", async () => {
    await world.open(html('<input type="password">'));
    const { code } = await world.agent.fails('vault_fill', { token: 'any', target: { selector: 'input' } });
    expect(code).toBe('PRIVATE_SESSION_REQUIRED');
  });

  test('a private window does not exist to an agent', async () => {
    const url = world.site.add(flat(BLUE));
    let asked = false;
    const marker = world.site.add((_request, response) => {
      asked = true;
      response.writeHead(302, { location: url }).end();
    });
    await world.user.openPrivateWindow(marker);
    await until('the private window', () => asked);
    const { tabs } = await world.agent.call('tab_list');
    expect(tabs.filter((tab) => [url, marker].includes(tab.url))).toEqual([]);
    const highest = Math.max(...tabs.map(({ tab }) => tab));
    for (let tab = highest + 1; tab < highest + 60; tab++)
      expect((await world.agent.fails('page_screenshot', { tab })).code).toBe('TAB_NOT_FOUND');
  });

  if (name === 'chrome') {
    test('a tab that the browser froze can be read and captured', async () => {
      const { tab } = await world.open(`${flat(LIME)}<p>Dormant</p><script>document.title='Dormant'</script>`);
      await world.user.freeze('Dormant');
      await until('the tab to freeze', async () => (await hands('tabs.get', tab)).frozen);
      expect((await world.agent.call('page_snapshot')).tree).toContain('Dormant');
      expect((await look()).at(9, 99)).toEqual(LIME);
      expect(await world.user.debuggedTabs()).toEqual([]);
    });
  }

  test('a discarded tab is named as such, with a remedy that works', async () => {
    // Chrome loads a discarded tab again for an attached driver, which is why this test is the last.
    if (name === 'chrome') await world.user.driver.disconnect();
    const { url, tab: opened } = await world.open(flat(LIME));
    await hands('tabs.discard', opened);
    const { tab } = await until('the discard', async () =>
      (await world.agent.call('tab_list')).tabs.find((one) => one.url === url && one.discarded),
    );
    expect((await world.agent.fails('page_screenshot', { tab })).code).toBe('TAB_DISCARDED');
    await world.agent.call('page_navigate', { tab, history: 'reload' });
    if (name === 'chrome') {
      expect(await world.agent.fails('page_screenshot')).toEqual({
        code: 'TAB_DISCARDED',
        message: expect.stringContaining('tab_open'),
      });
      await world.agent.call('tab_open', { url });
    }
    expect((await look()).at(9, 9)).toEqual(LIME);
  });
});
