import { beforeEach, describe, expect, test } from 'vitest';
import { BROWSERS } from '../rig/desktop.ts';
import { decode } from '../rig/pixels.ts';
import { until } from '../rig/until.ts';
import { useActions } from './use-actions.ts';

const [RED, GREEN, BLUE] = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
];
const DPR = 2.5;
const frameOf = ({ dataUrl }) => decode(Buffer.from(dataUrl.split(',')[1], 'base64'));
const kinds = (events) => events.map(({ eventDetails }) => eventDetails.actionType);

describe.each(BROWSERS)('recording in %s', (name) => {
  const world = useActions(name, { dpr: DPR, oneProcess: true, size: [640, 520] });
  const { show, call, click, fill, press } = world;
  let session;
  const trail = async () => JSON.parse((await world.desk.cli(['audit', 'export', `${session}`, '-o', '-'])).stdout);
  beforeEach(async () => {
    world.desk.configure();
    ({ session } = await call('session_start'));
  });

  test.each([false, true])(
    'a pair shows the target, then the end of a fade beside a spinner (behind: %s)',
    async (background) => {
      await show(
        `<style>@keyframes spin { to { rotate: 1turn } }</style><body style="margin:0;height:4000px">
      <div style="position:fixed;width:20px;height:20px;background:#000;animation:spin 1s infinite"></div>
      <button id="b" class="big" name="n" type="button" onclick="this.style.background = '#0f0'" aria-label="Fade"
        style="position:absolute;top:2000px;width:200px;height:100px;border:0;background:#f00;transition:background .6s linear"></button>`,
        { background },
      );
      await click('#b');
      const [read, before, after] = await trail();
      expect(read).toMatchObject({ reason: 'page_read', dataUrl: null });
      expect(before.eventDetails.element).toEqual({
        tag: 'button',
        id: 'b',
        className: 'big',
        text: 'Fade',
        type: 'button',
        name: 'n',
      });
      expect(after.eventDetails).toMatchObject({ actionType: 'click_result', actionId: before.id });
      const { x, y } = before.eventDetails.coordinates;
      expect(x).toBe(100 * DPR);
      expect([(await frameOf(before)).at(x, y), (await frameOf(after)).at(x, y)]).toEqual([RED, GREEN]);
    },
  );

  test('a click lands where a capture shows the button', async () => {
    const { read } = await show(
      `<button style="position:absolute;left:301px;top:143px;width:9px;height:9px;padding:0;border:0;background:#0f0"
      onclick="document.title = 'hit'"></button>`,
      { background: false },
    );
    const picture = await decode((await call('page_screenshot', { format: 'png' })).image);
    expect(picture.at(305, 147)).toEqual(GREEN);
    await call('page_click', { point: { x: 305, y: 147 } });
    expect(await read('document.title')).toBe('hit');
    expect(kinds(await trail())).toEqual(['page_read', 'page_read', 'click', 'click_result']);
  });

  test('no frame shows the tab that the user switched to', async () => {
    const blue = await show('<body style="background:#00f">');
    const switching = world.site.add((_request, response) =>
      world.user.hands('tabs.update', blue.tab, { active: true }).then(() => response.end()),
    );
    await show(`<body style="background:#f00"><button onclick="fetch('${switching}')">Go</button>`, {
      background: false,
    });
    await click('button');
    await click('button', { button: 'right' });
    const events = (await trail()).slice(2);
    expect(kinds(events)).toEqual(['click', 'click_result', 'rightclick', 'rightclick_result']);
    for (const event of events) {
      const frame = await frameOf(event);
      expect([frame.count(BLUE), frame.at(500, 300)]).toEqual([0, RED]);
    }
  });

  test('five quick clicks and a twenty-screen capture each get a true pair', async () => {
    const shade = "document.body.style.background = 'rgb(' + 40 * ++this.textContent + ',0,0)'";
    await show(`<body style="margin:0;height:2000vh;background:#000"><button onclick="${shade}">0</button>`, {
      background: false,
    });
    await Promise.all(Array.from({ length: 5 }, () => click('button')));
    expect((await call('page_screenshot', { fullPage: true })).truncated).toBe(false);
    const frames = await Promise.all((await trail()).slice(1, -1).map(frameOf));
    expect(frames.map((frame) => frame.at(500, 300)[0] / 40)).toEqual([0, 1, 1, 2, 2, 3, 3, 4, 4, 5]);
  });

  test('typing is one record, whose frame comes later or before the next action', async () => {
    await show(`<body style="background:#00f"><input id="a" oninput="document.body.style.background = '#f00'">
      <input id="b" oninput="document.body.style.background = '#0f0'">`);
    await fill('#a', 'h');
    await press('i');
    await fill('#b', 'there');
    const [, first, second] = await until('the frame', async () => {
      const events = await trail();
      return events[2].dataUrl && events;
    });
    expect(first.eventDetails).toMatchObject({
      actionType: 'input_result',
      inputValue: 'hi',
      inputValues: ['h', 'hi'],
    });
    expect([(await frameOf(first)).at(500, 300), (await frameOf(second)).at(500, 300)]).toEqual([RED, GREEN]);
    await fill('#a', 'last');
    await call('page_navigate', { history: 'reload' });
    expect((await frameOf((await trail())[3])).at(500, 300)).toEqual(RED);
  });

  test('typing gets its frame when the tab closes and when the session ends', async () => {
    const html = `<input oninput="document.body.style.background = '#0f0'">`;
    const { tab } = await show(html);
    await fill('input', 'one');
    await call('tab_close', { tab });
    await show(html);
    await fill('input', 'two');
    await call('session_end');
    const events = await until('the frame', () => trail().then((all) => all[3].dataUrl && all));
    for (const event of [events[1], events[3]]) expect((await frameOf(event)).at(500, 300)).toEqual(GREEN);
  });

  test('secrets in fields and URLs are not stored', async () => {
    const done = world.site.add('');
    await show(`<form action="${done}"><p><input type="password" name="w" id="w"></p><p><input type="password" id="x"></p>
      <p><input id="m" style="-webkit-text-security:disc"></p><p><input id="o" autocomplete="one-time-code"></p>
      <p><input id="u"><button type="button">Hide password</button></p><p><input id="n"><input name="page" value="2"></p>
      <button type="button" id="t" onclick="w.type = 'text'; x.outerHTML = '<input id=y>'">Eye</button><button>Send</button></form>`);
    await click('#t');
    for (const field of ['#y', '#m', '#o', '#u', '#w']) await fill(field, 'hunter');
    await press('§');
    await fill('#n', 'card 4242 4242 4242 4242');
    await press('Enter');
    const events = (await trail()).map(({ dataUrl: _frame, ...event }) => event);
    expect(JSON.stringify(events)).not.toMatch(/hunter|§|4242 /);
    expect(kinds(events).slice(3)).toEqual([...Array(6).fill('input_result'), 'key_result', 'page_read']);
    expect(events.at(-1).url).toBe(`${done}?w=…&page=2`);
  });

  test('a widget that draws a card is in no picture, and a typed key is in no frame', async () => {
    await show(
      `<style>* { font: bold 20px sans-serif; margin: 0 } #widget { width: 150px; height: 90px; color: #f00 } textarea, pre { color: #00f }</style>
      <div id=widget><p id=number></p><p id=code></p></div><p style="color: #0f0">Total</p>
      <input id=n autocomplete=cc-number oninput="number.textContent = value"><input id=c name=cvc oninput="code.textContent = value">
      <textarea id=key></textarea><pre id=saved></pre><button onclick="saved.textContent = key.value">Save</button>`,
      { background: true },
    );
    const texts = { '#c': '737', '#n': '4242 4242 4242 4242', '#key': 'sk_live_9f8e7d6c5b4a3F2e' };
    await call('page_fill', {
      fields: Object.entries(texts).map(([selector, text]) => ({ target: { selector }, text })),
    });
    await click('button');
    const shown = (picture) => [RED, BLUE, GREEN].map((colour) => picture.count(colour, 30) > 0);
    expect(shown(await decode((await call('page_screenshot', { format: 'png' })).image))).toEqual([false, true, true]);
    await call('session_outcome', { status: 'confirmed' });
    const framed = (await trail()).filter(({ dataUrl }) => dataUrl);
    expect(kinds(framed)).toEqual([...Array(3).fill('input_result'), 'click', 'click_result', 'outcome']);
    for (const event of framed) expect(shown(await frameOf(event))).toEqual([false, false, true]);
  });

  test('a click that leads to a blocked site leaves nothing of it', async () => {
    world.desk.configure({ blockedHosts: ['localhost'] });
    await show(`<a href="${world.site.add('<title>Bank</title>', world.site.other)}">Go</a>`);
    expect(await click('a')).toMatchObject({ warnings: [expect.stringContaining('blockedHosts')] });
    const events = await trail();
    expect(events.at(-1)).toMatchObject({ url: events.at(-2).url, eventDetails: { actionType: 'click_result' } });
    expect(events.map(({ title, url }) => title + url).join()).not.toMatch(/Bank|localhost/);
  });

  test('nothing is recorded while the trail is off, and an answered click outlives the host', async () => {
    const next = world.site.add('<body style="background:#0f0">');
    await show(`<button>Stay</button><a href="${next}">Go</a>`);
    world.desk.configure({ audit: { enabled: false } });
    await click('button');
    world.desk.configure();
    await click('a');
    process.kill(world.user.hostPid(), 'SIGKILL');
    const events = await trail();
    expect(kinds(events)).toEqual(['page_read', 'click', 'click_result', 'page_read']);
    expect((await frameOf(events[2])).at(500, 300)).toEqual(GREEN);
  });
});
