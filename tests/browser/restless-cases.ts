// Pages that never rest, and pages with frames out of view. A wait that ran to its limit would leave a warning.
import { expect, test } from 'vitest';
import { CANVAS } from '../pages/late.ts';
import { html, LIME, rgb } from '../pages/stripes.ts';
import { decode, near } from '../rig/pixels.ts';
import { slowly } from '../rig/site.ts';

export function restlessTests(world) {
  const call = (tool, args) => world.agent.call(tool, args);
  const colourOf = async ({ image }) => (await decode(image)).at(500, 100);

  test('a film in a canvas is the page at rest', async () => {
    const film = `const pen=chart.getContext('2d');(function draw(step){pen.fillStyle='hsl('+step*7+' 70% 50%)';
      pen.fillRect(0,0,510,200);requestAnimationFrame(()=>draw(step+1))})(0)`;
    await world.open(html(`${CANVAS}<script>${film}</script>`));
    expect([(await call('page_screenshot')).warnings, (await call('page_screenshot')).warnings]).toEqual([[], []]);
  });

  test('a chart that shimmers while it loads, and then grows slowly, is waited for', async () => {
    const data = world.site.add(slowly(1500, 'text/plain', ''));
    const grow = `const pen=chart.getContext('2d');let began;fetch('${data}').then(()=>began=Date.now());
      (function draw(step){const share=began?(Date.now()-began)/1800:0;
        pen.fillStyle=began?'white':'hsl('+step*7+' 70% 50%)';pen.fillRect(0,0,510,200);
        pen.fillStyle='${rgb(LIME)}';pen.fillRect(0,0,510*share,200);if(share<1)requestAnimationFrame(()=>draw(step+1))})(0)`;
    await world.open(html(`${CANVAS}<script>${grow}</script>`));
    const answer = await call('page_screenshot');
    expect([near(await colourOf(answer), LIME), answer.warnings]).toEqual([true, []]);
  });

  test("a click waits for its own request on a page that polls, and not for a beacon's answer", async () => {
    const [news, never] = [world.site.add(slowly(100, 'text/plain', '')), world.site.add(() => {})];
    const data = world.site.add(slowly(400, 'text/plain', ''));
    const script = `setInterval(()=>fetch('${news}?t='+Date.now()),150);onclick=()=>{
      fetch('${never}',{method:'POST',keepalive:true,mode:'no-cors'});
      fetch('${data}').then(()=>document.body.style.background='${rgb(LIME)}')}`;
    await world.open(html(`<button>Go</button><script>${script}</script>`));
    await call('page_screenshot');
    const answer = await call('page_click', { target: { text: 'Go' }, look: true });
    expect([near(await colourOf(answer), LIME), answer.warnings]).toEqual([true, []]);
  });

  test('a frame out of view is left alone by a look, a click and a fill, and is found when it is wanted', async () => {
    const heard = '<script>onpointerdown=onclick=({type})=>parent.document.title+=" "+type</script>';
    const far = world.site.add(html(`<button>Far</button><button>Near</button>${heard}`));
    const { page } = await world.open(
      html(`<input oninput="document.title=event.isTrusted"><button>Near</button>
        <iframe srcdoc="<p>In view"></iframe><div style="height:3000px"></div><iframe src="${far}"></iframe>`),
    );
    world.desk.configure({ debug: true });
    await call('page_click', { target: { text: 'Near' }, look: true });
    await call('page_fill', { target: { selector: 'input' }, text: 'tea', look: true });
    const { stdout } = await world.desk.run('cat', ['.tabshot/host.log']);
    world.desk.configure();
    expect(new Set(stdout.match(/(asked|into) frame [1-9]\d*/g).map((line) => line.split(' ')[2])).size).toBe(1);
    expect((await call('page_count', { target: { text: 'Near' } })).count).toBe(2);
    await call('page_click', { target: { text: 'Far' } });
    const state = await (await page()).evaluate('[document.title, document.querySelector("input").value]');
    expect(state).toEqual([`${world.user.name === 'chrome'} pointerdown click`, 'tea']);
  });
}
