import { afterEach, beforeAll, describe, expect, test } from 'vitest';
import { BROWSERS } from '../rig/desktop.ts';
import { decode } from '../rig/pixels.ts';
import { useBrowser } from '../rig/suite.ts';
import { until } from '../rig/until.ts';

const GREEN = [0, 255, 0];
const RED = [255, 0, 0];
const BUTTON = `<!doctype html><body style="margin:0"><button id="b" onclick="this.style.background = '#0f0'"
  style="display:block;width:200px;height:100px;border:0;background:#f00" aria-label="Go"></button>`;
const COUNTER = BUTTON.replace("'#0f0'", "'rgb(0,0,' + (this.value = +this.value + 50) + ')'");
const afterClicks = (count) => (count ? [0, 0, 50 * count] : RED);
const kinds = (events) => events.map(({ eventDetails }) => eventDetails.actionType);
const withoutPageReads = (events) => events.filter(({ eventType }) => eventType !== 'page_read');
async function colourAt({ dataUrl, frameMissing, eventDetails: { coordinates } }) {
  if (!dataUrl) return frameMissing;
  return (await decode(Buffer.from(dataUrl.split(',')[1], 'base64'))).at(coordinates.x, coordinates.y);
}

describe.each(BROWSERS)('watching in %s', (name) => {
  const world = useBrowser(name, { size: [700, 600], oneProcess: true, startsInFront: true });
  const json = async (...args) => JSON.parse((await world.desk.cli([...args, '--json'])).stdout);
  const trail = async (id) => JSON.parse((await world.desk.cli(['audit', 'export', `${id}`, '-o', '-'])).stdout);
  /** The trail once it has so many records of a kind. */
  const trailWith = (session, kind, count = 1) =>
    until(`${count} of ${kind}`, async () => {
      const events = await trail(session);
      return kinds(events).filter((one) => one === kind).length >= count && events;
    });
  const stop = async (session) => {
    await json('record', 'stop');
    return trail(session);
  };
  async function record(html) {
    const { tab, url, page } = await world.open(html, { inFront: true });
    const { session } = await json('record', 'start', '--tab', `${tab}`);
    return { tab, url, session, page: await page() };
  }
  let popup;
  beforeAll(async () => {
    popup = await world.user.openExtensionPage('popup.html');
  });
  const inPopup = (code, ...args) => popup.evaluate(code, ...args);
  const badge = (...texts) =>
    until(`the badge "${texts}"`, async () => texts.includes(await inPopup('chrome.action.getBadgeText({})')));
  /** Waits until every document of the tab has the watcher. */
  const watchedIn = (tab, documents = 1) =>
    until('the watcher', async () => (await watchers(tab)).filter(Boolean).length === documents);
  const watchers = (tabId) =>
    inPopup(async (id) => {
      const func = () => globalThis.tabshotWatcher !== undefined;
      const results = await chrome.scripting.executeScript({ target: { tabId: id, allFrames: true }, func });
      return results.map(({ result }) => result);
    }, tabId);
  afterEach(() => world.desk.configure());

  // The first two tests come before any use of Chrome's debugger. Its bar resizes the page as it comes and as it goes,
  // seconds later, which rightly outdates the frame that is kept for the next click.
  test('a click on a page at rest has its frames, a quicker one true frames or none, and the session is live until the stop', async () => {
    const { page, session } = await record(COUNTER);
    const isLive = async () => (await json('audit', 'show', `${session}`)).session.live;
    for (const x of [20, 60, 100]) await page.mouse.click(x, 20);
    await until('the last after frame', async () => withoutPageReads(await trail(session))[5]?.dataUrl);
    await page.mouse.click(140, 20);
    expect(await isLive()).toBe(true);
    const events = withoutPageReads(await stop(session));
    const colours = await Promise.all(events.map(colourAt));
    expect(colours).toHaveLength(8);
    expect([colours[0], ...colours.slice(5)]).toEqual([0, 3, 3, 4].map(afterClicks));

    // Between quick clicks a frame may be late or missing, for the reasons that docs/watching.md gives.
    for (const clicks of [1, 2]) {
      const [after, before] = colours.slice(2 * clicks - 1);
      const mayShow = events[2 * clicks - 1].eventDetails.lateFrame ? [clicks, 2, 3] : [clicks];
      expect([...mayShow.map(afterClicks), 'BUSY', 'TIMEOUT']).toContainEqual(after);
      expect([afterClicks(clicks), 'overtaken']).toContainEqual(before);
    }
    await until('the end of the session', async () => !(await isLive()));
  });

  test('clicks, typing and keys of another client are recorded once, without secrets, and only until the stop', async () => {
    await badge('', 'AI');
    const other = await world.open(BUTTON, { inFront: true });
    const { tab, page, session } =
      await record(`${BUTTON}<label id="l"><input type="checkbox">Tick</label><input id="q">
      <p><input id="x" type="password"></p><input id="own">`);
    await badge('REC');
    await page.click('#b');
    await trailWith(session, 'click_result');
    await page.click('#b', { count: 2 });
    await page.click('#l');
    await page.type('#q', 'tea');
    await page.keyboard.press('Enter');
    await page.evaluate("x.type = 'text'");
    await page.type('#x', 'hunter2');
    await page.evaluate('oncontextmenu = (event) => event.preventDefault()');
    await page.click('#b', { button: 'right' });
    await world.agent.call('page_click', { tab, target: { selector: '#b' } });
    await world.agent.call('page_fill', { tab, target: { selector: '#own' }, text: 'ours' });
    await world.agent.call('page_navigate', { tab, history: 'reload' });
    const events = await stop(session);
    expect(kinds(events).join(' ')).toBe(
      'page_read click click_result dblclick dblclick_result click click_result input_result key_result input_result rightclick rightclick_result',
    );
    const [, before, after] = events;
    expect(before.eventDetails).toMatchObject({
      earliestFrame: true,
      element: { id: 'b' },
      coordinates: { x: 100, y: 50 },
    });
    expect(after.eventDetails.actionId).toBe(before.id);
    expect(await colourAt(before)).toEqual(RED);
    expect(await colourAt(after)).toEqual(GREEN);
    expect(events.slice(7, 10).map(({ eventDetails }) => eventDetails.inputValue)).toEqual(['tea', 'Enter', null]);
    expect(events[7].eventDetails.inputValues).toEqual(['t', 'te', 'tea']);
    expect(withoutPageReads(events).every(({ dataUrl, frameMissing }) => dataUrl || frameMissing)).toBe(true);
    expect(JSON.stringify(events.map(({ eventDetails }) => eventDetails))).not.toContain('hunt');
    expect(await watchers(other.tab)).toEqual([false]);

    await badge('', 'AI');
    await inPopup('chrome.runtime.onMessage.addListener((sent) => void (window.heard ??= sent))');
    await page.click('#b');
    const func = (tabId) =>
      chrome.scripting.executeScript({ target: { tabId }, func: () => void chrome.runtime.sendMessage('last') });
    await inPopup(func, tab);
    expect(await until('a message', () => inPopup('window.heard'))).toBe('last');
  });

  test('it follows a link, a late frame of another site and a new tab, past the death of host and background', async () => {
    const { site, user } = world;
    const [inner, opened] = [site.add(BUTTON, site.other), site.add(BUTTON)];
    const next = site.add(
      `<title>Next</title><body style="margin:0"><a id="n" href="${opened}" target="_blank">New</a>`,
    );
    const { tab, url, page, session } = await record(`<a id="a" href="${next}">On</a>`);
    await Promise.all([page.waitForNavigation(), page.click('#a')]);
    await trailWith(session, 'page_read', 2);
    const host = user.hostPid();
    await user.stopBackground();
    await until('a new host', () => user.hostPid() && user.hostPid() !== host);
    await page.evaluate((src) => {
      const style = 'position:absolute;left:200px;top:100px;border:0';
      document.body.insertAdjacentHTML('beforeend', `<iframe src="${src}" style="${style}"></iframe>`);
      return new Promise((resolve) => document.querySelector('iframe').addEventListener('load', () => resolve()));
    }, inner);
    await watchedIn(tab, 2);
    process.kill(user.hostPid(), 'SIGKILL');
    // Firefox's automation does not get the mouse into a frame of another site.
    await (await until('the frame', () => page.frames().find((frame) => frame.url() === inner))).evaluate('b.click()');
    await trailWith(session, 'click_result', 2);
    await page.click('#n');
    const { tabId } = (await trailWith(session, 'page_read', 3)).at(-1);
    await watchedIn(tabId);
    await (await user.page(opened)).click('#b');
    await trailWith(session, 'click_result', 4);
    expect((await json('record', 'stop', '--tab', `${tab}`)).stopped.map((one) => one.tab)).toEqual([tab, tabId]);
    await user.hands('tabs.remove', tabId);

    const events = await trail(session);
    const clicks = events.filter(({ eventDetails }) => eventDetails.actionType === 'click');
    expect(clicks.map((click) => click.url)).toEqual([url, next, next, opened]);
    expect(events[3]).toMatchObject({ eventType: 'page_read', url: next, title: 'Next' });
    expect(clicks[1].eventDetails).toMatchObject({ element: { id: 'b' }, coordinates: { x: 300, y: 150 } });
    expect(await colourAt(events[5])).toEqual(GREEN);
  });

  test('a marker in a group title starts and stops it, and so does the popup', async () => {
    const { hands } = world.user;
    const { tab } = await world.open(`<title>&lt;b>Shop</title>${BUTTON}`, { inFront: true });
    const group = await hands('tabs.group', { tabIds: [tab] });
    await hands('tabGroups.update', group, { title: '⌛ Claude' });
    expect(await watchers(tab)).toEqual([false]);
    world.desk.configure({ audit: { watchTabGroups: ['⌛'] } });
    await badge('REC');
    await hands('tabGroups.update', group, { title: '✅ Claude' });
    await badge('', 'AI');
    await hands('tabGroups.update', group, { title: '⌛ Claude' });
    await badge('REC');
    await hands('tabs.ungroup', [tab]);
    await badge('', 'AI');

    const press = (label) =>
      until(label, () =>
        inPopup(
          (text) =>
            !void [...document.querySelectorAll('button')].find((one) => one.textContent.includes(text)).click(),
          label,
        ),
      );
    await press('Record this tab');
    await badge('REC');
    await until('the title', async () => (await inPopup('document.body.textContent')).includes('<b>ShopRecording'));
    await press('Stop');
    await badge('', 'AI');

    const blank = await hands('tabs.create', { url: 'about:blank' });
    await press('Record this tab');
    await until('the refusal', async () => (await inPopup('document.body.textContent')).includes('Only a web page'));
    await hands('tabs.remove', blank.id);
    await badge('', 'AI');
  });

  test('a page that floods is cut off, and real input in a tab behind is still recorded', async () => {
    const { page, session } = await record(`${BUTTON}<input id="q">`);
    await world.open('<p>In front', { inFront: true });
    await page.evaluate('for (let i = 0; i < 3000; i++) b.click()');
    await page.type('#q', 'real');
    expect(await page.evaluate('q.value')).toBe('real');
    const [{ leftOut }] = (await json('record', 'stop')).stopped;
    const events = await trailWith(session, 'input_result');
    const clicks = events.filter(({ eventDetails }) => eventDetails.actionType === 'click');
    expect(leftOut).toBeGreaterThan(100);
    expect(clicks.length).toBeGreaterThanOrEqual(30);
    expect(clicks.length).toBeLessThan(60);
    expect(clicks.every(({ eventDetails }) => eventDetails.tool === 'script')).toBe(true);
    expect(clicks.filter(({ frameMissing }) => frameMissing === 'overtaken').length).toBeGreaterThan(15);
    expect(events.at(-1).eventDetails).toMatchObject({ inputValue: 'real' });
    expect(events.at(-1).eventDetails.tool).toBeUndefined();
  });

  test('a blocked site leaves no text and no frame, and the command honours the switches', async () => {
    const blocked = world.site.add(`<title>Bank</title>${BUTTON}<body style="background:#00f">`, world.site.other);
    world.desk.configure({ blockedHosts: ['localhost'] });
    const { tab, page, session } = await record(`${BUTTON}<iframe src="${blocked}"></iframe>`);
    await page.click('#b');
    await trailWith(session, 'click_result');
    await page.goto(blocked);
    await page.click('#b');
    expect(await watchers(tab)).toEqual([false]);
    const events = await stop(session);
    expect(kinds(events)).toEqual(['page_read', 'click', 'click_result']);
    expect(await colourAt(events[2])).toEqual(GREEN);
    for (const { dataUrl } of events.filter((event) => event.dataUrl))
      expect((await decode(Buffer.from(dataUrl.split(',')[1], 'base64'))).count([0, 0, 255])).toBe(0);
    expect(JSON.stringify(events)).not.toMatch(/localhost|Bank/);
    expect((await json('record', 'start', '--tab', `${tab}`)).error.code).toBe('BLOCKED_BY_USER');

    await json('pause');
    await badge('off');
    await until('the refusal', async () => /paused/.test((await json('record', 'stop')).error.message));
    await json('resume');
    await until('access to resume', () => world.agent.call('tab_list'));
  });

  test("a session's last typing has its frame when session_end answers", async () => {
    const { session } = await world.agent.call('session_start');
    const { tab } = await world.open('<input>', { inFront: true });
    await world.agent.call('page_fill', { target: { selector: 'input' }, text: 'last' });
    await world.agent.call('session_end');
    await world.user.hands('tabs.remove', tab);
    expect((await trail(session)).at(-1).dataUrl).toMatch(/^data:image\/png/);
  });
});
