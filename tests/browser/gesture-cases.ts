// Input beyond a plain click or key. acting.test.ts runs these in its browsers, in tabs behind.
import { expect, onTestFinished, test } from 'vitest';

const CLOSED_FRAME = `<span id=host></span><script>var frame = host.attachShadow({ mode: 'closed' }).appendChild(document.createElement('iframe'));
  frame.style = 'position:fixed;left:300px;top:0;width:200px;height:200px'</script>`;

export function gestureCases(world, name) {
  const { show, call, click, fill } = world;
  const fails = (tool, args) => world.agent.fails(tool, args);

  test('a click holds modifiers, comes three times, or stays down', async () => {
    const { read } = await show(`<button>Go</button><script>var log = [], timer;
      for (const type of ['keydown', 'keyup']) addEventListener(type, (e) => log.push(type + ' ' + e.key));
      onclick = (e) => log.push(['click', e.detail, e.ctrlKey, e.shiftKey].join(' '));
      ondblclick = () => log.push('double');
      onpointerdown = () => (timer = setTimeout(() => log.push('long'), 600));
      onpointerup = () => clearTimeout(timer)</script>`);
    const heard = async (how) => (await click('button', how)) && (await read('log.splice(0)')).join();
    expect(await heard({ holdMs: 900 })).toBe('long,click 1 false false');
    await read('onpointerdown = null');
    expect(await heard({ modifiers: ['Control', 'Shift'] })).toBe(
      'keydown Control,keydown Shift,click 1 true true,keyup Shift,keyup Control',
    );
    expect(await heard({ count: 3 })).toBe('click 1 false false,click 2 false false,double,click 3 false false');
  });

  test('a link that is clicked with Control opens behind', async () => {
    const { tab } = await show(`<a href="${world.site.add('<title>Beside</title>')}">Link</a>`);
    const { opened, navigated } = await click('a', { modifiers: ['Control'] });
    onTestFinished(() => world.user.hands('tabs.remove', opened[0].tab));
    expect([opened[0].title, navigated]).toEqual(['Beside', undefined]);
    const active = (await world.user.hands('tabs.query', { active: true })).map(({ id }) => id);
    expect(active.filter((id) => id === tab || id === opened[0].tab)).toEqual([]);
  });

  test('a select takes several options, by a fill or with Control', async () => {
    const { read } = await show(
      '<select id=s multiple size=4><option selected>Ham<option>Basil<option>Olives<option>Onion</select>',
    );
    const chosen = () => read('[...s.selectedOptions].map(({ text }) => text).join()');
    await fill('#s', 'Basil\r\nonion\n');
    expect(await chosen()).toBe('Basil,Onion');
    await click({ text: 'Olives' }, { modifiers: ['Control'] });
    expect(await chosen()).toBe('Basil,Olives,Onion');
    await fill('#s', '');
    expect(await chosen()).toBe('');
  });

  test('a fill presses its field first, as a person would', async () => {
    const { read } = await show(
      `<input id=town onmousedown="towns.hidden = false; document.title = event.isTrusted"><p id=towns hidden>Rome</p>`,
    );
    expect((await fill('#town', 'Ro')).changes).toContain('+ text "Rome"');
    expect(await read('document.title')).toBe(`${name === 'chrome'}`);
  });

  test('a drag follows its points, or goes by an offset, and never into a closed frame', async () => {
    const { read } =
      await show(`<body style="margin:0"><canvas width=280 height=200></canvas>${CLOSED_FRAME}<script>var log = [];
      for (const type of ['down', 'move', 'up'])
        addEventListener('pointer' + type, (e) => (e.buttons || type === 'up') && log.push([type, Math.round(e.x), Math.round(e.y)].join(' ')))</script>`);
    const path = [
      [20, 20],
      [120, 20],
      [120, 90],
    ].map(([x, y]) => ({ x, y }));
    await call('page_drag', { path });
    const drawn = await read('log.splice(0)');
    expect([drawn[0], ...drawn.slice(-3)]).toEqual(['down 20 20', 'move 120 20', 'move 120 90', 'up 120 90']);
    expect(drawn.slice(0, -2).every((event) => event.endsWith(' 20'))).toBe(true);
    await call('page_drag', { from: { role: 'canvas' }, by: { x: -40, y: 5 } });
    expect((await read('log.splice(0)')).filter((event) => !event.startsWith('move'))).toEqual([
      'down 140 100',
      'up 100 105',
    ]);
    expect((await fails('page_drag', { path: [path[0], { x: 400, y: 100 }] })).code).toBe('TARGET_NOT_ACTIONABLE');
    expect((await fails('page_drag', { from: { role: 'canvas' }, by: { x: 5000, y: 0 } })).code).toBe('INVALID_INPUT');
    expect(await read('log')).toEqual([]);
  });

  test('no drag by points starts in a password field', async () => {
    await show('<input type=password value=hunter2 style="position:fixed;inset:0;width:200px;height:50px">');
    expect(
      (
        await fails('page_drag', {
          path: [
            { x: 20, y: 20 },
            { x: 300, y: 200 },
          ],
        })
      ).message,
    ).toContain('cannot be dragged');
  });

  test('text is typed key by key wherever the focus goes, and a key is repeated', async () => {
    const { read } = await show(
      `<canvas tabindex=0 onkeydown="document.title += '<' + event.key + '>'"></canvas><input id=note>`,
    );
    await click('canvas');
    await call('page_press', { text: 'Hi é\r\n\tabcd' });
    await call('page_press', { key: 'Backspace', repeat: 2 });
    expect(await read('[document.title, note.value]')).toEqual(['<H><i>< ><é><Enter><Tab>', 'ab']);
  });

  test('typing stops where the focus enters a closed frame, and says how far it came', async () => {
    const { read } = await show(`<input id=note onkeyup="value.length === 2 && frame.focus()">${CLOSED_FRAME}`);
    await click('#note');
    expect((await fails('page_press', { text: 'abcd' })).message).toMatch(/^Only the first 2 of 4 keys.*cannot reach/);
    expect(await read('note.value')).toBe('ab');
  });

  test('a pane is scrolled to a position, or to the words that are named', async () => {
    const terms = Array.from({ length: 80 }, (_, at) => `Clause ${at + 1} (a).`).join('\n');
    const { read } = await show(
      `<div id=terms style="height:200px;overflow:auto;white-space:pre-line">${terms}</div><div style="height:2000px"></div>`,
    );
    const { position } = await call('page_scroll', { target: { selector: '#terms' }, to: { x: 0, y: 300 } });
    expect([position, await read('[terms.scrollTop, scrollY]')]).toEqual([{ x: 0, y: 300 }, [300, 0]]);
    await call('page_scroll', { target: { text: 'clause 80 (a).' } });
    expect(await read('terms.scrollHeight - terms.scrollTop')).toBe(200);
  });
}
