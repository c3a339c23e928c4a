// The pointer and the keyboard: real in Chrome, and from a script in Firefox. acting.test.ts runs these in its browsers.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, onTestFinished, test } from 'vitest';
import { decode, difference, near } from '../rig/pixels.ts';
import { until } from '../rig/until.ts';

const SORTABLE = readFileSync(createRequire(import.meta.url).resolve('sortablejs/Sortable.min.js'), 'utf8');

/** The cases for both browsers. Only one of Firefox's drags is in a tab behind, where it takes seconds. */
export function pointerCases(world, name) {
  const { show, call, click, tree } = world;
  const hover = (selector) => call('page_hover', { target: { selector } });
  const drag = (from, to) => call('page_drag', { from: { text: from }, to: { text: to } });
  const activeTabs = async () => (await world.user.hands('tabs.query', { active: true })).map(({ id }) => id);
  const closeLater = ({ opened = [] }) =>
    onTestFinished(() => Promise.all(opened.map(({ tab }) => world.user.hands('tabs.remove', tab))));

  test('a hover stays for a picture and a click, and ends with the next', async () => {
    const sheet = world.site.add(
      (_request, response) =>
        response
          .writeHead(200, { 'content-type': 'text/css', 'access-control-allow-origin': '*' })
          .end('p:hover b { display: inline }'),
      world.site.other,
    );
    const { read } = await show(`<style>body, ul { margin: 0; padding: 0 } li button, b, i { display: none }
        @media screen { li { height: 60px; &:hover { background: #f00 } } .a\\:hover:hover button { display: inline } }</style>
      <script>const own = new CSSStyleSheet(); own.replaceSync('li:hover i { display: inline }'); document.adoptedStyleSheets = [own]</script>
      <link rel="stylesheet" href="${sheet}">
      <ul><li class="a:hover" onmouseleave="window.left = true">Chat <i>new</i> <button onclick="this.append('d')">Delete</button></li></ul>
      <p>Help <b>Tip</b></p><iframe src="${world.site.add('<h1>Inner</h1>', world.site.other)}"></iframe>`);
    expect((await hover('li')).warnings).toEqual([]);
    expect(near((await decode((await call('page_screenshot')).image)).at(600, 30), [255, 0, 0], 20)).toBe(true);
    await click({ text: 'Delete' });
    expect(await tree()).toMatch(/Chat new.*"Deleted"/s);
    await hover('p');
    expect([await tree(), await read('window.left')]).toEqual([expect.stringMatching(/^(?!.*Delete).*Tip/s), true]);
    await hover('h1');
    expect(await tree()).not.toContain('Tip');
  });

  test.each([
    ['native drag and drop', false],
    ['pointer events', true],
  ])('a list of SortableJS is reordered by %s', async (_how, forceFallback) => {
    const items = ['One', 'Two', 'Three', 'Four'].map((text) => `<p style="padding:8px">${text}</p>`).join('');
    const { read } = await show(
      `<div id="list">${items}</div><script>${SORTABLE}</script>
      <script>new Sortable(list, { forceFallback: ${forceFallback}, onEnd: (event) => (window.to = event.newIndex) })</script>`,
      { background: name === 'chrome' || !forceFallback },
    );
    expect((await drag('One', 'Three')).warnings).toEqual([]);
    expect(await read('[list.textContent, window.to]')).toEqual(['TwoThreeOneFour', 2]);
  });

  test('a slider that captures the pointer follows a drag', async () => {
    const { read } = await show(
      `<p onpointerdown="this.setPointerCapture(event.pointerId)"
        onpointermove="if (this.hasPointerCapture(event.pointerId)) window.y = event.clientY">Knob</p>
      <p style="position:fixed;top:290px;height:20px;margin:0">End</p>`,
      { background: false },
    );
    await drag('Knob', 'End');
    expect(Math.abs((await read('window.y')) - 300)).toBeLessThanOrEqual(2);
  });

  test('a drag carries its data into a frame far below, and none starts in a sensitive field', async () => {
    const zone = `<h1 ondragover="event.preventDefault()" ondrop="this.append(event.dataTransfer.getData('x/card'))">Done </h1>`;
    await show(
      `<p draggable="true" ondragstart="event.dataTransfer.setData('x/card', 'with 7')"
      ondragend="this.append(' ended')">Card</p><h2 onclick="this.append(' hit')">Wall</h2>
      <input autocomplete="cc-number" aria-label="Number" value="4242424242424242">
      <iframe style="margin-top:2000px" src="${world.site.add(zone, world.site.other)}"></iframe>`,
      { background: name === 'chrome' },
    );
    const refused = await world.agent.fails('page_drag', { from: { text: 'Number' }, to: { text: 'Wall' } });
    expect(refused.message).toContain('cannot be dragged');
    expect((await drag('Card', 'Done')).warnings).toEqual([]);
    await click('h2');
    expect(await tree()).toMatch(/Card ended.*Wall hit.*Done with 7/s);
  });

  test('a key for a frame in a closed shadow root is refused, and Tab leaves that frame', async () => {
    const { read } = await show(`<span id="host"></span><input id="next"><script>
      var frame = host.attachShadow({ mode: 'closed' }).appendChild(document.createElement('iframe'))</script>`);
    await read('frame.focus()');
    expect((await world.agent.fails('page_press', { key: 'a' })).message).toContain('No key was pressed');
    await world.press('Tab');
    expect(await read('document.activeElement.id')).toBe('next');
  });

  test('a pop-up or a copy works, or the answer says that it did not, and the user keeps their tab', async () => {
    const next = world.site.add('<title>Next</title>');
    const { read } = await show(`<button id="tab" onclick="window.open('${next}')">Tab</button>
      <button id="sized" onclick="window.got = !!window.open('about:blank', 'p', 'width=400,height=300')">Sized</button>
      <button id="copy" onclick="navigator.clipboard.writeText('x').then(() => (window.copied = true))">Copy</button>`);
    const front = await activeTabs();
    const inTab = await click('#tab');
    closeLater(inTab);
    expect(inTab.opened).toMatchObject([{ url: next, title: 'Next' }]);
    await until("the user's tab", async () => `${await activeTabs()}` === `${front}`);
    const [copy, sized] = [await click('#copy'), await click('#sized')];
    closeLater(sized);
    if (name === 'chrome') {
      expect([inTab.warnings, copy.warnings, sized.warnings, sized.opened.length]).toEqual([[], [], [], 1]);
      expect(await read('[window.got, window.copied]')).toEqual([true, true]);
    } else {
      expect(inTab.warnings).toEqual([expect.stringContaining('opened in a new tab instead')]);
      expect(copy.warnings).toEqual([expect.stringContaining('Nothing was copied')]);
      expect(sized.warnings).toEqual([expect.stringContaining('blocked it')]);
    }
  });
}

/** The cases for Chrome alone. */
export function trustedCases(world) {
  const { show, call, click, press, tree } = world;
  const fails = (tool, args) => world.agent.fails(tool, args);
  const TELLING = `<body style="margin:0"><button style="margin:90px;width:12px;height:12px;padding:0" aria-label="Go"
    onclick="out.append(' click ' + (event.isTrusted && navigator.userActivation.isActive))"
    onkeydown="out.append(' ' + event.code + ' ' + event.isTrusted)"></button><p id="out"></p>`;

  test('the first click and key are trusted, in a frame of another site, when zoomed and on a phone', async () => {
    const { tab } = await show(
      `<iframe style="margin-left:500px" src="${world.site.add(TELLING, world.site.other)}"></iframe>`,
    );
    await click({ text: 'Go' });
    await press('/');
    await world.user.hands('tabs.setZoom', tab, 1.5);
    await click({ text: 'Go' }).finally(() => world.user.hands('tabs.setZoom', tab, 0));
    await call('page_emulate', { viewport: { width: 390, height: 700 }, scale: 2, mobile: true });
    await click({ text: 'Go' });
    expect(await tree()).toContain('click true Slash true click true click true');
  });

  test('where Chrome refuses the debugger, a script clicks and the answer says so', async () => {
    const frame = await world.user.hands('runtime.getURL', 'frame.html');
    await show(`${TELLING}<object data="${frame}"></object>`, { background: false });
    expect((await click('button')).warnings).toEqual([expect.stringMatching(/another extension.*from a script/)]);
    expect(await tree()).toContain('click false');
  });

  test('a drag whose destination goes away is called off', async () => {
    const { read } = await show(`<p draggable="true" ondragstart="setTimeout(() => bin.remove())"
      ondragend="window.effect = event.dataTransfer.dropEffect">Card</p><p id="bin">Bin</p>`);
    expect((await fails('page_drag', { from: { text: 'Card' }, to: { text: 'Bin' } })).message).toContain('called off');
    expect(await read('window.effect')).toBe('none');
  });

  test('a click that finds the page busy is not said to have been sent', async () => {
    let waiting;
    const hang = world.site.add((_request, response) => (waiting = response));
    await show(
      `<button onmouseover="const wait = new XMLHttpRequest(); wait.open('GET', '${hang}', false); wait.send()">Go</button>`,
    );
    expect((await fails('page_click', { target: { text: 'Go' } })).message).toContain('nothing was pressed');
    waiting.end();
  });

  test('a point of a picture is hit after the bar has come in', async () => {
    const { read } = await show(
      `<button style="position:fixed;bottom:0;left:0;height:20px" onclick="window.hit = true">Low</button>`,
      { background: false },
    );
    const { height } = await decode((await call('page_screenshot')).image);
    await call('page_click', { point: { x: 10, y: height - 10 } });
    expect(await read('window.hit')).toBe(true);
  });

  test('a page that keeps every event to itself gets each once', async () => {
    const { read } = await show(`<button>Go</button><script>var heard = [];
      for (const type of 'pointerover pointermove mousemove pointerdown mousedown pointerup mouseup click keydown keyup'.split(' '))
        addEventListener(type, (event) => (event.stopImmediatePropagation(), heard.push(type)), true)</script>`);
    await click('button');
    await press('Escape');
    expect((await read('heard')).filter((type) => /click|down/.test(type)).join()).toBe(
      'pointerdown,mousedown,click,keydown',
    );
  });

  test("no key or button reaches the user's clipboard, copies a secret, or works the browser", async () => {
    const { read } =
      await show(`<input id="note" value="mine"><input id="code" autocomplete="one-time-code" value="314159">
      <button id="paste" onclick="navigator.clipboard.readText().then((text) => (note.value += text))">Paste</button>
      <button id="copy" onclick="navigator.clipboard.writeText(code.value)">Copy</button>
      <button id="old" onclick="code.select(); document.execCommand('copy')">Old</button>
      <select id="list"><option>One<option>Two</select><script>var clipboard = navigator.clipboard.readText.bind(navigator.clipboard)</script>`);
    await world.user.driver
      .defaultBrowserContext()
      .overridePermissions(world.site.origin, ['clipboard-read', 'clipboard-sanitized-write']);
    onTestFinished(() => world.user.driver.defaultBrowserContext().clearPermissionOverrides());
    const { tabs } = await call('tab_list');
    await click('#note');
    await press('Control+a', 'Control+c', 'Control+t', 'Control+w');
    for (const key of ['Control+v', 'Meta+Shift+V', 'Shift+Insert'])
      expect((await fails('page_press', { key })).message).toContain('clipboard');
    await press('Tab');
    for (const key of ['Control+c', 'Shift+Delete'])
      expect((await fails('page_press', { key })).message).toContain('cannot be copied');
    const warnings = [];
    for (const selector of ['#paste', '#copy', '#old', '#list']) warnings.push(...(await click(selector)).warnings);
    expect(warnings.join('\n')).toMatch(/user's clipboard.*\nNothing was copied.*\nNothing was copied.*\n.*page_fill/);
    expect(await read('clipboard().then((text) => [text, note.value, code.value])')).toEqual([
      'mine',
      'mine',
      '314159',
    ]);
    expect((await call('tab_list')).tabs).toEqual(tabs);
  });

  test('a site with the clipboard permission can copy, and reads nothing until its tab is let go', async () => {
    const { origin, other } = world.site;
    const settings = await world.user.driver.newPage();
    await settings.goto('chrome://settings/content/clipboard');
    // This is what the user's "Allow" stores. A permission that DevTools grants would outrank every setting.
    for (const site of [origin, other])
      await settings.evaluate(
        `chrome.send('setCategoryPermissionForPattern', ['${site}', '', 'clipboard', 'allow', false])`,
      );
    await settings.close();
    const reader = `<script>var paste = navigator.clipboard.readText.bind(navigator.clipboard);
      var tryPaste = () => paste().catch((error) => error.message).then((text) => document.body.append(text))</script>`;
    const next = world.site.add(`<body>Tried: ${reader}<script>tryPaste()</script>`, other);
    await show(`${reader}<a href="${next}">Next</a>
      <button onclick="navigator.clipboard.writeText('mine').then(() => this.append(' done')).then(tryPaste)">Copy</button>
      <iframe allow="clipboard-read" src="${world.site.add(`${reader}<button onclick="tryPaste()">Inner</button>`, other)}"></iframe>`);
    await click({ text: 'Copy' });
    await click({ text: 'Inner' });
    await until('both refusals', async () => /Copy done.*permission denied.*permission denied/s.test(await tree()));
    await click('a');
    await until('the refusal', async () => /Tried:.*permission denied/s.test(await tree()));
    await world.user.stopBackground();
    const state = "navigator.permissions.query({ name: 'clipboard-read' }).then(({ state }) => state)";
    const page = (await world.user.driver.pages()).find((one) => one.url() === next);
    await until('the permission to be back', async () => (await page.evaluate(state)) === 'granted');
    await until('the link', () => call('tab_list'));
  });

  test.each([
    ['field.addEventListener', 'stopImmediatePropagation'],
    ['addEventListener', 'stopImmediatePropagation'],
    ['addEventListener', 'stopPropagation'],
  ])('a key that opens a part of the browser is cancelled after %s and %s', async (listen, stop) => {
    const { read } = await show(`<input id="field"><script>var last;
      ${listen}('keydown', (event) => (last = event).${stop}(), true); field.focus()</script>`);
    await press('ArrowDown');
    expect(await read('[last.isTrusted, last.defaultPrevented]')).toEqual([true, true]);
  });

  test("an arrow key shows nothing of the browser's autofill", async () => {
    await show('<body style="margin:0"><form><input name="city" style="width:300px;height:60px"></form>', {
      background: false,
    });
    await click('input');
    await press('O', 's', 'Enter');
    await click('input');
    const empty = await call('page_screenshot', { format: 'png' });
    await press('ArrowDown', 'ArrowDown');
    expect(await difference(empty.image, (await call('page_screenshot', { format: 'png' })).image)).toBeUndefined();
  });

  test("Cancel on Chrome's bar stops actions until the user resumes", async () => {
    const { read } = await show('<button onclick="hits++">Go</button><script>var hits = 0</script>');
    onTestFinished(() => world.desk.cli(['resume']));
    await click('button');
    const { left, top, width } = await world.user.hands('windows.getLastFocused');
    // The cross at the end of the bar does the same as its Cancel, and its place depends on no font.
    await until('the bar to be closed', async () => {
      await world.desk.run('xdotool', ['mousemove', `${left + width - 32}`, `${top + 115}`, 'click', '1']);
      return call('tab_list').then(() => false, Boolean);
    });
    expect(await fails('page_click', { target: { text: 'Go' } })).toMatchObject({
      code: 'BLOCKED_BY_USER',
      message: expect.stringContaining('Cancel'),
    });
    await world.desk.cli(['resume']);
    await click('button');
    expect(await read('hits')).toBe(2);
  });
}
