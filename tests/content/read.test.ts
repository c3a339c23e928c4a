import { describe, expect, test } from 'vitest';
import { BROWSERS, usePage } from '../rig/in-page.ts';

describe.each(BROWSERS)('%s', (name) => {
  const { open } = usePage(name, {
    read: 'content/read/calls.ts',
    finding: 'content/read/find.ts',
    refs: 'content/dom/refs.ts',
  });

  /** The ids of the elements that match, or the code of the error. */
  const found = (page, target) =>
    page.evaluate((wanted) => {
      try {
        return read.readCalls.find(wanted).refs.map((ref) => refs.elementOf(ref).id);
      } catch (error) {
        return error.code;
      }
    }, target);

  test('text finds the innermost visible element, and prefers one that has nothing else', async () => {
    const page = await open(`<!doctype html>
      <div><button id=all>Save all</button> <button id=save>Sa<b>ve</b></button> <button hidden>Save</button></div>
      <label>Email <input id=email></label>`);
    expect(await found(page, { text: 'save' })).toEqual(['save']);
    expect(await found(page, { text: 'Save a' })).toEqual(['all']);
    expect(await found(page, { text: 'Email' })).toEqual(['email']);
    expect(await found(page, { role: 'button' })).toEqual(['all', 'save']);
  });

  test('a whole text is found across hidden parts, blocks and shadow roots', async () => {
    const page = await open(`<!doctype html><p id=plain>Save all</p><p id=gap>Sa<i hidden>x</i>ve <style></style>all</p>
      <div id=blocks><div>Save</div><div>ALL</div></div><p>Save all now</p>
      <section><div id=host><template shadowrootmode=open>Save <slot></slot></template>all</div></section>`);
    expect(await found(page, { text: 'save all' })).toEqual(['plain', 'gap', 'blocks', 'host']);
  });

  test('a selector finds elements in the order of the page, through shadow roots', async () => {
    const page = await open(`<!doctype html><b id=first>1</b>
      <div><template shadowrootmode=open><b id=second>2</b><slot></slot></template><b id=third>3</b></div>`);
    expect(await found(page, { selector: 'b' })).toEqual(['first', 'second', 'third']);
  });

  test('an element found by a part of its text is sure to match only while its text stays', async () => {
    const page = await open('<!doctype html><p id=row>Order 1, open</p>');
    const target = { text: 'Order 1' };
    const isSure = () => page.evaluate((wanted) => finding.plainlyMatches(row, wanted), target);
    expect([await found(page, target), await isSure()]).toEqual([['row'], true]);
    await page.evaluate("row.textContent = 'Order 12, open'");
    expect(await isSure()).toBe(false);
  });

  test('a selector that is invalid, or that could spell out a password, is refused', async () => {
    const page = await open('<!doctype html><input type=password value=hunter2>');
    expect(await found(page, { selector: 'p[' })).toBe('INVALID_INPUT');
    expect(await found(page, { selector: '[value^=h]' })).toBe('SELECTOR_REFUSED');
  });

  test('an outline has roles, names and states, and no value of a field', async () => {
    const page = await open(`<!doctype html><h2>Order</h2><p>Two <b>items</b></p><p hidden>Unseen</p>
      <label><input type=checkbox checked> Gift</label><textarea aria-label=Note>typed</textarea>
      <button disabled>Pay</button>`);
    const lines = await page.evaluate(() => read.readCalls.outline({ chars: 1000 }).lines);
    expect(lines.map(({ text }) => text.replace(/ \[ref=\w+\]/, ''))).toEqual([
      'heading "Order" [level=2]',
      'text "Two items"',
      'checkbox "Gift" [checked]',
      'textbox "Note" [filled]',
      'button "Pay" [disabled]',
    ]);
  });
});
