import { describe, expect, onTestFinished, test } from 'vitest';
import { BROWSERS, desktop } from '../rig/desktop.ts';
import { decode, near } from '../rig/pixels.ts';
import { serve } from '../rig/site.ts';
import { useBrowser } from '../rig/suite.ts';
import { until } from '../rig/until.ts';
import { heldDebuggerTests } from './held-debugger.ts';

const [LIGHT, DARK, NARROW, END] = [
  [240, 240, 200],
  [20, 20, 80],
  [0, 160, 0],
  [200, 0, 0],
];
const PHONE = { width: 390, height: 844 };
const META = '<meta name="viewport" content="width=device-width,initial-scale=1">';
const SCHEME = `<style>body{margin:0;background:rgb(${LIGHT})}
  @media (prefers-color-scheme:dark){body{background:rgb(${DARK})}}</style>`;

/** 2000 px tall. From the top: a band that is green on a narrow screen, a cross-site frame, and at the end a red band. */
const page = (site, head = META) => `<!doctype html>${head}${SCHEME}
  <style>@media (max-width:500px){header{background:rgb(${NARROW})}}</style>
  <header style="height:100px"></header>
  <iframe style="display:block;border:0;height:100px" src="${site.add(SCHEME, site.other)}"></iframe>
  <div style="height:1700px"></div><footer style="height:100px;background:rgb(${END})"></footer>`;

async function shoot(agent, args) {
  const answer = await agent.call('page_screenshot', { format: 'png', maxLongSide: 16384, save: true, ...args });
  return { ...answer, pixels: await decode(answer.savedTo) };
}

function expectColour({ pixels, scale }, y, colour) {
  expect(near(pixels.at(50 * scale, y * scale), colour), `${pixels.at(50 * scale, y * scale)} at ${y}`).toBe(true);
}

async function expectDarkPhone(agent, scale) {
  const shot = await shoot(agent);
  expect([shot.width, shot.height]).toEqual([PHONE.width * scale, PHONE.height * scale]);
  expectColour(shot, 50, NARROW);
  expectColour(shot, 400, DARK);
  return shot;
}

describe.each(BROWSERS.filter((name) => name === 'chrome'))('%s', () => {
  const world = useBrowser('chrome', { size: [1280, 720] });
  const noDebugger = () => until('the debugger to go', async () => (await world.user.debuggedTabs()).length === 0);

  heldDebuggerTests(world);

  test('a new tab behind has the same size whether or not the bar shows', async () => {
    const first = await world.open(page(world.site));
    const { height } = await world.agent.call('page_screenshot');
    await until(
      'the bar',
      async () => (await world.user.hands('tabs.query', { active: true }))[0].height <= height - 50,
    );
    const second = await world.open(`${page(world.site)}<script>const atLoad = innerHeight</script>`);
    expect(await (await second.page()).evaluate('[atLoad, history.length]')).toEqual([height, 1]);
    expect((await world.agent.call('page_screenshot')).height).toBe(height);
    await world.agent.call('page_navigate', { url: first.url });
    expect((await world.agent.call('page_screenshot')).height).toBe(height);

    // The size does not stick to a tab that the user takes over and makes smaller.
    const { windowId } = await world.user.hands('tabs.update', second.tab, { active: true });
    const window = await world.user.hands('windows.get', windowId);
    await world.user.hands('windows.update', windowId, { height: window.height - 200 });
    await until('a smaller tab', async () => (await world.user.hands('tabs.get', second.tab)).height <= height - 200);
    const url = world.site.add(page(world.site), world.site.other);
    await world.user.hands('tabs.update', second.tab, { url });
    const driven = await world.user.page(url);
    await until('a smaller page', async () => (await driven.evaluate('innerHeight')) <= height - 200);
    await world.user.hands('windows.update', windowId, { height: window.height });
    await noDebugger();
  });

  test.for([false, true])('a tab is a dark phone until reset, across pages (in front: %s)', async (inFront) => {
    const { agent, site } = world;
    await world.open(page(site), { inFront });
    await agent.call('page_emulate', { viewport: PHONE, scale: 2, mobile: true });
    const answer = await agent.call('page_emulate', { colorScheme: 'dark' });
    expect(answer).toMatchObject({ viewport: PHONE, scale: 2, mobile: true, colorScheme: 'dark', warnings: [] });
    expectColour(await expectDarkPhone(agent, 2), 150, DARK);

    await agent.call('page_navigate', { url: site.add(page(site)) });
    const whole = await shoot(agent, { fullPage: true });
    expect([whole.width, whole.height, whole.warnings]).toEqual([780, 4000, []]);
    expectColour(whole, 150, DARK);
    expectColour(whole, 1950, END);

    await agent.call('page_emulate', { reset: true });
    const plain = await shoot(agent);
    expect(plain.width).toBe(1280);
    expectColour(plain, 50, LIGHT);
    await noDebugger();
  });

  test.for([
    ['has no viewport tag', '', 980],
    ['overflows', `${META}<style>footer{width:600px}</style>`, 600],
  ])('a page that %s is whole on a phone, and the answer says that it is shrunk', async ([, head, width]) => {
    await world.open(page(world.site, head));
    const { warnings } = await world.agent.call('page_emulate', { viewport: PHONE, mobile: true });
    expect(warnings).toEqual([expect.stringContaining(`${width} px wide`)]);
    expect((await shoot(world.agent)).region.width).toBeCloseTo(width, -1);
    const whole = await shoot(world.agent, { fullPage: true });
    expect([whole.width, whole.truncated]).toEqual([390, false]);
    expectColour(whole, 1950, END);
  });

  test('a page that is slow to draw has the right size in its picture, and after the reset', async () => {
    const { agent } = world;
    const driven = await (await world.open(page(world.site))).page();
    await agent.call('page_emulate', { viewport: PHONE, scale: 2 });
    await shoot(agent);
    await driven.evaluate(`(function draw() {
      for (const began = Date.now(); Date.now() - began < 350; );
      if (!window.isCalm) requestAnimationFrame(draw);
    })()`);
    const slow = await shoot(agent);
    await driven.evaluate('isCalm = true');
    const calm = await shoot(agent);
    await agent.call('page_emulate', { reset: true });
    expect([slow, calm, await shoot(agent)].map(({ width }) => width)).toEqual([780, 780, 1280]);
  });

  test('freeze holds what the compositor animates, in an emulated tab in front', async () => {
    const css = `@keyframes slide{1%,99%{translate:300px}to{translate:100px}}
      div{width:50px;height:50px;background:rgb(${END});animation:slide 5s infinite}
      div+div{animation:slide 900s -400s forwards}`;
    await world.open(`${SCHEME}<style>${css}</style><div></div><div></div>`, { inFront: true });
    await world.agent.call('page_emulate', { colorScheme: 'light' });
    for (let picture = 0; picture < 2; picture++) {
      const { pixels } = await shoot(world.agent, { freeze: true });
      expect([pixels.at(25, 25), pixels.at(125, 75)]).toEqual([END, END]);
    }
    await world.agent.call('page_emulate', { reset: true });
  });

  test("the size holds under the user's zoom", async () => {
    const { tab } = await world.open(page(world.site));
    await world.user.hands('tabs.setZoom', tab, 1.25);
    const answer = await world.agent.call('page_emulate', { viewport: { width: 1920, height: 1080 }, scale: 1 });
    const { width, height } = await shoot(world.agent);
    await world.user.hands('tabs.setZoom', tab, 0);
    expect([answer.viewport, width, height]).toEqual([{ width: 1920, height: 1080 }, 1920, 1080]);
  });

  test('it comes back after a killed host, and ends with the session', async () => {
    const { agent, user } = world;
    const opened = await world.open(page(world.site));
    await agent.call('page_emulate', { viewport: PHONE, colorScheme: 'dark' });
    process.kill(user.hostPid(), 'SIGKILL');
    await noDebugger();
    await expectDarkPhone(agent, 1);
    await agent.call('session_end');
    await noDebugger();
    const driven = await opened.page();
    await until('the old size', () => driven.evaluate(() => innerWidth === 1280));
  });
});

describe.each(BROWSERS.filter((name) => name === 'firefox'))('%s', () => {
  const world = useBrowser('firefox');

  test("the user's own Firefox names what does work", async () => {
    await world.open(page(world.site));
    expect(await world.agent.fails('page_emulate', { colorScheme: 'dark' })).toEqual({
      code: 'UNSUPPORTED_IN_BROWSER',
      message: expect.stringContaining('private Firefox'),
    });
  });
});

describe.each(BROWSERS)('private %s', (browser) => {
  test('it starts with a scale and a colour scheme, and one tab can differ from them', async () => {
    const [desk, site] = [await desktop(), await serve()];
    onTestFinished(() => desk.close().then(site.close));
    const agent = await desk.agent();
    const viewport = { width: 800, height: 600 };
    await agent.call('session_start', { private: true, browser, viewport, scale: 2, colorScheme: 'dark' });
    // The first tab is emulated before it has a page.
    const { tab: first } = await agent.call('page_emulate', { viewport: PHONE, scale: 3 });
    await agent.call('page_navigate', { url: site.add(page(site)) });
    await expectDarkPhone(agent, 3);

    await agent.call('tab_open', { url: site.add(page(site)) });
    const expectAsStarted = async () => {
      const shot = await shoot(agent);
      expect([shot.width, shot.height]).toEqual([1600, 1200]);
      expectColour(shot, 50, DARK);
    };
    await expectAsStarted();
    const answer = await agent.call('page_emulate', { viewport: PHONE, scale: 1, colorScheme: 'light' });
    expect(answer).toMatchObject({ viewport: PHONE, scale: 1, colorScheme: 'light', warnings: [] });
    const whole = await shoot(agent, { fullPage: true });
    expect(whole.height).toBe(2000);
    expectColour(whole, 50, NARROW);
    expectColour(whole, 400, LIGHT);
    await agent.call('page_emulate', { reset: true });
    await expectAsStarted();

    const mobile = await agent.call('page_emulate', { tab: first, mobile: true }).catch(({ code }) => ({ code }));
    expect(mobile).toMatchObject(browser === 'chrome' ? { mobile: true } : { code: 'UNSUPPORTED_IN_BROWSER' });

    // The tab in front never ends loading, which is where a new WebDriver session of Firefox would wait.
    const font = `<style>@font-face{font-family:late;src:url(${site.add(() => {})})}body{font-family:late}</style>Text`;
    await agent.call('tab_open', { url: site.add(font), background: false });
    expect(await agent.call('page_emulate', { viewport: PHONE })).toMatchObject({ viewport: PHONE });
  });
});
