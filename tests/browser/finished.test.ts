import sharp from 'sharp';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CANVAS, GROW, late, SPINNER } from '../pages/late.ts';
import { html, LIME, PINK, rgb, stack, tones } from '../pages/stripes.ts';
import { captureExactly } from '../rig/check-page.ts';
import { BROWSERS } from '../rig/desktop.ts';
import { decode, near } from '../rig/pixels.ts';
import { slowly } from '../rig/site.ts';
import { useBrowser } from '../rig/suite.ts';
import { until } from '../rig/until.ts';
import { loadingTests } from './loading-cases.ts';
import { restlessTests } from './restless-cases.ts';

describe.each(BROWSERS)('%s', (name) => {
  const world = useBrowser(name, { oneProcess: true, size: [700, 940] });
  const shoot = (request = {}) => captureExactly(world.agent, request);

  loadingTests(world);
  restlessTests(world);

  test.each(Object.entries(late))('the first look at a tab behind waits for %s', async (_title, page) => {
    await world.open(page(world.site));
    const { image, warnings } = await shoot();
    expect([image.at(500, 100), warnings]).toEqual([LIME, []]);
  });

  const PAINT = `document.body.style.background='${rgb(LIME)}'`;

  if (name === 'firefox') {
    test('a look at a tab behind waits through the pause that slow frames have left between two bars', async () => {
      // As ApexCharts does, each step takes its start from the frame in which the step before it ended.
      const script = `const after=(ms,then,began=Date.now())=>requestAnimationFrame(()=>Date.now()-began<ms?after(ms,then,began):then());
        after(100,()=>{window.pauses=true;after(700,()=>{${PAINT}})})`;
      const driven = await (await world.open(html(`<script>${script}</script>`))).page();
      await until('the pause', () => driven.evaluate('window.pauses'));
      const { image, warnings } = await shoot();
      expect([image.at(500, 100), warnings]).toEqual([LIME, []]);
    });

    test.each([
      ['draws the edit', PAINT],
      ['reloads', 'location.reload()'],
    ])('a look at a tab behind is up to date after a hot reload that %s in a timer', async (_how, update) => {
      let edits;
      let source = `new EventSource('${world.site.add((_request, response) => (edits = response))}')
        .onmessage=()=>{setTimeout(()=>{${update}},16);navigator.sendBeacon('${world.site.add((_request, response) => response.end(heard()))}')}`;
      let heard;
      const hearing = new Promise((resolve) => (heard = resolve));
      await world.open((request, response) =>
        slowly(200, 'text/html', html(`<body><script>${source}</script>`))(request, response),
      );
      (await until('the stream', () => edits)).writeHead(200, { 'content-type': 'text/event-stream' }).write('\n');
      await shoot();
      source = PAINT;
      edits.write('data: edit\n\n');
      await hearing;
      const { image, warnings } = await shoot();
      expect([image.at(500, 100), warnings]).toEqual([LIME, []]);
    });
  }

  const GLIDES = {
    'a link': '<style>html{scroll-behavior:smooth}</style><a href="#end">Go</a>',
    'a script': `<button onclick="end.scrollIntoView({behavior:'smooth'})">Go</button>`,
  };
  const farDown = (top) =>
    html(`<div style="height:4000px">${top}</div><div id="end" style="height:1500px;background:${rgb(LIME)}"></div>`);

  test.each(Object.entries(GLIDES))('look shows the end of a smooth scroll that %s starts', async (_what, control) => {
    await world.open(farDown(control));
    const { image, warnings } = await world.agent.call('page_click', { target: { text: 'Go' }, look: true });
    expect([near((await decode(image)).at(500, 2), LIME), warnings]).toEqual([true, []]);
  });

  test('the first look at an address with an anchor shows the end of the smooth scroll', async () => {
    const { tab } = await world.agent.call('tab_open', { url: `${world.site.add(farDown(GLIDES['a link']))}#end` });
    onTestFinished(() => world.agent.call('tab_close', { tab }));
    expect((await shoot()).region.y).toBe(4000);
  });

  test('a look after going to an anchor of the same page shows the end of the smooth scroll', async () => {
    const { url } = await world.open(farDown(GLIDES['a link']));
    await shoot();
    expect((await world.agent.call('page_navigate', { url: `${url}#end`, look: true })).region.y).toBe(4000);
  });

  test('a click that leads to a page whose first element is slow to come has no warning', async () => {
    const next = world.site.add((_request, response) => {
      response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' });
      response.write(`<!doctype html><!--${' '.repeat(4000)}-->`);
      setTimeout(() => response.end('<title>Came</title>'), 600);
    });
    await world.open(html(`<a href="${next}">Go</a>`));
    const { navigated, warnings } = await world.agent.call('page_click', { target: { text: 'Go' }, look: true });
    expect([navigated, warnings]).toEqual([{ url: next, title: 'Came' }, []]);
  });

  test("look waits for a new page's timer, and takes its hooks out again", async () => {
    const { url, page } = await world.open(
      html(`<script>setTimeout(()=>{${PAINT}},250);setInterval(()=>{},9000)</script>`),
    );
    const { image, warnings } = await world.agent.call('page_navigate', { history: 'reload', look: true });
    expect([near((await decode(image)).at(500, 100), LIME), warnings]).toEqual([true, []]);
    const names = await (await page()).evaluate('[setTimeout,setInterval,clearTimeout].map(String).join()');
    expect(names, url).toMatch(/setTimeout.*setInterval.*clearTimeout/s);
  });

  test('look shows what a click brings by a timer and then a request, and the page that a timer goes to', async () => {
    const data = world.site.add(slowly(200, 'text/plain', 'data'));
    const next = world.site.add(html(`<body style="background:${rgb(PINK)}">`));
    await world.open(
      html(`<button onclick="setTimeout(()=>fetch('${data}').then(()=>{${PAINT}}),150)">Load</button>
        <button onclick="setTimeout(()=>location='${next}',150)">Leave</button>`),
      { inFront: true },
    );
    const shown = async (text) => {
      const { image, navigated } = await world.agent.call('page_click', { target: { text }, look: true });
      return [(await decode(image)).at(500, 100), navigated?.url];
    };
    expect(await shown('Load')).toEqual([expect.toSatisfy((colour) => near(colour, LIME)), undefined]);
    expect(await shown('Leave')).toEqual([expect.toSatisfy((colour) => near(colour, PINK)), next]);
  });

  test('a look after typing waits for the debounce, the request and the chart, in front', async () => {
    const data = world.site.add(slowly(300, 'text/plain', 'data'));
    const script = `${GROW};search.oninput=()=>setTimeout(()=>fetch('${data}').then(()=>grow()),250)`;
    await world.open(html(`${CANVAS}<input id="search"><script>${script}</script>`), { inFront: true });
    await shoot();
    await world.agent.call('page_fill', { target: { selector: 'input' }, text: 'tea' });
    const { image, warnings } = await shoot();
    expect([image.at(500, 100), warnings]).toEqual([LIME, []]);
  });

  test('a tile waits for a chart that grows on sight', async () => {
    const script = `${GROW};new IntersectionObserver(([seen],o)=>{if(seen.isIntersecting){o.disconnect();grow()}}).observe(chart)`;
    await world.open(html(`${stack(tones(11))}${CANVAS}${stack(tones(9))}<script>${script}</script>`));
    const { image, warnings } = await shoot({ fullPage: true });
    expect([image.at(500, 1110), image.at(500, 1290), warnings]).toEqual([LIME, LIME, []]);
  });

  test('a tile waits for a chart that pauses on sight, in a page whose frames never stop', async () => {
    const script = `${GROW};let seenAt=Infinity;new IntersectionObserver(([seen],o)=>{if(seen.isIntersecting){o.disconnect();seenAt=Date.now()}}).observe(chart);
      (function tick(){if(Date.now()-seenAt>300){seenAt=Infinity;grow()}frame(tick)})()`;
    await world.open(html(`${stack(tones(11))}${CANVAS}${stack(tones(9))}<script>${script}</script>`));
    const { image, warnings } = await shoot({ fullPage: true });
    expect([image.at(500, 1110), image.at(500, 1290), warnings]).toEqual([LIME, LIME, []]);
  });

  test("a tile of the user's own tab behind waits for the next frame of a loop that never stops", async () => {
    const script = `(function draw(){if(slot.getBoundingClientRect().top<innerHeight)slot.style.background='${rgb(LIME)}';requestAnimationFrame(draw)})()`;
    const slot = '<div id="slot" style="height:200px;background:red"></div>';
    const url = world.site.add(html(`${stack(tones(20))}${slot}<script>${script}</script>`));
    const { id: tab } = await world.user.hands('tabs.create', { url, active: false });
    onTestFinished(() => world.user.hands('tabs.remove', tab));
    await until('the load', async () => (await world.user.hands('tabs.get', tab)).status === 'complete');
    const { image, warnings } = await shoot({ tab, fullPage: true });
    expect([image.at(500, 2100), warnings]).toEqual([LIME, []]);
  });

  test('a look that comes while an interval grows a bar waits for its end', async () => {
    const script = `let width=0;const ticks=setInterval(()=>{bar.style.width=(width+=17)+'px';if(width>500)clearInterval(ticks)},90)`;
    const bar = `<div id="bar" style="height:200px;width:0;background:${rgb(LIME)}"></div>`;
    const driven = await (await world.open(html(`${bar}<script>${script}</script>`), { inFront: true })).page();
    await until('the first steps', () => driven.evaluate('width>100'));
    const { image, warnings } = await shoot();
    expect([image.at(500, 100), warnings]).toEqual([LIME, []]);
  });

  test('a tile waits for a large image that is decoded off the main thread', async () => {
    const [r, g, b] = LIME;
    const large = await sharp({ create: { width: 6000, height: 6000, channels: 3, background: { r, g, b } } })
      .png()
      .toBuffer();
    const source = world.site.add(slowly(0, 'image/png', large));
    const picture = `<img decoding="async" src="${source}" style="display:block;width:600px;height:600px">`;
    await world.open(html(`${stack(tones(90))}${picture}`));
    const { image, warnings } = await shoot({ fullPage: true });
    expect([image.at(500, 9010), image.at(500, 9590), warnings]).toEqual([LIME, LIME, []]);
  });

  test('a tile in a tab behind waits for a busy box that an interval fills', async () => {
    // Thirty steps take a third of a second, or half a minute at the pace that Firefox gives a hidden tab.
    const script = `new IntersectionObserver(([seen],o)=>{if(!seen.isIntersecting)return;o.disconnect();slot.ariaBusy=true;let left=30;
      const ticks=setInterval(()=>{if(--left)return;clearInterval(ticks);slot.ariaBusy=false;slot.style.background='${rgb(LIME)}'},10)}).observe(slot)`;
    const slot = '<div id="slot" style="height:200px;background:red"></div>';
    await world.open(html(`${stack(tones(11))}${slot}${stack(tones(9))}<script>${script}</script>`));
    const { image, warnings } = await shoot({ fullPage: true });
    expect([image.at(500, 1200), warnings]).toEqual([LIME, []]);
  });

  test('page_wait in a tab behind sees the end of a countdown that takes a second and a half', async () => {
    const count = `let left=150;const ticks=setInterval(()=>{if(--left)return;clearInterval(ticks);this.textContent='Done'},10)`;
    const { page } = await world.open(html(`<button onclick="${count}">Start</button>`));
    await world.agent.call('page_click', { target: { text: 'Start' } });
    await world.agent.call('page_wait', { target: { text: 'Done' }, timeoutMs: 40_000 });
    expect(await (await page()).evaluate('document.body.textContent')).toBe('Done');
  });

  test('a spinner and a request that outlast the wait are named, and a stream is not', async () => {
    const never = () => world.site.add(() => {});
    const stream = world.site.add((_request, response) =>
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: 1\n\n'),
    );
    await world.open(html(`${SPINNER}<script>fetch('${never()}');new EventSource('${stream}')</script>`));
    const busy = expect.stringContaining('spinner');
    expect((await world.agent.call('page_snapshot')).warnings).toEqual([busy, expect.stringContaining('request')]);
    expect((await shoot()).warnings).toEqual([busy, expect.stringContaining('request')]);
    expect((await shoot({ fullPage: true })).warnings).toEqual([busy]);
  });

  test('a look leaves a toast to fade in its own time', async () => {
    const toast = `<p id="toast" style="position:fixed;inset:0;margin:0;background:${rgb(PINK)}">Saved</p>`;
    const { page } = await world.open(html(toast));
    const driven = await page();
    await driven.evaluate(
      `window.fade=toast.animate({opacity:[1,1,0]},{duration:2400,fill:'both'});fade.playbackRate=0.02`,
    );
    for (const request of [{}, { fullPage: true }]) expect((await shoot(request)).image.at(500, 100)).toEqual(PINK);
    expect(await driven.evaluate('fade.playState')).toBe('running');
  });

  test('a cancelled timer or frame never runs, and a closed menu raises no alarm', async () => {
    const menu =
      '<div style="position:absolute;top:1000px;width:200px;visibility:hidden"><p style="height:48px;opacity:0"></div>';
    const script = `const ran=[],clear=clearTimeout.bind(window),cancel=cancelAnimationFrame.bind(window);
      onscroll=()=>{clear(setTimeout(()=>ran.push('timer'),50));cancel(requestAnimationFrame(()=>ran.push('frame')))}`;
    const { page } = await world.open(html(`${stack(tones(40))}${menu}<script>${script}</script>`));
    expect((await shoot({ fullPage: true })).warnings).toEqual([]);
    expect(await (await page()).evaluate('ran')).toEqual([]);
  });

  test('a target is waited for until it is there and has stopped moving', async () => {
    const script = `setTimeout(()=>{card.hidden=false;card.animate({left:['300px','40px']},700)},1500)`;
    const css = `html{background:red}#card{position:relative;left:40px;width:100px;height:100px;background:${rgb(LIME)}}`;
    await world.open(html(`<div id="card" hidden></div><script>${script}</script>`, css));
    const { image, region, warnings } = await shoot({ target: { selector: '#card' } });
    expect([image.count(LIME), region.x, warnings]).toEqual([100 * 100, 40, []]);
  });

  test.each([1, 23])('a target that a script never stops moving, by %s px a frame, gets a warning', async (step) => {
    const script = `let left=0;(function move(){card.style.left=(left=(left+${step})%300)+'px';requestAnimationFrame(move)})()`;
    await world.open(
      html(`<div id="card" style="position:relative;width:100px;height:100px"></div><script>${script}</script>`),
    );
    expect((await shoot({ target: { selector: '#card' } })).warnings).toContain('The target was still moving.');
  });

  test('a page that leaves while it is waited for is pictured where it arrives', async () => {
    const next = world.site.add(html(stack([[LIME, 200]])));
    const data = world.site.add(slowly(1000, 'text/plain', 'data'));
    await world.open(html(`<script>fetch('${data}').then(()=>location.replace('${next}'))</script>`));
    expect((await shoot()).image.at(500, 100)).toEqual(LIME);
  });

  const SENDERS = {
    'a meta refresh': (url, seconds) => html(`<meta http-equiv="Refresh" content="${seconds}; url=${url}">`),
    'a Refresh header': (url, seconds) => (_request, response) =>
      response.writeHead(200, { 'content-type': 'text/html', refresh: `${seconds};url=${url}` }).end(html('')),
    'a timer': (url, seconds) => html(`<script>setTimeout(()=>{location.href='${url}'},${seconds}*1000)</script>`),
  };

  test.each(Object.entries(SENDERS))('%s that sends the visitor on is waited for, or named', async (_how, page) => {
    const next = world.site.add(html(stack([[LIME, 200]])));
    await world.open(page(next, 1));
    const { image, warnings } = await shoot();
    expect([image.at(500, 100), warnings]).toEqual([LIME, []]);
    await world.open(page(next, 25));
    expect((await shoot()).warnings).toEqual([expect.stringContaining('another page')]);
  });

  /** Opens a page that then sets off for another by itself, and gives the server's unsent response to that. */
  async function setOff(options) {
    let response;
    const next = world.site.add((_request, unsent) => (response = unsent));
    const { page } = await world.open(html('<h1>Old</h1>'), options);
    await (await page()).evaluate(`void setTimeout(() => location.assign('${next}'))`);
    return until('the request for the next page', () => response);
  }
  const arrive = (response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end(html(`${stack([[LIME, 200]])}<h1>New</h1>`));
  const snapshot = () => world.agent.call('page_snapshot');

  test('a look waits for the page that the tab has asked for', async () => {
    setTimeout(arrive, 800, await setOff({ inFront: true }));
    const [shot, { tree }] = await Promise.all([shoot(), snapshot()]);
    expect([shot.image.at(500, 100), shot.warnings, tree]).toEqual([LIME, [], expect.stringContaining('New')]);
  });

  test("a click with look names the page in its picture, though that came after a click's own wait", async () => {
    const next = world.site.add(
      slowly(5600, 'text/html', `${html(stack([[LIME, 200]]))}<script>document.title='Late'</script>`),
    );
    await world.open(html(`<a href="${next}">Go</a>`));
    const { navigated, warnings, image } = await world.agent.call('page_click', { target: { text: 'Go' }, look: true });
    expect([navigated, warnings]).toEqual([{ url: next, title: 'Late' }, []]);
    expect(near((await decode(image)).at(500, 100), LIME)).toBe(true);
  });

  test('a look says when the next page has not come, and no longer once the load has come to nothing', async () => {
    const response = await setOff();
    const waiting = expect.stringContaining('waiting for another page');
    expect(await snapshot()).toMatchObject({ tree: expect.stringContaining('Old'), warnings: [waiting] });
    // Chrome gives no picture meanwhile of a tab behind that is not held.
    if (name === 'chrome') expect((await world.agent.fails('page_screenshot')).message).toEqual(waiting);
    else expect((await shoot()).warnings).toEqual([waiting]);
    response.writeHead(204).end();
    await until('the end of the warning', async () => !(await snapshot()).warnings);
    expect((await shoot()).warnings).toEqual([]);
  });
});
