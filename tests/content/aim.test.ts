import { describe, expect, test } from 'vitest';
import { BROWSERS, usePage } from '../rig/in-page.ts';

/** Ten rows that are reused: `shift()` gives each the content of the one above. `hits` lists the orders clicked. */
const list = (row, script = '') => `<!doctype html><div id=list></div><script>
  var hits = [], newest = 110;
  list.innerHTML = '<p style="margin:2px">${row}</p>'.repeat(10);
  function shift() {
    newest++;
    list.querySelectorAll('i').forEach((cell, at) => (cell.textContent = 'order ' + (newest - at)));
  }
  shift();
  list.onclick = ({ target }) => hits.push(target.closest('p').querySelector('i').textContent);
  ${script}</script>`;
const NAMED = '<button>Delete <i></i></button>';
const ALIKE = '<i></i> <b>Paid</b> <button>Delete</button> <input aria-label=Note>';

/** Runs in the page. Finds the target as the background does, lets `meanwhile` happen, and acts. */
function installHelpers() {
  const { inputCalls } = input;
  const attempt = (target, meanwhile, send) => {
    try {
      const aim = { target, ref: reading.readCalls.find(target).refs[target.nth ?? 0] };
      const point = inputCalls.spotToClick(aim);
      meanwhile?.();
      return send(aim, point);
    } catch (error) {
      return { code: error.code, message: error.message };
    }
  };
  globalThis.click = (target, meanwhile, count = 1) =>
    attempt(target, meanwhile, (aim, point) => inputCalls.click({ aim, point, button: 'left', count }));
  const { beginFill } = forms.formCalls(new AbortController().signal);
  globalThis.fill = (target, text) =>
    attempt(target, undefined, (aim) => beginFill({ aim, text, by: 'script', mayRead: true }).catch((error) => error));
  globalThis.refsOf = (name) =>
    reading.readCalls
      .outline({ chars: 1e5 })
      .lines.flatMap(({ text }) => (text.includes(`"${name}`) && /ref=(\w+)/.exec(text)?.[1]) || []);
}

describe.each(BROWSERS)('%s', (name) => {
  const { open } = usePage(name, {
    input: 'content/input/calls.ts',
    reading: 'content/read/calls.ts',
    forms: 'content/forms/calls.ts',
  });
  async function run(html, code) {
    const page = await open(html);
    await page.evaluate(installHelpers);
    return page.evaluate(code);
  }

  test('200 clicks on a list that reuses its rows, at any step of the click, hit no wrong row', async () => {
    const { asked, hits, named } = await run(list(NAMED), () => {
      const steps = [
        'before',
        'mouseover',
        'pointermove',
        'pointerdown',
        'mousedown',
        'focusin',
        'pointerup',
        'mouseup',
      ];
      const [asked, named] = [[], []];
      for (let turn = 0; turn < 200; turn++) {
        const [step, order] = [steps[turn % steps.length], `order ${newest - (turn % 7)}`];
        addEventListener(step, shift, { once: true });
        asked.push(order);
        named.push(click({ text: `Delete ${order}` }, step === 'before' ? shift : undefined).control?.element.text);
        removeEventListener(step, shift);
      }
      return { asked, hits, named };
    });
    expect(hits).toEqual(asked);
    expect(named).toEqual(asked.map((order) => `Delete ${order}`));
  });

  test.each([
    ['mouseover', { code: 'TARGET_NOT_FOUND' }],
    ['mousedown', { cutShort: 'replaced' }],
  ])('a row that leaves the list on %s is not clicked, and nor is another', async (step, outcome) => {
    const page = list(NAMED, `addEventListener('${step}', shift, { once: true })`);
    expect(await run(page, `[click({ text: 'Delete order 102' }), hits]`)).toMatchObject([outcome, []]);
  });

  test('the second half of a double click does not go to the row that moved up', async () => {
    const page = list(NAMED, `addEventListener('click', shift)`);
    expect(await run(page, `[click({ text: 'Delete order 102' }, undefined, 2), hits]`)).toMatchObject([
      { cutShort: 'replaced' },
      ['order 102'],
    ]);
  });

  test.each([NAMED, ALIKE])(
    'a ref into a row that was reused is refused, also after a new snapshot: %s',
    async (row) => {
      const [stale, stillStale, hits] = await run(list(row), () => {
        const ref = refsOf('Delete')[3];
        shift();
        const refused = click({ ref });
        click({ ref: refsOf('Delete')[3] });
        return [refused, click({ ref }), hits];
      });
      expect(stale).toMatchObject({ code: 'TARGET_NOT_FOUND', message: expect.stringContaining('something else') });
      expect([stillStale.code, hits]).toEqual(['TARGET_NOT_FOUND', ['order 109']]);
    },
  );

  test('a ref holds while its row ticks or its label gains a message', async () => {
    const form = '<label>Email <input id=mail><span id=fault></span></label>';
    const outcome = await run(list(ALIKE) + form, async () => {
      const [button, field] = [refsOf('Delete')[3], refsOf('Email')[0]];
      for (const cell of document.querySelectorAll('b')) cell.textContent = `Sent ${Math.random()}`;
      fault.textContent = 'is required';
      click({ ref: button });
      await fill({ ref: field }, 'a@b');
      return [hits, mail.value, refsOf('Delete')[3] === button];
    });
    expect(outcome).toEqual([['order 108'], 'a@b', true]);
  });

  test('a field whose row is reused as it gets the focus is not filled', async () => {
    const page = list(ALIKE, `addEventListener('focusin', shift)`);
    const code = `fill({ ref: refsOf('Note')[2] }, 'x').then(({ code }) => [code, [...list.querySelectorAll('input')].some((one) => one.value)])`;
    expect(await run(page, code)).toEqual(['TARGET_NOT_FOUND', false]);
  });

  test.each([
    ['is rebuilt before and during the click', `onmousedown="this.outerHTML = this.outerHTML"`, { text: 'Go' }, 'Go'],
    ['changes its label under the pointer', `onmouseover="this.textContent = 'Stop'"`, { text: 'Go' }, 'Stop'],
    ['changes its label when pressed', `onmousedown="this.textContent = 'Wait'"`, { selector: '#b' }, 'Wait'],
  ])('a button that %s is clicked', async (_what, handler, target, label) => {
    const page = `<!doctype html><button>Other</button><button id=b ${handler}>Go</button>
      <script>var hits = []; onclick = ({ target }) => hits.push(target.textContent)</script>`;
    expect(await run(page, `click(${JSON.stringify(target)}, () => (b.outerHTML += '')), hits`)).toEqual([label]);
  });

  test('what lies under an option that closes on the press gets nothing', async () => {
    const page = `<!doctype html><button style="width:99px;height:50px" onmouseup="hits++" onclick="hits++">Pay</button>
      <div style="position:absolute;top:20px;left:20px" onmousedown="this.remove()">Option</div><script>var hits = 0</script>`;
    expect(await run(page, `[click({ text: 'Option' }).cutShort, hits]`)).toEqual(['gone', 0]);
  });
});
