import { describe, expect, test } from 'vitest';
import { BROWSERS, usePage } from '../rig/in-page.ts';

describe.each(BROWSERS)('%s', (name) => {
  const { open } = usePage(name, { read: 'content/read/calls.ts', refs: 'content/dom/refs.ts' });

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

  test('a selector that is invalid, or that could spell out a password, is refused', async () => {
    const page = await open('<!doctype html><input type=password value=hunter2>');
    expect(await found(page, { selector: 'p[' })).toBe('INVALID_INPUT');
    expect(await found(page, { selector: '[value^=h]' })).toBe('SELECTOR_REFUSED');
  });

  test('an outline has roles, names and states, and no value of a field', async () => {
    const page = await open(`<!doctype html><h2>Order</h2><p>Two <b>items</b></p><p hidden>Unseen</p>
      <label><input type=checkbox checked> Gift</label><textarea aria-label=Note>typed</textarea>
      <button disabled>Pay</button>`);
    const lines = await page.evaluate(() => read.readCalls.outline({ maxChars: 1000 }));
    expect(lines.map(({ text }) => text.replace(/ \[ref=\w+\]/, ''))).toEqual([
      'heading "Order" [level=2]',
      'text "Two items"',
      'checkbox "Gift" [checked]',
      'textbox "Note"',
      'button "Pay" [disabled]',
    ]);
  });
});
