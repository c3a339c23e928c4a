import { describe, expect, test } from 'vitest';
import { BROWSERS, usePage } from '../rig/in-page.ts';

/** Runs in the page. Fills as the background has it done with script events, and gives the result or the refusal. */
function installFill() {
  const calls = forms.formCalls(new AbortController().signal);
  globalThis.fill = async (selector, text, mayRead = true) => {
    const target = { selector };
    const aim = { target, ref: reading.readCalls.find(target).refs[0] };
    try {
      calls.fieldToFill({ aim, text });
      calls.spotToFill(aim);
      let step = await calls.beginFill({ aim, text, by: 'script', mayRead });
      while (step.need) step = await new Promise((go) => setTimeout(go, step.ms)).then(calls.resumeFill);
      return { value: step.value, fault: step.fault };
    } catch (error) {
      return { code: error.code, message: error.message, isLasting: error instanceof errors.LastingError };
    }
  };
}

const MODULES = {
  forms: 'content/forms/calls.ts',
  reading: 'content/read/calls.ts',
  errors: '../protocol/rpc/errors.ts',
};

describe.each(BROWSERS)('filling in %s', (name) => {
  const { open } = usePage(name, MODULES);
  async function fillAll(html, ...fills) {
    const page = await open(`<!doctype html>${html}`);
    await page.evaluate(installFill);
    const outcomes = [];
    for (const args of fills) outcomes.push(await page.evaluate((given) => fill(...given), args));
    return outcomes;
  }

  test('a field may format its text, and line breaks become what the field can hold', async () => {
    const outcomes = await fillAll(
      `<input id="a" oninput="value = value.replace(/(\\d{3})/g, '$1 ').trim()"><input id="b"><textarea maxlength="3"></textarea>
      <input id="c" type="datetime-local"><input id="d" oninput="value = 'Germany'; setSelectionRange(3, 7)">
      <input id="e" oninput="const text = value; value = ''; setTimeout(() => (value = text), 20)">`,
      ['#a', '123456'],
      ['#b', 'one\r\ntwo\n'],
      ['textarea', 'a\r\nb'],
      ['#c', '2030-01-02T03:04:00'],
      ['#d', 'Ger'],
      ['#e', 'late'],
    );
    const values = ['123 456', 'one two', 'a\nb', '2030-01-02T03:04', 'Germany', 'late'];
    expect(outcomes).toEqual(values.map((value) => ({ value })));
  });

  test('a field that holds something else says what, unless that is a secret', async () => {
    const reverts = 'oninput="value = defaultValue"';
    const [cut, select, password, card, blackout] = await fillAll(
      `<input id="a" oninput="value = value.slice(0, 3)"><select onchange="selectedIndex = 0"><option>One<option>Two</select>
      <input type="password" value="hunter2" ${reverts}><input id="b" value="4111 1111 1111 1111" ${reverts}>`,
      ['#a', 'abcdef'],
      ['select', 'Two'],
      ['[type=password]', 'guess'],
      ['#b', 'guess'],
      ['#a', 'abcdef', false],
    );
    expect([cut.fault, select.fault]).toEqual([expect.stringContaining('"abc"'), expect.stringContaining('"One"')]);
    expect(password).toEqual({ fault: expect.stringContaining('holds something else') });
    expect(password.fault + card.fault).not.toMatch(/hunter|4111/);
    expect(blackout).toEqual({});
  });

  test('an editor is filled through its wrapper or its drawn text, and whatever it does to the selection', async () => {
    const outcomes = await fillAll(
      `<div id="wrapper"><div contenteditable id="rich">old</div></div>
      <div style="position:relative;height:80px"><textarea style="position:absolute;width:1px;z-index:-1" oninput="view.textContent = value"></textarea>
      <div id="view" style="position:absolute;inset:0">old</div></div>
      <script>document.onselectionchange = () => document.activeElement === rich && getSelection().collapse(rich, 0)</script>`,
      ['#wrapper', 'new'],
      ['#view', 'abc'],
    );
    expect(outcomes).toEqual([{ value: 'new' }, { value: 'abc' }]);
  });

  test('what can never take text is refused for good, and what may yet is not', async () => {
    const never = ['button', 'a', 'h1', '[type=file]', 'form'];
    const notYet = ['#empty', '[disabled]', '[readonly]', 'select', '[contenteditable]'];
    const outcomes = await fillAll(
      `<button>Go</button><a href="/">Link</a><h1>Title</h1><form><input type="file"><input disabled><input readonly></form>
      <div id="empty" style="height:20px"></div><select><option>One</select><p contenteditable="false">Locked</p>`,
      ...[...never, ...notYet].map((selector) => [selector, 'words']),
    );
    expect(outcomes.map(({ code, isLasting }) => code === 'TARGET_NOT_ACTIONABLE' && isLasting)).toEqual([
      ...never.map(() => true),
      ...notYet.map(() => false),
    ]);
    expect(outcomes[3].message).toContain('page_upload');
  });
});
