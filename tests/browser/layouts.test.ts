import { describe, expect, test } from 'vitest';
import { elements } from '../pages/elements.ts';
import { panes } from '../pages/panes.ts';
import { scrollEffects } from '../pages/scroll-effects.ts';
import { BLUE, html, LIME, RED, rowsOf, stack, tones, wrongRow } from '../pages/stripes.ts';
import { captureExactly, checkPage, checkPageShrunk } from '../rig/check-page.ts';
import { BROWSERS } from '../rig/desktop.ts';
import { useBrowser } from '../rig/suite.ts';
import { asItStoodTests } from './as-it-stood.ts';

const pages = Object.entries({ ...panes, ...scrollEffects, ...elements });

describe.each(BROWSERS)('%s', (name) => {
  const world = useBrowser(name, { oneProcess: true });

  test.each(pages)('%s', (_title, page) => checkPage(world, page, { background: true }));

  test.each(pages.filter(([, page]) => page.shrunkToo))('shrunk: %s', (_title, page) => checkPageShrunk(world, page));

  asItStoodTests(world);

  test('a part has the lines that a shrinking header pulls up', async () => {
    const rows = stack([
      [LIME, 1420],
      [RED, 30],
      [LIME, 1400],
    ]);
    const script = "onscroll=()=>bar.style.height=scrollY>1000?'60px':'200px'";
    await world.open(
      html(`<div id="bar" style="position:sticky;top:0;height:200px"></div>${rows}<script>${script}</script>`),
    );
    const { image, region } = await captureExactly(world.agent, { fullPage: true, part: 2 });
    expect(
      wrongRow(image, 9, [
        [LIME, 1620 - region.y],
        [RED, 30],
        [LIME, 1400],
      ]),
    ).toBeUndefined();
    expect(rowsOf(image, 9, RED)).toBe(30);
  });

  test("a part of an app has the sidebar beside the panel's rows", async () => {
    const nav = '<nav style="width:200px;background:blue">Menu</nav>';
    await world.open(
      html(`${nav}<main style="flex:1;overflow:auto">${stack(tones(20))}</main>`, 'body{height:100vh;display:flex}'),
    );
    const { image, region } = await captureExactly(world.agent, { fullPage: true, part: 2 });
    expect([region.y, region.height]).toEqual([1536, 464]);
    expect(wrongRow(image, 600, [...tones(1, 64, 15), ...tones(4, 100, 16)])).toBeUndefined();
    expect(rowsOf(image, 20, BLUE)).toBe(464);
  });

  test('a page that keeps scrolling itself to its end is refused', async () => {
    await world.open(html(`${stack(tones(30))}<script>(onscroll=()=>scrollTo(0,1e6))()</script>`));
    expect((await world.agent.fails('page_screenshot', { fullPage: true })).code).toBe('PAGE_CHANGED');
  });

  test('page_scroll moves the frame that a full page would show', async () => {
    const frame = world.site.add(html(stack(tones(20))));
    const { page } = await world.open(
      html(`<iframe style="display:block;border:0;width:100%;height:100vh" src="${frame}">`),
    );
    expect((await world.agent.call('page_scroll', { to: { x: 0, y: 500 } })).position).toEqual({ x: 0, y: 500 });
    expect(await (await page()).evaluate('frames[0].scrollY')).toBe(500);
  });

  test("page_scroll moves an app's panel, and not the document by the body's margins", async () => {
    const { page } = await world.open(
      `<!doctype html><main style="height:100vh;overflow:auto">${stack(tones(20))}</main>`,
    );
    expect((await world.agent.call('page_scroll', { to: { x: 0, y: 500 } })).position).toEqual({ x: 0, y: 500 });
    expect(await (await page()).evaluate("[scrollY, document.querySelector('main').scrollTop]")).toEqual([0, 500]);
  });
});
