import { text } from 'node:stream/consumers';
import { beforeAll, describe, expect, test } from 'vitest';
import { BROWSERS } from '../rig/desktop.ts';
import { slowly } from '../rig/site.ts';
import { changesCases } from './changes-cases.ts';
import { changingSiteCases } from './changing-sites.ts';
import { testFilling } from './filling.ts';
import { gestureCases } from './gesture-cases.ts';
import { pointerCases, trustedCases } from './real-input-cases.ts';
import { testUploading } from './uploading.ts';
import { useActions } from './use-actions.ts';

const logging = (types) => `<script>var log = [];
  for (const type of '${types}'.split(' ')) addEventListener(type, (e) => e.target.id && log.push(type + ':' + e.target.id), true);
</script>`;
const shadow = (html) => `<div><template shadowrootmode="open">${html}</template></div>`;

describe.each(BROWSERS)('acting in %s', (name) => {
  const world = useActions(name, { oneProcess: true, size: [800, 720] });
  const { show, call, click, fill, press, tree } = world;
  const fails = (tool, args) => world.agent.fails(tool, args);
  const frame = (html, style = '') =>
    `<iframe style="${style}" src="${world.site.add(html, world.site.other)}"></iframe>`;
  beforeAll(() => world.desk.configure({ audit: { enabled: false } }));

  test.each([true, false])('sends what a mouse and keyboard send, once each (behind: %s)', async (background) => {
    const types =
      'pointerdown mousedown pointerup mouseup click dblclick contextmenu focus blur beforeinput input change';
    const { read } = await show(`<input id="a"><button id="b">Go</button>${logging(types)}`, { background });
    await fill('#a', 'x');
    await click('#b');
    expect((await read('log.splice(0)')).join(' ')).toBe(
      'pointerdown:a mousedown:a focus:a pointerup:a mouseup:a click:a beforeinput:a input:a pointerdown:b mousedown:b change:a blur:a focus:b pointerup:b mouseup:b click:b',
    );
    await click('#b', { count: 2 });
    await click('#b', { button: 'right' });
    expect((await read('log')).filter((one) => /click|menu/.test(one)).join(' ')).toBe(
      'click:b click:b dblclick:b contextmenu:b',
    );
  });

  test('fills tracked inputs, selects, checkboxes, dates and editable content', async () => {
    const { read } = await show(`<label for="n">Name</label><input id="n" value="old">
      <select id="s"><option>One<option value="2">Two</select><label><input type="checkbox" id="c"> Agree</label>
      <input type="date" id="d"><input type="number" id="q"><div id="e" contenteditable><p>old <b>words</b></p></div>
      <script>
        const native = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value');
        let tracked = n.value; var state;
        Object.defineProperty(n, 'value', { get: () => native.get.call(n), set(v) { tracked = v; native.set.call(n, v); } });
        n.oninput = () => { if (n.value !== tracked) n.value = state = n.value.toUpperCase(); };
      </script>`);
    await fill({ text: 'Name' }, 'ada');
    await fill('#s', 'two');
    await fill({ text: 'Agree' }, 'true');
    await fill('#d', '2030-01-02');
    await fill('#q', '1');
    await press('.', '5');
    await fill('#e', 'new text');
    await press('Backspace', '!');
    expect(await read('[state, s.value, c.checked, d.value, q.value, e.textContent]')).toEqual([
      'ADA',
      '2',
      true,
      '2030-01-02',
      '1.5',
      'new tex!',
    ]);
    expect((await fails('page_fill', { target: { selector: '#d' }, text: 'soon' })).message).toContain('2030-12-31');
    expect(await read('d.value')).toBe('2030-01-02');
  });

  testFilling(world, name);
  testUploading(world, name);

  test('keys edit, toggle, choose, close and submit', async () => {
    const done = world.site.add('<title>Done</title>');
    const { read } = await show(`<form action="${done}"><input id="a" name="a"><input type="checkbox" id="c">
      <select id="s"><option>One<option>Two</select><button type="button" onclick="d.showModal()">Open</button><button>Send</button>
      </form><dialog id="d"><button>In</button></dialog>`);
    await fill('#a', 'gone');
    await press('Control+a', 'b', 'c', 'ArrowLeft', 'Backspace', 'Tab', 'Space', 'Tab', 'ArrowDown', 'Tab', 'Enter');
    expect(await read('[a.value, c.checked, s.value, d.open]')).toEqual(['c', true, 'Two', true]);
    await press('Escape');
    await click('#a');
    expect((await press('Enter')).navigated).toEqual({ url: `${done}?a=c`, title: 'Done' });
  });

  test('Tab goes through shadow roots and frames, both ways', async () => {
    const field = (label) => `<input aria-label="${label}">`;
    await show(field('A') + shadow(field('B')) + frame(field('C') + field('D')) + field('E'));
    await click({ text: 'A' });
    let order = '';
    for (const key of ['Tab', 'Tab', 'Tab', 'Tab', 'Shift+Tab']) {
      await press(key);
      order += [...(await tree()).matchAll(/textbox "(.)" \[focused/g)].map((match) => match[1]).join('+');
    }
    expect(order).toBe('BCDED');
  });

  test('reaches into a frame far below, by target and by point', async () => {
    const inner = `<body style="margin:0"><button style="width:100px;height:50px" onclick="this.textContent += '!'">Hit</button>
      <input oninput="out.textContent = 'Got ' + this.value.length"><p id="out"></p>`;
    await show(
      `<body style="margin:0"><div style="height:3000px"></div>${frame(inner, 'border:10px solid;margin-left:200px')}<div style="height:3000px"></div>`,
    );
    await click({ role: 'button', text: 'Hit' });
    await fill({ role: 'textbox' }, 'ab');
    await press('c');
    expect((await call('page_scroll', { to: { x: 0, y: 2900 } })).position).toEqual({ x: 0, y: 2900 });
    await call('page_click', { point: { x: 260, y: 135 } });
    expect(await tree()).toMatch(/Hit!!.*Got 3/s);
  });

  test('waits for a target, and refuses one that is ambiguous or covered', async () => {
    const { read } = await show(`<button>Same</button><button>Same</button><p id="late" hidden>Ready</p>
      <button id="go" onclick="setTimeout(() => { late.hidden = false; veil.hidden = false; }, 500)">Go</button>
      <div id="veil" hidden style="position:fixed;inset:0">Cookies <textarea>private</textarea></div>`);
    expect((await call('page_count', { target: { text: 'Same' } })).count).toBe(2);
    expect(await fails('page_click', { target: { text: 'Same' } })).toMatchObject({
      code: 'TARGET_AMBIGUOUS',
      message: expect.stringContaining('[ref='),
    });
    expect((await fails('page_wait', { target: { text: 'Ready' }, timeoutMs: 0 })).code).toBe('TIMEOUT');
    await click('#go');
    await call('page_wait', { target: { text: 'Ready' } });
    const { code, message } = await fails('page_click', { target: { selector: '#go' } });
    expect([code, message]).toEqual([
      'TARGET_NOT_ACTIONABLE',
      expect.stringContaining('covered by div#veil "Cookies" '),
    ]);
    await read('veil.remove()');
    await call('page_wait', { target: { selector: '#veil' }, state: 'hidden' });
  });

  test('a snapshot has roles, names, states and text, and no value', async () => {
    await show(`<h1>Title</h1><p>Some <b>words</b></p><p hidden>unseen</p>
      <label><input type="checkbox" checked> Send <input id="v" value="VALUE1"> copies</label>
      <button aria-labelledby="v t" disabled></button><textarea id="t">VALUE2</textarea>
      <h2>Note <span contenteditable>VALUE3</span></h2><div role="textbox">VALUE4</div>
      ${shadow('<a href="/">Deep</a>')}${frame('<input type="password" placeholder="Word" value="VALUE5">')}`);
    const outline = await tree();
    expect(outline).not.toMatch(/VALUE|unseen/);
    for (const line of [
      'heading "Title" [level=1]',
      'text "Some words"',
      'checkbox "Send copies" [checked]',
      'button [disabled]',
      'link "Deep"',
      '  - textbox "Word" [type=password]',
    ]) {
      expect(outline).toContain(line);
    }
    const [, ref] = /"Word".*ref=(\w+)/.exec(outline);
    expect((await call('page_count', { target: { ref } })).count).toBe(1);
  });

  test('a page of 50,000 elements is searched whole, and its snapshot is cut', async () => {
    const row = (i) => `<div><label for="f${i}">Row ${i}</label><input id="f${i}">${'<b>word </b>'.repeat(47)}</div>`;
    await show('<div>'.repeat(30) + Array.from({ length: 1000 }, (_, i) => row(i)).join(''));
    expect((await call('page_count', { target: { text: 'Row 999' } })).count).toBe(1);
    const snapshot = await call('page_snapshot');
    expect(snapshot.truncated).toBe(true);
    expect(snapshot.tree.length).toBeLessThan(41_000);
  });

  test('a tab behind renders for a snapshot and for a wait', async () => {
    const { read } = await show(`<p id="top"></p><div style="height:3000px"></div><p id="end">End</p><script>
      requestAnimationFrame(() => requestAnimationFrame(() => document.querySelector('#top').append('Drawn in a frame')));
      new IntersectionObserver(([{ isIntersecting }]) => {
        if (isIntersecting) end.innerHTML = '<button onclick="window.more = true">More</button>';
      }).observe(end)</script>`);
    expect(await tree()).toContain('Drawn in a frame');
    await call('page_scroll', { to: { x: 0, y: 3000 } });
    await click({ text: 'More' });
    expect(await read('window.more')).toBe(true);
  });

  test('a role finds a widget and not the native control behind it', async () => {
    await show('<select aria-hidden="true" style="width:1px;height:1px"></select><div role="combobox">Apple</div>');
    expect((await call('page_count', { target: { role: 'combobox' } })).count).toBe(1);
  });

  test('an editor that minds the window losing the focus still takes keys after a capture', async () => {
    const { read } = await show(`<textarea id="field"></textarea><script>var active, text = '';
      addEventListener('blur', () => (active = false));
      field.onfocus = () => (active = true);
      field.oninput = () => active && (text = field.value)</script>`);
    await click('#field');
    await call('page_screenshot');
    await press('a');
    expect(await read('text')).toBe('a');
  });

  test('links and forms that ask for a tab get one behind', async () => {
    const echo = world.site.add(async (request, response) => {
      response
        .writeHead(200, { 'content-type': 'text/html' })
        .end(`<title>${request.method} ${await text(request)}</title>`);
    });
    const { tab } = await show(
      `<a href="${echo}" target="_blank" onclick="event.stopPropagation()">Link</a>
      <form action="${echo}" method="post" target="_blank"><input name="q" value="1"><button>Post</button></form>`,
      { background: false },
    );
    expect((await click('a')).opened).toMatchObject([{ url: echo, title: 'GET' }]);
    expect((await click('button')).opened).toMatchObject([{ url: echo, title: 'POST q=1' }]);
    expect((await call('tab_list')).tabs.find(({ active }) => active).tab).toBe(tab);
  });

  changingSiteCases(world);
  changesCases(world);
  gestureCases(world, name);
  pointerCases(world, name);
  if (name === 'chrome') trustedCases(world);

  test('a click says that it navigated, closed the tab or met a dialog', async () => {
    const slow = world.site.add(slowly(700, 'text/html', '<title>Slow</title><button onclick="alert(1)">Ask</button>'));
    const closing = world.site.add('<button onclick="window.close()">Close</button>');
    const { tab } = await show(`<a id="a" href="${slow}">On</a><a id="b" target="_blank" href="${closing}">New</a>`, {
      background: false,
    });
    const { opened } = await click('#b');
    expect((await click('button', { tab: opened[0].tab })).closed).toBe(true);
    expect((await click('#a', { tab })).navigated.title).toBe('Slow');
    expect((await click('button')).dialog).toEqual({ type: 'alert', message: '1' });
  });
});
