// The guards around real input, which only Chrome has. Puppeteer's mouse and keyboard stand in for the debugger's.
import { expect, test } from 'vitest';
import { usePage } from '../rig/in-page.ts';

const { open } = usePage('chrome', {
  guards: 'content/guards/calls.ts',
  gestures: 'content/guards/gestures.ts',
  input: 'content/input/calls.ts',
  reading: 'content/read/calls.ts',
});

const ROWS = `<!doctype html><div id=list></div><script>
  var hits = [], newest = 110;
  list.innerHTML = '<p style="margin:2px"><button></button></p>'.repeat(10);
  function shift() {
    newest++;
    list.querySelectorAll('button').forEach((button, at) => (button.textContent = 'Order ' + (newest - at)));
  }
  shift();
  list.onclick = ({ target }) => hits.push(target.textContent)</script>`;

const endGuard = (page) =>
  page.evaluate(() => {
    try {
      return calls.endGuard(null);
    } catch ({ code, message }) {
      return { code, message };
    }
  });

/** As background/driver/driver/chrome/input does it. `meanwhile` runs in the page just before the press. */
async function click(page, text, { meanwhile = '', count = 1, arrives = true } = {}) {
  let point = await page.evaluate(
    (target, count) => {
      globalThis.calls = guards.guardCalls(new AbortController().signal);
      const aim = { target, ref: reading.readCalls.find(target).refs[0] };
      return calls.guardPointer({ aim, point: { x: -9, y: -9 }, intent: { kind: 'click', button: 'left', count } });
    },
    { text },
    count,
  );
  for (; point; point = await page.evaluate('calls.nextPointerMove(null)')) await page.mouse.move(point.x, point.y);
  await page.evaluate(meanwhile);
  for (let clickCount = 1; arrives && clickCount <= count; clickCount++) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
  }
  return endGuard(page);
}

test('rows that move at any step of a real click never get a click for another', async () => {
  const page = await open(ROWS);
  const asked = [];
  for (const step of ['pointermove', 'pointerdown', 'mousedown', 'focusin', 'pointerup', 'mouseup']) {
    asked.push(`Order ${(await page.evaluate('newest')) - (asked.length % 3)}`);
    await page.evaluate(`document.addEventListener('${step}', shift, { once: true })`);
    expect(await click(page, asked.at(-1))).toMatchObject({ control: { element: { text: asked.at(-1) } } });
  }
  expect(await click(page, 'Order 115', { meanwhile: 'shift()' })).toMatchObject({ code: 'TARGET_NOT_FOUND' });
  const last = `Order ${(await page.evaluate('newest')) - 9}`;
  const leaving = `list.addEventListener('click', shift, { once: true })`;
  expect(await click(page, last, { meanwhile: leaving, count: 2 })).toMatchObject({ cutShort: 'replaced' });
  expect(await page.evaluate('hits')).toEqual([...asked, last]);
});

test('a click counts once, whatever the page does to its target, and never when it was lost', async () => {
  const page = await open(`<!doctype html><script>var hits = [];
      addEventListener('click', ({ target }) => target.id === 'early' && target.remove(), true);
      onclick = ({ target }) => hits.push(target.textContent || target.localName)</script>
    <button onmousedown="this.outerHTML += ''">Rebuilt</button>
    <button onmousedown="this.firstChild.outerHTML += ''"><b>Icon</b></button>
    <button onmousedown="veil.hidden = false" onclick="veil.hidden = true">Covered</button>
    <button id=early>Removed</button><label for=box>Label</label><input id=box type=checkbox aria-label=Box>
    <p onpointerdown="this.setPointerCapture(event.pointerId)"><button>Captured</button></p>
    <div style="position:relative"><button onmouseup="hits.push('paid')" style="width:200px;height:40px">Pay</button>
      <div style="position:absolute;top:9px" onmousedown="this.remove()">Option</div></div>
    <div><div onpointerup="this.remove()">Choice</div><div>Next</div></div>
    <div id=veil hidden style="position:fixed;inset:0">Veil</div>`);
  for (const text of ['Rebuilt', 'Icon', 'Covered', 'Removed', 'Label', 'Captured', 'Choice'])
    expect(await click(page, text)).toEqual(expect.not.objectContaining({ cutShort: expect.anything() }));
  expect(await click(page, 'Option')).toMatchObject({ cutShort: 'gone' });
  expect((await click(page, 'Pay', { arrives: false })).message).toContain('nothing was done');
  expect(await page.evaluate('hits.join()')).toBe('Rebuilt,Icon,Covered,Removed,Label,input,Captured');
});

test('a key is held back when the focus has moved, and no selection with a secret is copied', async () => {
  const page = await open(
    '<!doctype html><input id=a><input id=b><p>Code <input autocomplete=one-time-code value=42></p>',
  );
  const guard = (stroke) => `calls = guards.guardCalls(new AbortController().signal),
    calls.guardKey({ ref: reading.readCalls.find({ selector: ':focus, body:not(:focus-within)' }).refs[0], stroke: ${JSON.stringify(stroke)} })`;
  await page.evaluate(`a.focus(), ${guard({ key: 'x' })}, b.focus()`);
  await page.keyboard.press('x');
  expect([(await endGuard(page)).code, await page.evaluate('a.value + b.value')]).toEqual(['TARGET_NOT_FOUND', '']);
  await page.evaluate('b.blur(), getSelection().selectAllChildren(document.body)');
  await expect(page.evaluate(guard({ key: 'c', ctrlKey: true }))).rejects.toThrow('cannot be copied');
});

test('no press goes into a frame, and one that a frame has caught is not sent again', async () => {
  const page = await open(`<!doctype html><script>var hits = 0</script>
    <div role=button aria-label=Card onclick="hits++" style="width:300px;padding:90px"><iframe></iframe></div>
    <div role=button aria-label=Full style="display:flex;width:300px"><iframe></iframe></div><button>Late</button>`);
  await click(page, 'Card');
  expect(await page.evaluate('hits')).toBe(1);
  await expect(click(page, 'Full')).rejects.toThrow('inside the frame');
  const meanwhile = `document.body.insertAdjacentHTML('beforeend', '<iframe style="position:fixed;inset:0;width:100%;height:100%">')`;
  expect((await click(page, 'Late', { meanwhile })).failure.message).toContain('Look before');
});

test('neither a real key nor a point goes into embedded content', async () => {
  const page = await open(
    `<!doctype html><embed id=inner tabindex=0 type=text/html src="data:text/html,<input>" width=200 height=99>`,
  );
  const guardKey = `inner.focus(), guards.guardCalls(new AbortController().signal)
    .guardKey({ ref: input.inputCalls.focused().ref, stroke: { key: 'x' } })`;
  expect(await page.evaluate(guardKey)).toBe(false);
  await expect(page.evaluate('input.inputCalls.spotToClick({ point: { x: 50, y: 50 } })')).rejects.toThrow(
    'on a frame',
  );
});

test('in a blackout no field is named as invalid, since that can depend on a secret', async () => {
  const page = await open('<form><input type="password" pattern="[a-z]+" value="hunter2"><button></button></form>');
  const named = await page.evaluate(() =>
    [false, true].map((blackout) => {
      gestures.watchGestures(blackout, new AbortController().signal);
      document.querySelector('button').click();
      return gestures.reportGestures().invalidFields.length;
    }),
  );
  expect(named).toEqual([1, 0]);
});
