// What is kept out of pictures: sensitive fields, the caret, and what `hide`, `mask` and `freeze` ask for.
import { beforeAll, describe, expect, test } from 'vitest';
import { pageState, WITHOUT_SESSION } from '../pages/page-state.ts';
import { everyKind, FILL, KINDS, restless, SECRETS } from '../pages/secret-fields.ts';
import { BLUE, html, LIME, RED, rgb } from '../pages/stripes.ts';
import { BROWSERS } from '../rig/desktop.ts';
import { framesOf } from '../rig/frames.ts';
import { decode, difference } from '../rig/pixels.ts';
import { useBrowser } from '../rig/suite.ts';
import { until } from '../rig/until.ts';

const MAGENTA = [255, 0, 255];
const GREY = [128, 128, 128];
const PLACES = [
  { place: 'in front', inFront: true },
  { place: 'behind', inFront: false },
];

const fill = async (page, secret) =>
  Promise.all((await framesOf(page)).map((frame) => frame.evaluate(`fill(${JSON.stringify(secret)})`)));
const bytesOf = (dataUrl) => Buffer.from(dataUrl.split(',')[1], 'base64');
const box = (id, style = '', colour = RED) =>
  `<div class="${id}" style="width:100px;height:50px;background:${rgb(colour)};${style}"></div>`;

describe.each(BROWSERS)('%s', (name) => {
  const world = useBrowser(name, { oneProcess: true, startsInFront: true });
  const shoot = (request = {}) => world.agent.call('page_screenshot', { format: 'png', ...request });
  const pixels = async (request) => decode((await shoot(request)).image);
  const cli = async (...args) => JSON.parse((await world.desk.cli(args)).stdout);
  const recordsOf = (session) => cli('audit', 'export', String(session));
  const framesIn = (records) => records.flatMap(({ dataUrl }) => (dataUrl ? bytesOf(dataUrl) : []));
  const latestFrames = async (count) => {
    const { sessions } = await cli('audit', 'list', '--json');
    return framesIn(await recordsOf(sessions.find(({ source }) => source !== 'watched').id)).slice(-count);
  };

  // Chrome's bar takes room from the page, and goes some seconds after a capture of a tab behind. The cases that
  // compare pictures in front come first, so that they seldom have to wait for that.
  let fullHeight;
  const withoutDebuggerBar = async (page) => {
    await until("the debugger's bar to go", async () => (await page.evaluate('innerHeight')) === fullHeight);
  };
  beforeAll(async () => {
    const { url } = (await world.agent.call('tab_list')).tabs.find(({ active }) => active);
    fullHeight = await (await world.user.page(url)).evaluate('innerHeight');
  });

  test('a watched tab keeps neither the text nor the picture of a code in several boxes', async () => {
    const boxes = '<input maxlength=1 size=1 oninput="this.nextElementSibling?.focus()">'.repeat(4);
    const { tab, page } = await world.open(html(`${boxes}<button>Go</button>`), { inFront: true });
    await withoutDebuggerBar(await page());
    const frames = [];
    for (const code of ['1357', '8642']) {
      await (await page()).evaluate("for (const box of document.querySelectorAll('input')) box.value = ''");
      await (await page()).click('input');
      const { session } = await cli('record', 'start', '--tab', String(tab), '--json');
      await (await page()).keyboard.type(code, { delay: 20 });
      await cli('record', 'stop', '--json');
      const records = await recordsOf(session);
      const typed = records.filter(({ eventType }) => eventType === 'input');
      expect(typed.length).toBe(4);
      expect(
        JSON.stringify(typed.map(({ eventDetails: { inputValue, inputValues } }) => [inputValue, inputValues])),
      ).not.toMatch(/\d/);
      expect(typed.at(-1).frameMissing).toBeUndefined();
      frames.push(bytesOf(typed.at(-1).dataUrl));
    }
    expect(await difference(...frames)).toBeUndefined();
  });

  test.each(PLACES)('pictures and trail frames are the same for two secrets, $place', async ({ inFront }) => {
    const page = await (await world.open(everyKind(world.site), { inFront })).page();
    if (inFront) await withoutDebuggerBar(page);
    const pictures = [];
    for (const secret of [SECRETS.a, SECRETS.b]) {
      await fill(page, secret);
      await page.evaluate('loud.focus(); loud.setSelectionRange(2, secret.password.length - 1)');
      const before = await page.evaluate(pageState);
      const { image, masked, warnings } = await shoot();
      expect({ masked, warnings }).toEqual({ masked: KINDS, warnings: [] });
      // When Chrome's debugger lets go of a tab behind, the focused field is blurred and scrolls to its start.
      expect(await page.evaluate(pageState)).toEqual(inFront ? before : { ...before, scrolls: expect.anything() });
      pictures.push(image);
      // Only tabshot's memory says that this is a password from now on.
      await page.evaluate("first.type = 'text'");
    }
    expect(await difference(...pictures)).toBeUndefined();

    // These come after the pictures, as Chrome encodes a tab's pictures in another way once it was acted in.
    const frames = [];
    for (const secret of [SECRETS.a, SECRETS.b]) {
      await fill(page, secret);
      await page.evaluate('loud.focus(); loud.setSelectionRange(2, secret.password.length - 1)');
      await world.agent.call('page_click', { target: { selector: 'legend' } });
      frames.push(...(await latestFrames(2)));
    }
    expect(frames.length).toBe(4);
    expect(await difference(frames[0], frames[2])).toBeUndefined();
    expect(await difference(frames[1], frames[3])).toBeUndefined();

    const covered = await decode(pictures[0]);
    for (const frame of await page.$$('iframe')) {
      const { x, y } = await frame.boundingBox();
      expect(Array.from({ length: 100 }, (_, row) => covered.at(x + 50, y + row))).toContainEqual(GREY);
    }

    await fill(page, SECRETS.none);
    const empty = await shoot();
    expect(empty.masked).toBe(0);
    expect(covered.count(GREY, 1) - (await decode(empty.image)).count(GREY, 1)).toBeGreaterThan(30_000);
  });

  test('a full page hides the fields of every tile under a strict policy, and a person sees them', async () => {
    const { site } = world;
    const field = '<input autocomplete=cc-number data-holds=card>';
    const [script, sheet] = [FILL, 'div{height:900px}input{font-size:30px;color:red!important;filter:none!important}'];
    const typed =
      (type, body, headers = {}) =>
      (_, response) =>
        response.writeHead(200, { 'content-type': type, ...headers }).end(body);
    const head = `<!doctype html><link rel=stylesheet href="${site.add(typed('text/css', sheet))}"><script src="${site.add(typed('text/javascript', script))}"></script>`;
    const strict = (body) =>
      typed('text/html', head + body, { 'content-security-policy': `default-src ${site.origin} ${site.other}` });
    const frame = `<iframe src="${site.add(strict(field), site.other)}"></iframe>`;
    const { tab, page } = await world.open(strict(`<div>${field}</div><div></div><div>${frame}</div>${field}`));
    const pictures = [];
    for (const secret of [SECRETS.a, SECRETS.b]) {
      await fill(await page(), secret);
      const { image, masked } = await shoot({ fullPage: true, maxLongSide: 800 });
      expect(masked).toBe(3);
      pictures.push(image);
    }
    expect(await difference(...pictures)).toBeUndefined();
    const own = await world.desk.cli(['capture', '--tab', String(tab), '--format', 'png', '-o', '-']);
    expect((await decode(own.bytes)).count(RED)).toBeGreaterThan(200);
  });

  test.each(PLACES)('fields that come and go during the shot never show, $place', async ({ inFront }) => {
    const page = await (await world.open(restless, { inFront })).page();
    await fill(page, SECRETS.a);
    for (let i = 0; i < 3; i++)
      expect((await pixels({ clip: { x: 0, y: 0, width: 600, height: 200 } })).count(RED, 90)).toBe(0);
  });

  test('a picture is withheld when the page overrules the cover, and the page is left as it was', async () => {
    const host = `<div><template shadowrootmode=open><style>::slotted(*){filter:none!important}</style><slot></slot></template><input type=password value=x></div>`;
    const page = await (await world.open(html(host))).page();
    const before = await page.evaluate(pageState);
    expect((await world.agent.fails('page_screenshot')).code).toBe('SCREENSHOT_WITHHELD');
    expect(await page.evaluate(pageState)).toEqual(before);
  });

  test('frames without an address of their own are hidden in, and one that failed to load is left alone', async () => {
    const field = '<input name=cvc value=123 style=color:red;font-size:40px><p style=height:50px;background:blue>';
    const frames = [
      `srcdoc="${field}"`,
      `sandbox srcdoc="${field}"`,
      `sandbox=allow-scripts src="${world.site.add(field)}"`,
      `src="data:text/html,${field}"`,
      `id=written`,
      `src="${world.site.add((request) => request.destroy())}"`,
    ];
    const script = `<script>written.contentDocument.write('${field}'); written.contentDocument.close()</script>`;
    await world.open(html(frames.map((attributes) => `<iframe ${attributes}></iframe>`).join('') + script));
    const { image, masked, warnings } = await shoot();
    expect((await decode(image)).count(RED, 90)).toBe(0);
    expect({ masked, warnings }).toEqual({ masked: 5, warnings: [] });
  });

  test.each(PLACES)('hide and mask reach frames, shadow roots, dialogs and popovers, $place', async ({ inFront }) => {
    const { site } = world;
    const pair = box('gone', 'opacity:1!important;visibility:visible!important') + box('private');
    const { page } = await world.open(
      html(
        `${pair}<div><template shadowrootmode=open>${pair}</template></div>
         <iframe src="${site.add(html(pair), site.other)}"></iframe>${box('kept', '', BLUE)}
         <div style="height:20px;overflow:auto">${box('private', 'margin-top:40px')}</div>
         <dialog style="left:500px;margin:0">${pair}<div popover=manual style="left:800px;margin:0">${pair}</div></dialog>
         <script>document.querySelector('dialog').showModal(); document.querySelector('[popover]').showPopover()</script>`,
        'dialog::backdrop{background:none}iframe{display:block;border:0}',
      ),
      { inFront },
    );
    const before = await (await page()).evaluate(pageState);
    const { image, warnings } = await shoot({ hide: ['.gone', '.absent'], mask: ['.private'] });
    const picture = await decode(image);
    expect([picture.count(RED), picture.count(MAGENTA, 0), picture.at(50, 375)]).toEqual([0, 5 * 5000, BLUE]);
    expect(warnings).toEqual(['Nothing matches ".absent" in hide.']);
    expect(await (await page()).evaluate(pageState)).toEqual(before);
    expect((await pixels()).count(RED)).toBe(10 * 5000);
  });

  test('a fixed element is masked once in a full page, and an element and a clip are masked too', async () => {
    const fixed = box('private', 'position:fixed;top:0;left:200px') + box('gone', 'position:fixed;top:0;left:400px');
    await world.open(
      html(`${fixed}<div style="height:1900px"></div><div id=low style="height:99px">${box('private')}</div>`),
    );
    const adjusted = { mask: ['.private'], hide: ['.gone'], maxLongSide: 4000 };
    const { image, warnings } = await shoot({ ...adjusted, fullPage: true });
    const whole = await decode(image);
    expect([whole.count(RED), whole.count(MAGENTA, 0), whole.at(250, 25), warnings]).toEqual([0, 10_000, MAGENTA, []]);
    for (const subject of [{ target: { selector: '#low' } }, { clip: { x: 0, y: 1890, width: 150, height: 90 } }])
      expect((await pixels({ ...adjusted, ...subject })).count(MAGENTA, 0)).toBe(5000);
  });

  test('a mask covers only what can be seen of its element', async () => {
    const at = (left, top) => `position:absolute;left:${left}px;top:${top}px`;
    const body = [
      box('private', `${at(0, 0)};visibility:hidden`),
      `<div style="opacity:0">${box('private', at(100, 0))}</div>`,
      `<div class=private style="${at(200, 0)};visibility:hidden">${box('shown', 'visibility:visible')}</div>`,
      // A bar hides half of the first, and the second shows through a veil.
      box('private', at(300, 0)) + box('bar', at(300, 25), BLUE),
      box('private', at(400, 0)) + box('veil', `${at(400, 0)};opacity:.5`, BLUE),
      box('under', at(500, 0), BLUE) + box('private', at(500, 0)),
    ];
    const { page } = await world.open(
      html(
        `${body.join('')}<dialog style="${at(500, 0)}"></dialog>`,
        'html{background:lime}dialog{margin:0;border:0;padding:0;width:100px;height:20px;background:blue;outline:0}::backdrop{background:none}',
      ),
    );
    const rows = async () => {
      const picture = await pixels({ mask: ['.private'] });
      expect(picture.count(RED)).toBe(0);
      return [10, 40].map((y) => [50, 150, 250, 350, 450, 550].map((x) => picture.at(x, y)));
    };
    const GREEN = [0, 255, 0];
    expect(await rows()).toEqual([
      [GREEN, GREEN, MAGENTA, MAGENTA, MAGENTA, MAGENTA],
      [GREEN, GREEN, MAGENTA, BLUE, MAGENTA, MAGENTA],
    ]);
    await (await page()).evaluate("document.querySelector('dialog').showModal()");
    expect((await rows()).map((row) => row.at(-1))).toEqual([BLUE, MAGENTA]);
  });

  test('a selector that is invalid or could read a secret is refused', async () => {
    await world.open(html('<input type=password value=hunter2>'));
    const refusal = (request) => world.agent.fails('page_screenshot', request);
    expect(await refusal({ hide: ['p', 'a[['] })).toEqual({
      code: 'INVALID_INPUT',
      message: 'hide: "a[[" is not a valid CSS selector.',
    });
    for (const request of [{ mask: ['[value^=h]'] }, { hide: ['body:has([value^=x])'] }, { mask: ['[/*]*/value^=h]'] }])
      expect((await refusal(request)).code).toBe('SELECTOR_REFUSED');
  });

  test.each(PLACES)(
    'freeze ends finite animations, and holds endless ones at their start for the picture, $place',
    async ({ inFront }) => {
      const css = `@keyframes turn{from{background:${rgb(LIME)}}1%,99%{background:red}to{background:blue}}
      .endless{animation:turn 5s infinite}.finite{animation:turn 900s forwards}`;
      const both = html(box('endless') + box('finite'), css);
      const { page } = await world.open(
        `${both}<iframe style="border:0" src="${world.site.add(both, world.site.other)}"></iframe>`,
        { inFront },
      );
      const picture = await pixels({ freeze: true });
      expect([25, 75, 125, 175].map((y) => picture.at(50, y))).toEqual([LIME, BLUE, LIME, BLUE]);
      const states = () =>
        document.getAnimations().map(({ playState, playbackRate }) => `${playState} ${playbackRate}`);
      expect(await (await page()).evaluate(states)).toEqual(['running 1', 'finished 1']);
    },
  );

  test('the caret is in no picture, in editable content or in a frame', async () => {
    const css = '*{caret-color:red!important;caret-animation:manual;outline:0;font-size:80px}';
    const framed = world.site.add(html('<input id=field>', css), world.site.other);
    const { page } = await world.open(
      html(`<div id=field contenteditable style="padding:9px"><b>a</b></div><iframe src="${framed}"></iframe>`, css),
      { inFront: true },
    );
    await (await page()).click('#field');
    for (const frame of await framesOf(await page())) {
      await frame.evaluate('field.focus()');
      expect((await pixels()).count(RED, 60)).toBe(0);
      expect(await frame.evaluate('[document.activeElement.id, getComputedStyle(field).caretColor]')).toEqual([
        'field',
        'rgb(255, 0, 0)',
      ]);
    }
  });

  test('a frame that does not answer is covered, with a warning', async () => {
    const stuck = `<input name=cvc value=123 style="color:red;font-size:40px"><script>onmessage = () => { for (const end = Date.now() + 7000; Date.now() < end; ); }</script>`;
    const { page } = await world.open(html(`<iframe src="${world.site.add(stuck, world.site.other)}"></iframe>`));
    await (await page()).evaluate("frames[0].postMessage(0, '*')");
    const { image, warnings } = await shoot();
    expect((await decode(image)).count(RED, 90)).toBe(0);
    expect(warnings).toEqual([expect.stringContaining('A frame is grey')]);
  });

  test('all is undone when the host is killed during a capture', async () => {
    const body = `<input type=password value=x>${box('private')}<div class=gone style="height:30000px"></div>`;
    const page = await (await world.open(html(body))).page();
    const before = await page.evaluate(pageState);
    let during;
    const onprogress = () => {
      during ??= page.evaluate(pageState).finally(() => process.kill(world.user.hostPid(), 'SIGKILL'));
    };
    await world.agent.fails('page_screenshot', { fullPage: true, mask: ['.private'], hide: ['.gone'] }, { onprogress });
    expect((await during).markup).not.toBe(before.markup);
    await expect.poll(() => page.evaluate(pageState), { timeout: 30_000 }).toEqual({ ...before, ...WITHOUT_SESSION });
  });
});
