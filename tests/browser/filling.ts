// The tests of page_fill that need the whole product. acting.test.ts runs them in its browsers, in tabs behind.
import { expect, test } from 'vitest';
import { codeMirror, drawnEditor, proseMirror } from '../pages/editors.ts';

const CODE = 'def f(x):\r\n    if (x:\r\n        return "😀"\r\n}';
const field = (selector, text) => ({ target: { selector }, text });

export function testFilling(world, name) {
  const { show, call, click, fill, press } = world;
  const refusal = (args) => world.agent.fails('page_fill', args);

  test.each([
    ['CodeMirror', codeMirror, '#editor'],
    ['ProseMirror', proseMirror, '#editor'],
    ['an editor that draws its own text', drawnEditor, { role: 'textbox' }],
  ])('a fill replaces all the text of %s, with indents and brackets as given', async (_, page, target) => {
    const { read } = await show(page());
    for (const text of ['(', `${CODE}\n${'  more\n'.repeat(150)}end`, '', 'print(6*7)']) {
      await fill(target, text);
      expect(await read('held()')).toBe(text.replaceAll('\r', ''));
    }
    await press('!');
    expect(await read('held()')).toBe('print(6*7)!');
  });

  test('several fields are filled in order, in frames too, with real typing in Chrome', async () => {
    const report = `oninput="top.postMessage([id, value, event.isTrusted].join(' '), '*')"`;
    const inner = world.site.add(`<input id="b" value="old" ${report}>`, world.site.other);
    const { read } = await show(`<input id="a" ${report}><iframe src="${inner}"></iframe>
      <input type="checkbox" id="c" onchange="d.hidden = false"><div style="height:2000px"></div><input id="d" hidden ${report}>
      <script>var log = []; onmessage = ({ data }) => typeof data === 'string' && log.push(data)</script>`);
    const fields = [field('#a', 'one'), field('#b', 'two'), field('#c', 'true'), field('#d', '😀')];
    expect((await call('page_fill', { fields })).warnings ?? []).toEqual([]);
    await expect
      .poll(async () => (await read('log')).sort())
      .toEqual(['a one', 'b two', 'd 😀'].map((entry) => `${entry} ${name === 'chrome'}`));
  });

  test('a failure says which fields were filled, also when a later one or a timer undoes one', async () => {
    const { read } = await show(`<input id="a"><input id="b" oninput="a.value = ''"><button>Go</button><input id="c">
      <input id="late" oninput="setTimeout(() => (value = 'old'), 30)">`);
    expect(await refusal({ fields: [field('#a', '1'), field('button', '2'), field('#c', '3')] })).toEqual({
      code: 'TARGET_NOT_ACTIONABLE',
      message: expect.stringMatching(/^fields\[1] failed: button.* Filled: fields\[0]\. Not tried: fields\[2]\.$/),
    });
    expect(await read('[a.value, c.value]')).toEqual(['1', '']);
    expect(await refusal({ fields: [field('#a', '2'), field('#b', '3')] })).toEqual({
      code: 'VALUE_REJECTED',
      message: expect.stringMatching(/^fields\[0] failed: .*holds nothing.* Filled: fields\[1]\.$/),
    });
    expect((await refusal(field('#late', 'new'))).message).toContain('holds "old"');
  });

  test('a checkbox that the page draws anew is judged by the one in its place', async () => {
    const { read } =
      await show(`<div id="list"></div><script>var on = { Tea: false, Milk: false, Locked: false, Done: false };
      const row = (name) => '<p><input type=checkbox aria-label=' + name + (on[name] ? ' checked>' : '>');
      const draw = () => (list.innerHTML = Object.keys(on).filter((name) => name !== 'Done' || !on.Done).map(row).join(''));
      list.onclick = (event) => { event.preventDefault(); const name = event.target.ariaLabel; on[name] = name !== 'Locked'; draw() };
      draw()</script>`);
    const refTo = async (label) => ({ ref: new RegExp(`"${label}".*ref=(\\w+)`).exec(await world.tree())[1] });
    await fill(await refTo('Milk'), 'true');
    await fill({ text: 'Tea' }, 'true');
    await fill(await refTo('Done'), 'true');
    expect((await refusal({ target: await refTo('Locked'), text: 'true' })).code).toBe('VALUE_REJECTED');
    expect(await read('on')).toEqual({ Tea: true, Milk: true, Locked: false, Done: true });
  });

  test('a code goes into a row of boxes, whether tabshot or the page shares it out', async () => {
    const row = (id, box) => `<p id="${id}">Code ${`<input style="width:2em" ${box}>`.repeat(4)}</p>`;
    const { read } = await show(`${row('a', 'maxlength="1" oninput="nextElementSibling?.focus()"')}
      ${row('b', 'oninput="[...value].forEach((digit, at) => (b.children[at].value = digit))"')}
      ${row('c', `maxlength="1" oninput="value = value.replace('9', '')"`)}`);
    const first = (id, text) => field(`#${id} :first-child`, text);
    await call('page_fill', { fields: [first('a', '48 29'), first('b', '1357')] });
    expect(await read(`[a, b].map((row) => [...row.children].map(({ value }) => value).join())`)).toEqual([
      '4,8,2,9',
      '1,3,5,7',
    ]);
    expect((await refusal(first('a', '12345'))).code).toBe('INVALID_INPUT');
    expect((await refusal(first('c', '1293'))).code).toBe('VALUE_REJECTED');
  });

  test("a form that the browser's own validation stops gets a warning that names the field", async () => {
    await show(`<form onsubmit="return false" onclick="checkValidity()"><input type="checkbox" id="news">
      <label>Email <input id="mail" type="email" value="not-an-address"></label><button id="send">Send</button>
      <button type="button" id="script" onclick="form.requestSubmit()">Go</button><button id="draft" formnovalidate>Draft</button></form>`);
    const unsent = [expect.stringMatching(/did not send the form.*"Email"/)];
    const answers = [await click('#send'), await click('#script'), await click('#mail').then(() => press('Enter'))];
    expect(answers.map(({ warnings }) => warnings)).toEqual([unsent, unsent, unsent]);
    expect(JSON.stringify(answers)).not.toContain('not-an-address');
    expect([(await click('#news')).warnings, (await click('#draft')).warnings]).toEqual([[], []]);
    await fill('#mail', 'ada@example.test');
    expect((await click('#send')).warnings).toEqual([]);
  });

  test('thousands of lines go into a text area and into plain editable content', async () => {
    const { read } = await show('<textarea id="a">old</textarea><div id="b" contenteditable>old</div>');
    const text = Array.from({ length: 3000 }, (_, line) => `  line ${line}`).join('\n');
    const { warnings = [] } = await call('page_fill', { fields: [field('#a', text), field('#b', text)] });
    expect(warnings).toEqual([]);
    expect(await read(`[a.value, b.innerText.replaceAll('\\u00a0', ' ').trimEnd()]`)).toEqual([text, text]);
  });

  if (name === 'chrome') {
    test('a dialog that opens as the field before is left fails the fill, as nothing was typed', async () => {
      const { read } = await show(`<input id="a" onchange="alert('Too short. password=hunter22')"><input id="b">`);
      expect(await refusal({ fields: [field('#a', '1'), field('#b', '2')] })).toEqual({
        code: 'DIALOG_OPEN',
        message: expect.stringMatching(/^fields\[1] failed: .*Too short\. password=….* Filled: fields\[0]\.$/),
      });
      await call('page_dialog', { accept: true });
      expect(await read('b.value')).toBe('');
    });
  }

  test('a ref whose element has gone is refused for good, and one whose element is hidden is waited for', async () => {
    const { read } = await show('<input id="a"><input id="b">');
    const [gone, hidden] = [...(await world.tree()).matchAll(/ref=(\w+)/g)].map(([, ref]) => ({ ref }));
    await read('a.remove(); b.hidden = true');
    expect((await world.agent.fails('page_click', { target: gone })).message).toContain('has gone. Look');
    const filling = fill(hidden, 'late');
    await read('b.hidden = false');
    await filling;
  });

  test('text lands in no other field when the page moves the focus, also into a frame', async () => {
    const { read } = await show(`<input id="a" onkeydown="other.focus()"><input id="other">
      <input id="b" onkeydown="frames[0].document.querySelector('input').focus()"><iframe srcdoc="<input>"></iframe>`);
    for (const id of ['a', 'b']) {
      const filled = await fill(`#${id}`, 'words').then(
        () => 'words',
        ({ message }) => (message.includes('moves the focus') ? '' : message),
      );
      expect(await read(`${id}.value`)).toBe(filled);
    }
    expect(await read(`[other.value, frames[0].document.querySelector('input').value]`)).toEqual(['', '']);
  });

  test.each(['click', 'key'])('a %s tells a hidden page of the focus that it has moved itself', async (first) => {
    const { read } = await show(`<div id="panel"><input id="cell"></div><script>var current, ran;
      panel.addEventListener('focus', () => (current = true), true);
      cell.focus();
      onkeydown = ({ key }) => key === 'Enter' && (ran = current)</script>`);
    if (first === 'click') await click('#cell');
    await press('Shift+Enter');
    expect(await read('ran')).toBe(true);
  });
}
