import { describe, expect, test } from 'vitest';
import { CANVAS, GROW, late, SPINNER } from '../pages/late.ts';
import { html, LIME, PINK, rgb, stack, tones } from '../pages/stripes.ts';
import { captureExactly } from '../rig/check-page.ts';
import { BROWSERS } from '../rig/desktop.ts';
import { slowly } from '../rig/site.ts';
import { useBrowser } from '../rig/suite.ts';

describe.each(BROWSERS)('%s', (name) => {
  const world = useBrowser(name);
  const shoot = (request = {}) => captureExactly(world.agent, request);

  test.each(Object.entries(late))('the first look at a tab behind waits for %s', async (_title, page) => {
    await world.open(page(world.site));
    const { image, warnings } = await shoot();
    expect([image.at(500, 100), warnings]).toEqual([LIME, []]);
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

  test('a spinner and a request that outlast the wait are named, and a stream is not', async () => {
    const never = () => world.site.add(() => {});
    const stream = world.site.add((_request, response) =>
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: 1\n\n'),
    );
    await world.open(html(`${SPINNER}<script>fetch('${never()}');new EventSource('${stream}')</script>`));
    const busy = expect.stringContaining('spinner');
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

  test('a page that leaves while it is waited for is pictured where it arrives', async () => {
    const next = world.site.add(html(stack([[LIME, 200]])));
    const data = world.site.add(slowly(1000, 'text/plain', 'data'));
    await world.open(html(`<script>fetch('${data}').then(()=>location.replace('${next}'))</script>`));
    expect((await shoot()).image.at(500, 100)).toEqual(LIME);
  });
});
