import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test } from 'vitest';
import { flat, html, LIME, PINK, rgb, stack, tone, tones, wrongRow } from '../pages/stripes.ts';
import { captureExactly } from '../rig/check-page.ts';
import { BROWSERS } from '../rig/desktop.ts';
import { decode, near } from '../rig/pixels.ts';
import { useBrowser } from '../rig/suite.ts';
import { savingTests } from './saving-cases.ts';
import { sizeTests } from './size-cases.ts';

describe.each(BROWSERS)('%s', (name) => {
  const world = useBrowser(name, { oneProcess: true });
  const shoot = (args) => world.agent.call('page_screenshot', args);
  afterEach(() => world.desk.configure());

  test.each([
    ['in front', true, { chrome: 'visible', firefox: 'captureTab' }],
    ['behind', false, { chrome: 'debugger', firefox: 'captureTab' }],
  ])('a look at a tab %s is a JPEG of the viewport, and nothing is written', async (_place, inFront, via) => {
    const { tab, page } = await world.open(html(`${stack(tones(30))}<script>scrollTo(0,700)</script>`), { inFront });
    const answer = await shoot();
    const [width, height] = await (await page()).evaluate(() => [innerWidth, innerHeight]);
    expect(answer).toMatchObject({
      tab,
      width,
      height,
      scale: 1,
      format: 'jpeg',
      mimeType: 'image/jpeg',
      via: via[name],
    });
    expect(answer).toMatchObject({
      region: { x: 0, y: 700, width, height },
      redaction: 'none',
      truncated: false,
      warnings: [],
    });
    const image = await decode(answer.image);
    expect([image.format, image.width, image.height]).toEqual(['jpeg', width, height]);
    expect(near(image.at(300, 50), tone(7))).toBe(true);
    expect(answer.savedTo).toBeUndefined();
    expect(existsSync(join(world.desk.home, 'browsentic'))).toBe(false);
  });

  test('foregroundCapture makes Chrome use the debugger for the tab in front', async () => {
    await world.open(flat(PINK), { inFront: true });
    world.desk.configure({ foregroundCapture: 'debugger' });
    expect((await shoot()).via).toBe(name === 'chrome' ? 'debugger' : 'captureTab');
  });

  savingTests(world);
  sizeTests(world);

  test('TABSHOT_DEBUG=1 and the key `debug` log the steps of calls, with nothing of the page', async () => {
    const secretive = html('<title>Quartz</title><button id="zircon">Topaz</button><input id="garnet">');
    const url = `${world.site.add(secretive)}?token=beryl`;
    const env = { ...world.desk.env, TABSHOT_DEBUG: '1' };
    const { stderr } = await world.desk.cli(['capture', url, '-o', '-'], { env });
    expect(stderr).toMatch(/page_screenshot began[\s\S]*extension: .+: \d+ ms[\s\S]*page_screenshot: \d+ ms/);

    world.desk.configure({ debug: true });
    const { tab } = await world.agent.call('tab_open', { url });
    await world.agent.call('page_click', { target: { text: 'Topaz' } });
    await world.agent.call('page_fill', { target: { selector: '#garnet' }, text: 'jasper' });
    await world.agent.fails('page_screenshot', { target: { selector: '#zircon[' } });
    await world.agent.call('tab_close', { tab });
    const log = readFileSync(join(world.desk.home, '.tabshot/host.log'), 'utf8');
    expect(log).toMatch(/page_click began[\s\S]*extension: [\s\S]*page_click: \d+ ms/);
    expect(log + stderr).not.toMatch(/quartz|zircon|topaz|garnet|beryl|jasper|127\.0\.0\.1|page-\d/i);
  });

  test('ifChanged gives no image of a page that is as it was, and a box around what changed', async () => {
    const { page } = await world.open(
      '<p style="height:1500px;margin:0">Text<div id="box" style="position:fixed;left:100px;top:200px;width:60px;height:30px">',
    );
    for (const fullPage of [false, true]) {
      await world.agent.call('page_screenshot', { fullPage });
      const same = await world.agent.call('page_screenshot', { fullPage, ifChanged: true });
      expect([same.changed, same.image]).toEqual([[], undefined]);
    }
    await world.agent.call('page_screenshot', { format: 'png' });
    await (await page()).evaluate("box.style.background = 'red'");
    const { changed, image } = await world.agent.call('page_screenshot', { format: 'png', ifChanged: true });
    expect([changed, image.length > 0]).toEqual([[{ x: 100, y: 200, width: 60, height: 30 }], true]);
  });

  test('ifChanged compares a page with its own last picture, and says when there is none', async () => {
    const { url } = await world.open('<p>One');
    const changes = () => world.agent.call('page_screenshot', { ifChanged: true });
    await changes();
    await world.agent.call('page_navigate', { url: world.site.add('<p>Two') });
    const { changed, width, height, warnings } = await changes();
    expect([changed, warnings]).toEqual([[{ x: 0, y: 0, width, height }], [expect.stringContaining('no earlier')]]);
    await world.agent.call('page_navigate', { url });
    expect(await changes()).toMatchObject({ changed: [], warnings: [] });
  });

  test('a clip on screen shows what the user sees there', async () => {
    await world.open(
      html(
        `<p style="position:fixed;inset:0 0 auto;margin:0;height:30px;background:${rgb(PINK)}"></p>${stack(tones(30))}<script>scrollTo(0,500)</script>`,
      ),
    );
    const clip = { x: 20, y: 510, width: 200, height: 190 };
    const { image, region } = await captureExactly(world.agent, { clip });
    expect([image.width, image.height, region]).toEqual([200, 190, clip]);
    expect(
      wrongRow(image, 100, [
        [PINK, 20],
        [tone(5), 70],
        [tone(6), 100],
      ]),
    ).toBeUndefined();
    expect((await world.agent.fails('page_screenshot', { clip: { ...clip, y: 9000 } })).code).toBe('INVALID_INPUT');
  });

  test('a target that is missing or malformed is named, and of several the first is taken', async () => {
    await world.open(html(`${stack(tones(3))}<p hidden>`));
    expect((await world.agent.fails('page_screenshot', { target: { selector: 'p' } })).code).toBe('TARGET_NOT_FOUND');
    expect((await world.agent.fails('page_screenshot', { target: { selector: 'p[' } })).code).toBe('INVALID_INPUT');
    expect((await shoot({ target: { selector: 'div' } })).warnings).toEqual([expect.stringContaining('3 elements')]);
    const third = await captureExactly(world.agent, { target: { selector: 'div', nth: 2 } });
    expect([third.image.at(5, 5), third.region.y, third.region.height]).toEqual([tone(2), 200, 100]);
  });

  test('transparency works where the browser can, and is otherwise warned of', async () => {
    await world.open(html(stack([[LIME, 100]])), { inFront: true });
    const { image, format, warnings, via } = await shoot({ transparent: true });
    expect(via).toBe(name === 'chrome' ? 'debugger' : 'captureTab');
    const pixels = await decode(image);
    expect([format, pixels.at(9, 9), pixels.alphaAt(9, 9)]).toEqual(['png', LIME, 255]);
    expect([pixels.alphaAt(9, 300), warnings.length]).toEqual(name === 'chrome' ? [0, 0] : [255, 1]);
    const whole = await decode((await shoot({ transparent: true, fullPage: true, format: 'webp' })).image);
    expect(whole.alphaAt(9, 300)).toBe(name === 'chrome' ? 0 : 255);
    expect((await decode((await shoot({ format: 'png' })).image)).alphaAt(9, 300)).toBe(255);
  });

  test.each([
    ['in front', true],
    ['behind', false],
  ])('focus and open menus survive a capture %s', async (_place, inFront) => {
    const script = `field.focus();let heard=[];field.onblur=()=>heard.push('field');onresize=()=>heard.push('resize');
      function openMenu(){heard=[];menu.showPopover();addEventListener('blur',()=>menu.hidePopover())}`;
    const { page } = await world.open(
      html(
        `<input id="field" style="position:fixed"><ul id="menu" popover></ul>${stack(tones(20))}<script>${script}</script>`,
      ),
      { inFront },
    );
    const driven = await page();
    await shoot();
    await driven.evaluate('openMenu()');
    await shoot({ fullPage: true });
    expect(await driven.evaluate("[document.activeElement.id, menu.matches(':popover-open'), heard]")).toEqual([
      'field',
      true,
      [],
    ]);
  });
});
