// A tab's last picture serves again, but never once the page has changed.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { html, LIME, RED, rgb, stack } from '../pages/stripes.ts';
import { BROWSERS } from '../rig/desktop.ts';
import { pauseProcess } from '../rig/pause-process.ts';
import { decode, near } from '../rig/pixels.ts';
import { useBrowser } from '../rig/suite.ts';
import { until } from '../rig/until.ts';

const SIZE = 'display:block;width:200px;height:200px;border:0';
const STYLE = `#box{${SIZE};background:${rgb(RED)}}`;
const GREEN = `'${rgb(LIME)}'`;
const BOX = '<div id=box></div>';
const CANVAS = `<canvas id=box></canvas>`;
const DRAW = `Object.assign(box.getContext('2d'),{fillStyle:${GREEN}}).fillRect(0,0,300,150)`;
const FRAMES = 'for(let n=0;n<10;n++)await new Promise(requestAnimationFrame)';

/** Each turns the page's corner from red to green. Where `isReused`, an unchanged page gives its last picture again. */
const CHANGES = {
  markup: { body: BOX, change: `box.style.background=${GREEN}`, isReused: true },
  'a shadow root': {
    body: `${BOX}<script>box.attachShadow({mode:'open'}).innerHTML='<div style="${SIZE}"></div>'</script>`,
    change: `box.shadowRoot.firstChild.style.background=${GREEN}`,
    isReused: true,
  },
  'a field that a script sets': {
    body: `<style>:has(:checked) #box{background:${rgb(LIME)}}</style>${BOX}<input id=tick type=checkbox>`,
    change: 'tick.checked=true',
    isReused: true,
  },
  'a rule that a script adds': {
    body: BOX,
    change: `document.styleSheets[0].insertRule('div#box{background:${rgb(LIME)}}')`,
    isReused: true,
  },
  "the user's pointer": {
    body: `<style>#box:hover{background:${rgb(LIME)}}</style>${BOX}`,
    change: (page) =>
      page.mouse.move(50, 50).then(() => page.waitForFunction('box.matches(":hover")', { polling: 20 })),
    isReused: true,
  },
  'a frame of another site': { inFrame: true, body: BOX, change: `box.style.background=${GREEN}`, isReused: true },
  'a canvas': { body: CANVAS, change: DRAW },
  'a canvas in a frame of another site': { inFrame: true, body: CANVAS, change: DRAW },
  'a video': {
    body: `<video id=film autoplay muted style="${SIZE};object-fit:fill;background:${rgb(RED)}"></video>
      <script>const box=document.createElement('canvas');film.srcObject=box.captureStream();
      Object.assign(box.getContext('2d'),{fillStyle:'red'}).fillRect(0,0,300,150)</script>`,
    change: `new Promise((shown)=>{film.requestVideoFrameCallback(shown);${DRAW}})`,
  },
};

describe.each(BROWSERS)('%s', (name) => {
  const world = useBrowser(name, { size: [700, 700] });
  const call = (tool, args) => world.agent.call(tool, args);
  const log = () => readFileSync(join(world.desk.home, '.tabshot/host.log'), 'utf8');
  const corner = async ({ image }, y = 100) => (await decode(image)).at(100, y);
  const isGreen = expect.toSatisfy((colour) => near(colour, LIME), 'green');
  beforeAll(() => world.desk.configure({ debug: true }));

  async function shotsFor(tool, args) {
    const from = log().length;
    await call(tool, args);
    const lines = await until('the log', () =>
      log()
        .slice(from)
        .match(new RegExp(`${tool} began.*${tool}: \\d+ ms`, 's')),
    );
    return lines[0].match(/screenshot via/g)?.length ?? 0;
  }

  const untilReused = () => until('a picture to be reused', async () => (await shotsFor('page_screenshot')) === 0);

  /** Opens a page that the session works in. */
  async function workIn(body, options) {
    const opened = await world.open(html(`${body}<p><button>Go</button>`, STYLE), options);
    await call('page_click', { target: { text: 'Go' }, look: true });
    return opened;
  }

  // It comes first, as the bar must not have shown yet.
  if (name === 'chrome') {
    test("a change that no document tells of shows in the strip that Chrome's bar cuts off the user's tab", async () => {
      const foot = '<div id=box style="position:fixed;bottom:0;height:20px"></div>';
      const { tab, page: pageOf } = await workIn(foot, { inFront: true });
      const page = await pageOf();
      await until('the bar', async () => {
        const [answer, place] = [await call('page_screenshot'), await world.user.hands('tabs.get', tab)];
        return answer.height - place.height > 50;
      });
      const rule = `[...document.styleSheets[0].cssRules].at(-1)`;
      for (const colour of [LIME, RED, LIME, RED, LIME, RED]) {
        await call('page_screenshot');
        await page.evaluate(`(async()=>{${rule}.style.background='${rgb(colour)}';${FRAMES}})()`);
        const answer = await call('page_screenshot');
        expect(near(await corner(answer, answer.height - 10), colour)).toBe(true);
      }
    });
  }

  test.each([
    ['behind', false],
    ['in front', true],
  ])('a click with look takes one screenshot in a tab %s', async (_where, inFront) => {
    await workIn(`${BOX}<script>onclick=()=>box.append('.')</script>`, { inFront });
    expect(await shotsFor('page_click', { target: { text: 'Go' }, look: true })).toBe(1);
  });

  test('a page that has changed by itself gets a new before frame', async () => {
    const { page } = await workIn(BOX);
    await (await page()).evaluate(CHANGES.markup.change);
    expect(await shotsFor('page_click', { target: { text: 'Go' }, look: true })).toBe(2);
  });

  test('each picture of a page with a password has it covered, and says so', async () => {
    await workIn(`<input type=password value=hunter2 style="${SIZE};background:${rgb(RED)}">`);
    for (let round = 0; round < 3; round++) {
      const answer = await call('page_screenshot');
      expect([answer.masked, near(await corner(answer), RED)]).toEqual([1, false]);
    }
  });

  test('a picture with something hidden is not the last one, and does not become it', async () => {
    await workIn(BOX);
    const isRed = async (args) => near(await corner(await call('page_screenshot', args)), RED);
    expect([await isRed({ hide: ['#box'] }), await isRed({})]).toEqual([false, true]);
  });

  if (name !== 'chrome') return;

  test('a tab in front is not pictured before its screen has caught up with a scroll', async () => {
    const body = stack([
      [RED, 1000],
      [LIME, 2000],
    ]);
    const page = await (await world.open(html(body), { inFront: true })).page();
    expect((await call('page_screenshot')).via).toBe('visible');
    await pauseProcess(world.user, 'GPU', 1200);
    await page.evaluate('scrollTo(0, 1000)');
    expect(near(await corner(await call('page_screenshot')), LIME)).toBe(true);
  });

  describe.each(['GPU', 'renderer'])('while a %s process is paused', (type) => {
    test.each(Object.entries(CHANGES))('a picture shows a change of %s', async (_what, given) => {
      const { body, change, inFrame, isReused } = given;
      const inner = inFrame && world.site.add(html(body, STYLE), world.site.other);
      const page = await (await workIn(inner ? `<iframe style="${SIZE}" src="${inner}"></iframe>` : body)).page();
      const changed = inner ? await page.waitForFrame(inner) : page;
      if (isReused) await untilReused();
      expect(near(await corner(await call('page_screenshot')), RED)).toBe(true);
      await pauseProcess(world.user, type, 100 + 200 * Math.random());
      await (typeof change === 'string' ? changed.evaluate(change) : change(page));
      expect(await corner(await call('page_screenshot'))).toEqual(isGreen);
    });
  });

  test.each([
    ['draws', `${BOX}<style>@keyframes slide{to{margin-left:99px}}#box{animation:slide 9s infinite}</style>`],
    ['only asks for frames', '<script>(function loop(){requestAnimationFrame(loop)})()</script>'],
  ])('an idle tab behind that %s stops rendering, and wakes for the next action', async (_how, body) => {
    const { tab, page } = await workIn(`${body}<script>onclick=({isTrusted})=>document.title+=isTrusted</script>`);
    const driven = await page();
    await until('the tab to sleep', () => driven.evaluate('document.hidden'), 20);
    expect(await world.user.debuggedTabs()).toEqual([tab]);
    await call('page_click', { target: { text: 'Go' } });
    expect(await driven.title()).toMatch(/truetrue$/);
  });
});
