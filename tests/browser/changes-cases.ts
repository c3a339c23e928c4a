// `changes`, `errors` and page_steps. acting.test.ts runs these in its browsers, in tabs behind.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';

/** Whether a new page has come to rest within a second depends on the machine. */
const withoutRefs = ({ changes }) =>
  changes?.replace(/ \[ref=\w+\]|^\(The page may still be loading\.\)\n/g, '').split('\n');
const refOf = (text, name) => new RegExp(`"${name}".*?ref=(\\w+)`).exec(text)[1];
const click = (text) => ({ action: 'click', target: { text } });

const COUNTER = `<div id=app></div><script>
  let total = 0;
  const draw = () => (app.innerHTML = '<button>Add one</button> <button>Nothing</button><p>Total ' + total);
  app.onclick = ({ target }) => ((total += target.textContent === 'Add one'), draw());
  draw()</script>`;

export function changesCases(world) {
  const { show, call } = world;
  const fails = (tool, args) => world.agent.fails(tool, args);

  test('a part of a snapshot has at most 32,000 bytes as it is sent', async () => {
    await show(`<meta charset=utf-8>${'<p>„Größe“ \\ "注文" <a href=#>🛒 mehr</a></p>'.repeat(600)}`);
    const { parts } = await call('page_snapshot');
    const bytes = Buffer.byteLength(world.agent.transcript.at(-1));
    expect([parts > 1, bytes > 28_000, bytes <= 32_000]).toEqual([true, true, true]);
  });

  test('an action says what came and went, and its refs outlive a redraw', async () => {
    await show('');
    const arrival = await call('page_navigate', { url: world.site.add(COUNTER) });
    expect(withoutRefs(arrival)).toEqual(['+ button "Add one"', '+ button "Nothing"', '+ text "Total 0"']);
    const target = { ref: refOf(arrival.changes, 'Add one') };
    expect(withoutRefs(await call('page_click', { target }))).toEqual(['- text "Total 0"', '+ text "Total 1"']);
    expect(await world.click({ text: 'Nothing' })).toEqual({ tab: arrival.tab, warnings: [] });
    expect((await call('page_click', { target })).changes).toContain('+ text "Total 2"');
    expect(refOf(await world.tree(), 'Add one')).toBe(target.ref);
  });

  test('changes count from the last snapshot, in frames too, and a key says where the focus went', async () => {
    const inner = world.site.add('<button onclick="this.after(`Inner news`)">Inner</button>', world.site.other);
    const { read } = await show(
      `<p id=p>Old</p><input aria-label=One><input aria-label=Two><iframe src="${inner}"></iframe>`,
    );
    await read('p.textContent = "Seen"');
    await world.tree();
    await read('p.after("Unseen")');
    expect(withoutRefs(await world.click({ text: 'Inner' }))).toEqual(['+ text "Unseen"', '+ text "Inner news"']);
    expect(withoutRefs(await world.fill({ text: 'One' }, 'typed'))).toEqual([
      '- textbox "One"',
      '+ textbox "One" [filled] [focused]',
    ]);
    expect(withoutRefs(await world.press('Tab'))).toEqual(['+ textbox "Two" [focused]']);
  });

  test('a toast that has come and gone is in the next answer, once', async () => {
    const { read } = await show('<button>Save</button><div id=live role=status></div>');
    const flash = (show, hide) => read(`(async () => { ${show}; await 0; await 0; ${hide} })()`);
    await flash('live.textContent = "The name is taken"', 'live.textContent = ""');
    expect(withoutRefs(await world.click('button'))).toEqual(['+ announcement "The name is taken" [gone]']);
    await flash(
      `document.body.insertAdjacentHTML('beforeend', '<p id=t style="position:fixed">Saved</p>')`,
      't.remove()',
    );
    expect(await world.tree()).toContain('- announcement "Saved" [gone]');
    expect((await world.click('button')).changes).toBeUndefined();
    await read('document.querySelector("button").onclick = () => (live.textContent = "Wrong password")');
    expect(withoutRefs(await world.click('button'))).toEqual(['+ text "Wrong password"']);
    expect(withoutRefs(await world.click('button'))).toEqual(['+ announcement "Wrong password"']);
    await read('document.querySelector("button").onclick = () => live.replaceWith(live.cloneNode(true))');
    expect((await world.click('button')).changes).toBeUndefined();
  });

  test('a page of 200,000 nodes is not read whole after a click, which still says what came', async () => {
    await show('');
    const page = `<button onclick="document.body.insertAdjacentHTML('beforeend', '<h2>The news</h2>')">Go</button><h1 onclick="rows.firstChild.remove()">Long</h1>
      <div id=rows></div><div id=rest hidden></div>
      <script>rows.innerHTML = '<p>A row</p>'.repeat(1000); rest.innerHTML = '<p>A row</p>'.repeat(99000)</script>`;
    const { changes } = await call('page_navigate', { url: world.site.add(page) });
    expect(changes).toMatch(/\+ button "Go".*There is more/s);
    expect(changes.length).toBeLessThanOrEqual(3000);
    expect(withoutRefs(await world.click('button'))).toEqual([
      expect.stringContaining('too large'),
      '+ heading "The news" [level=2]',
    ]);
    expect((await world.click('h1')).changes).toMatch(/too large.*has changed/);
  });

  test('errors are told once, five at most, and without a password', async () => {
    await show('');
    const arrival = await call('page_navigate', {
      url: world.site.add(`<input type=password id=pass><button id=one onclick="console.warn('mild'); console.error('bad ' + pass.value); fetch('/missing')">1</button>
        <button id=many onclick="for (let n = 0; n < 8; n++) console.error('number ' + n)">2</button><script>throw new Error('at load')</script>`),
    });
    expect(arrival.errors).toMatchObject([{ source: 'exception', text: expect.stringContaining('at load') }]);
    expect((await world.fill('#pass', 'hunter2-secret')).errors).toBeUndefined();
    const first = (await world.click('#one')).errors;
    const told = [...first];
    // The browser can log a failed request a moment after its end.
    await expect
      .poll(async () => told.push(...((await call('page_hover', { target: { selector: '#one' } })).errors ?? [])))
      .toBe(2);
    expect(told).toMatchObject([
      { source: 'console', text: 'bad …' },
      { source: 'request', url: `${world.site.origin}/missing` },
    ]);
    const many = await world.click('#many');
    expect([many.errors.map(({ text }) => text.at(-1)).join(''), many.warnings]).toEqual([
      '01234',
      [expect.stringContaining('3 more')],
    ]);
  });

  test('steps go through a form, a dialog and two pages, and answer once', async () => {
    const last = world.site.add(
      `<title>Last</title><button onclick="if (confirm('Sure?')) setTimeout(() => this.after(location.search), 50)">Order</button>`,
    );
    const form = `<form action="${last}"><input name=q aria-label=Item></form><script>console.error('on the way')</script>`;
    writeFileSync(join(world.desk.project, 'steps.html'), form);
    await show('');
    const answer = await call('page_steps', {
      steps: [
        { action: 'navigate', url: pathToFileURL(join(world.desk.project, 'steps.html')).href },
        { action: 'fill', target: { text: 'Item' }, text: 'tea' },
        { action: 'press', key: 'Enter' },
        click('Order'),
        { action: 'dialog', accept: true },
        { action: 'wait', target: { text: '?q=tea' } },
      ],
      look: true,
    });
    expect(answer).toMatchObject({
      done: 6,
      navigated: { title: 'Last' },
      errors: [{ text: 'on the way' }],
      warnings: [],
    });
    expect([answer.dialog, answer.image.length > 0]).toEqual([undefined, true]);
    expect(withoutRefs(answer)).toEqual([expect.stringContaining('+ button "Order"'), '+ text "?q=tea"']);
  });

  test('the first step that fails ends them, and the error says what was done and what changed', async () => {
    const { read } = await show(COUNTER);
    const steps = [
      click('Add one'),
      click('Add one'),
      { action: 'fill', target: { text: 'Nothing' }, text: 'x' },
      click('Add one'),
    ];
    const { code, message } = await fails('page_steps', { steps });
    expect(code).toBe('TARGET_NOT_ACTIONABLE');
    expect(message).toMatch(
      /^steps\[2\] \(fill\) failed: .*Done: steps\[0\] \(click\), steps\[1\] \(click\)\. Not tried: steps\[3\].*\+ text "Total 2"$/s,
    );
    expect(await read('total')).toBe(2);
    const wrongRole = await fails('page_click', { target: { role: 'link', text: 'Nothing' } });
    expect(wrongRole.message).toContain('Without the role, the text matches button "Nothing" [ref=');
  });

  test("a dialog's own button wins over its twin behind the dialog", async () => {
    const { read } = await show(`<button onclick="document.title = 'page'; layer.hidden = false">Delete</button>
      <div id=layer hidden style="position:fixed;inset:0;background:#0008"><p style="margin:99px">Sure? <button onclick="document.title = 'dialog'">Delete</button></div>`);
    expect(withoutRefs(await world.click({ text: 'Delete' }))).toEqual([
      expect.stringContaining('in front'),
      '+  text "Sure?"',
      '+  button "Delete"',
    ]);
    await world.click({ text: 'Delete' });
    expect(await read('document.title')).toBe('dialog');
  });

  test('find searches the whole page and its frames, and values shows all but a password', async () => {
    const rows = Array.from({ length: 900 }, (_, at) => `<tr><td>Order ${at}<td><a href="/edit/${at}">Edit</a>`).join(
      '',
    );
    const inner = world.site.add(
      '<nav aria-label=Help><a href=/a>About order 899</a><a href=/b>Other</a></nav>',
      world.site.other,
    );
    await show(
      `<form><input aria-label=Town value=Rome><input aria-label=Pass type=password value=hunter2></form><table>${rows}</table><iframe src="${inner}"></iframe>`,
    );
    const linesOf = async (args) =>
      (await call('page_snapshot', args)).tree.replace(/ \[(ref|url)=.*/g, '').split('\n');
    expect(await linesOf({ find: 'order 899' })).toEqual([
      '- table',
      '  - row',
      '    - cell "Order 899"',
      '    - cell',
      '      - link "Edit"',
      '- iframe',
      '  - navigation "Help"',
      '    - link "About order 899"',
    ]);
    expect((await linesOf({ target: { selector: 'form' }, values: true })).slice(-2)).toEqual([
      '  - textbox "Town" [filled] [value="Rome"]',
      '  - textbox "Pass" [type=password] [filled]',
    ]);
    expect(await linesOf({ find: 'hunter', values: true })).toEqual(['']);
  });

  test('arguments are taken as clients send them', async () => {
    const { tab, read } = await show('<button onclick="document.title += 1">Go</button><input id=note value=old>');
    await call('page_click', {
      tab: `${tab}`,
      target: '{"selector":"button"}',
      look: 'false',
      wait_for_previous: true,
    });
    await call('page_click', {
      tab: null,
      target: { ref: '', selector: 'button', text: '', nth: 0 },
      point: null,
      modifiers: [],
    });
    await call('page_steps', {
      steps: JSON.stringify([{ action: 'fill', target: { selector: '#note' }, text: '', fields: [], key: null }]),
    });
    expect(await read('[document.title, note.value]')).toEqual(['11', '']);
  });
}
