import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { afterEach, describe, expect, test } from 'vitest';
import { flat, html, LIME, PINK, RED, rgb, stack, tone, tones, wrongRow } from '../pages/stripes.ts';
import { captureExactly } from '../rig/check-page.ts';
import { BROWSERS } from '../rig/desktop.ts';
import { decode, near } from '../rig/pixels.ts';
import { slowly } from '../rig/site.ts';
import { useBrowser } from '../rig/suite.ts';

const modeOf = (path) => statSync(path).mode & 0o777;
const NOISE = html(
  '<canvas id="c" width="1260" height="1900"></canvas><script>const d=new ImageData(1260,1900);let s=1;d.data.forEach((_,i)=>d.data[i]=i%4==3?255:(s=s*48271%2147483647)&255);c.getContext("2d").putImageData(d,0,0)</script>',
);

describe.each(BROWSERS)('%s', (name) => {
  const world = useBrowser(name);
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

  test('a saved capture is private, named safely and never replaces another', async () => {
    await world.open(flat(PINK));
    const first = await shoot({ save: true, filename: '../../etc/my shot.png' });
    const second = await shoot({ save: true, filename: '../../etc/my shot.png' });
    const unnamed = await shoot({ save: true, format: 'webp' });
    const dir = join(world.desk.home, 'browsentic/screenshot');
    expect([first.savedTo, second.savedTo]).toEqual([join(dir, 'etc-my shot.png'), join(dir, 'etc-my shot-1.png')]);
    expect(basename(unnamed.savedTo)).toMatch(/^screenshot-.+\.webp$/);
    expect([modeOf(first.savedTo), modeOf(dir), modeOf(dirname(dir))]).toEqual([0o600, 0o700, 0o700]);
    expect([(await decode(first.savedTo)).format, (await decode(unnamed.savedTo)).format]).toEqual(['png', 'webp']);
    expect((await decode(first.savedTo)).at(9, 9)).toEqual(PINK);
    expect(readdirSync(dir)).toHaveLength(3);
  });

  test('screenshotDir moves saved captures, and one that cannot be written is SAVE_FAILED', async () => {
    await world.open(flat(PINK));
    world.desk.configure('\ufeff{\r\n  "screenshotDir": "~/my pictures"\r\n}\r\n');
    expect(dirname((await shoot({ save: true })).savedTo)).toBe(join(world.desk.home, 'my pictures'));
    writeFileSync(join(world.desk.home, 'a-file'), '');
    world.desk.configure({ screenshotDir: 'a-file/shots' });
    const error = await world.agent.fails('page_screenshot', { save: true });
    expect(error).toEqual({
      code: 'SAVE_FAILED',
      message: expect.stringContaining(join(world.desk.home, 'a-file/shots')),
    });
    world.desk.configure({ screenShotDir: 'x' });
    expect(await world.agent.fails('page_screenshot')).toEqual({
      code: 'INVALID_CONFIG',
      message: expect.stringMatching(/config\.json.*"screenShotDir"/),
    });
  });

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

  test('working in a git checkout leaves it clean', async () => {
    const cwd = join(world.desk.home, 'checkout');
    mkdirSync(cwd);
    const { tab } = await world.open(flat(PINK));
    await (await world.desk.agent({ cwd })).call('page_screenshot', { tab, save: true, filename: './here.jpg' });
    expect(readdirSync(cwd)).toEqual([]);
  });

  test('a full page fits 1600 px, maxLongSide scales down but never up, and quality counts', async () => {
    await world.open(html(stack(tones(40))));
    const page = await shoot({ fullPage: true });
    expect(page).toMatchObject({ height: 1600, scale: 0.4, region: { y: 0, height: 4000 }, parts: 3 });
    expect(
      wrongRow(await decode((await shoot({ fullPage: true, format: 'png' })).image), 600, tones(40), 0.4, 2),
    ).toBeUndefined();
    const small = await shoot({ fullPage: true, format: 'png', maxLongSide: 400 });
    expect(wrongRow(await decode(small.image), 600, tones(40), 0.1, 2)).toBeUndefined();
    expect((await decode((await shoot({ maxLongSide: 500 })).image)).width).toBe(500);
    expect((await shoot({ maxLongSide: 9000 })).scale).toBe(1);
    expect((await shoot({ quality: 5 })).image.length).toBeLessThan((await shoot({ quality: 100 })).image.length);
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

  test('a picture that is saved too small to read says so, unless that size was asked for', async () => {
    await world.open('<p style="height:4000px">Text');
    const warningsOf = async (args) =>
      (await world.agent.call('page_screenshot', { fullPage: true, ...args })).warnings;
    expect(await warningsOf({ save: true })).toEqual([expect.stringContaining('maxLongSide')]);
    expect(await warningsOf({ save: true, maxLongSide: 800 })).toEqual([]);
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

  test('an inline image stays within what a model takes, while the saved one is whole', async () => {
    await world.open(NOISE);
    const answer = await shoot({ fullPage: true, format: 'png', maxLongSide: 5000, save: true });
    const sent = await decode(answer.image);
    expect(answer.image.length).toBeLessThanOrEqual(700_000);
    expect(answer.inline).toMatchObject({ format: sent.format, width: sent.width, height: sent.height });
    expect(answer.mimeType).toBe(`image/${sent.format}`);
    expect((await decode(answer.savedTo)).height).toBe(answer.height);
    expect(answer.height).toBeGreaterThanOrEqual(1900);
  });

  test('past 48 tiles or the longest side the bottom is cut, and parts still reach it', async () => {
    const { page } = await world.open(html(stack(tones(125, 400))));
    const height = await (await page()).evaluate(() => innerHeight);
    const tiled = await shoot({ fullPage: true });
    expect(tiled).toMatchObject({ truncated: true, region: { height: 48 * height } });
    const last = await captureExactly(world.agent, { fullPage: true, part: tiled.parts });
    expect([last.truncated, last.region.y + last.region.height, last.image.at(9, last.height - 1)]).toEqual([
      false,
      50_000,
      tone(124),
    ]);
    expect((await world.agent.fails('page_screenshot', { fullPage: true, part: tiled.parts + 1 })).code).toBe(
      'INVALID_INPUT',
    );
    const narrow = { x: 0, y: 0, width: 50, height: 17_000 };
    const tall = await shoot({ clip: narrow, maxLongSide: 99_999, format: 'webp', save: true });
    expect([tall.truncated, (await decode(tall.savedTo)).height, tall.inline.height]).toEqual([true, 16_383, 2000]);
  });

  test('a feed with no end is cut, and says so', async () => {
    await world.open(
      html(
        `${stack(tones(2, 900))}<script>const tone=${tone};let n=2;onscroll=()=>{if(document.body.offsetHeight-scrollY-innerHeight<200)document.body.insertAdjacentHTML('beforeend','<div style="height:900px;background:rgb('+tone(n++)+')"></div>')}</script>`,
      ),
    );
    const { image, truncated } = await captureExactly(world.agent, { fullPage: true });
    expect([truncated, image.height > 2700]).toEqual([true, true]);
    expect(wrongRow(image, 9, tones(40, 900))).toBeUndefined();
  });

  test('a twelve-screen article can be read by parts', async () => {
    const filler = '<p>Plain words that fill the page between one marker and the next.</p>'.repeat(3);
    const screens = Array.from(
      { length: 12 },
      (_, i) =>
        `<section style="height:100vh;overflow:hidden"><p style="margin-top:${i * 55}px">Marker ${4310 + i} harbour</p>${filler}</section>`,
    );
    await world.open(html(screens.join(''), 'body{font:14px sans-serif;margin:0 40px}'));
    const read = ({ image }) =>
      execFileSync('tesseract', ['-', '-', '--psm', '6'], {
        input: image,
        stdio: ['pipe', 'pipe', 'ignore'],
        env: { ...process.env, OMP_THREAD_LIMIT: '1' },
      }).toString();
    const { parts, image } = await shoot({ fullPage: true });
    expect((await decode(image)).height).toBe(1600);
    let text = '';
    for (let part = 1; part <= parts; part++) text += read(await shoot({ fullPage: true, part }));
    expect(new Set(text.match(/Marker \d+/g))).toEqual(new Set(screens.map((_, i) => `Marker ${4310 + i}`)));
  });

  test('a slow web font is waited for, and one that never comes is warned of', async () => {
    const font = readFileSync(execFileSync('fc-match', ['-f', '%{file}', 'Liberation Mono']).toString());
    const faces = { slow: world.site.add(slowly(500, 'font/ttf', font)), never: world.site.add(() => {}) };
    const css = Object.entries(faces).map(
      ([family, url]) => `@font-face{font-family:${family};src:url(${url});font-display:block}`,
    );
    const page = await (await world.open(html('<p id="text" style="font-size:200px;color:red">', css.join('')))).page();
    const write = (fontFamily) =>
      page.evaluate(`text.textContent='HHH';text.style.fontFamily='${fontFamily}';text.offsetWidth`);
    await write('slow');
    const slow = await shoot({ format: 'png' });
    expect([slow.warnings, (await decode(slow.image)).count(RED) > 5000]).toEqual([[], true]);
    await write('never');
    expect((await shoot()).warnings).toEqual([expect.stringContaining('font')]);
  });

  test('a look at a tab behind has what loads and fades in on sight, also after a scroll', async () => {
    const colour = world.site.add(slowly(200, 'text/plain', rgb(LIME)));
    const load = `fetch('${colour}').then(r=>r.text()).then(c=>target.style.cssText='opacity:1;background:'+c)`;
    const script = `const observer=new IntersectionObserver(all=>all.forEach(({isIntersecting,target})=>isIntersecting&&${load}));document.querySelectorAll('div').forEach(e=>observer.observe(e))`;
    const css = 'div{height:1000px;opacity:0;transition:opacity 1s}';
    await world.open(html(`${'<div></div>'.repeat(4)}<script>${script}</script>`, css));
    const look = async () => (await decode((await shoot({ format: 'png' })).image)).at(500, 300);
    expect(await look()).toEqual(LIME);
    await world.agent.call('page_scroll', { to: { x: 0, y: 3000 } });
    expect(await look()).toEqual(LIME);
  });

  test('a hidden canvas that is redrawn each frame is fresh', async () => {
    const script =
      "let colour='red';(function draw(){const c=view.getContext('2d');c.fillStyle=colour;c.fillRect(0,0,300,150);requestAnimationFrame(draw)})()";
    const { page } = await world.open(html(`<canvas id="view"></canvas><script>${script}</script>`));
    await (await page()).evaluate(`colour='${rgb(LIME)}'`);
    const { image, warnings } = await shoot({ format: 'png' });
    expect([(await decode(image)).at(50, 50), warnings]).toEqual([LIME, []]);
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
