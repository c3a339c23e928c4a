import { describe, expect, test } from 'vitest';
import { BROWSERS, usePage } from '../rig/in-page.ts';
import { until } from '../rig/until.ts';

const AT = 'position:fixed;margin:0;border:0;padding:0;inset:100px auto auto 100px;width:300px;height:200px';
const BUTTON = '<button id=pay style="width:100%;height:100%" onclick="window.pressed = true">Pay</button>';

describe.each(BROWSERS)('the picker in %s', (name) => {
  const { open } = usePage(name, { picker: 'content/picker/picker.ts', refs: 'content/dom/refs.ts' });
  async function picking(html, prepare = '') {
    const page = await open(`<!doctype html>${html}`);
    await page.evaluate(`${prepare}; markup = document.documentElement.outerHTML;
      void (picked = picker.pickerCalls(new AbortController().signal).pickElement())`);
    /** What was picked and whether it still shows, once the picker has left the page as it found it. */
    const result = () =>
      page.evaluate(async () => {
        const ref = await picked;
        const element = ref && refs.lookUp(ref);
        const untouched = document.documentElement.outerHTML === markup && !window.pressed;
        return { id: element?.id, shows: element?.checkVisibility(), untouched };
      });
    return { page, result };
  }

  test('a double click picks, and presses nothing', async () => {
    const { page, result } = await picking(`<div style="${AT}">${BUTTON}</div>`);
    await page.mouse.click(200, 200, { count: 2 });
    expect(await result()).toEqual({ id: 'pay', shows: true, untouched: true });
  });

  test.each([
    ['popover', `<div id=box popover style="${AT}">${BUTTON}</div>`, 'box.showPopover()'],
    ['modal dialog', `<dialog id=box style="${AT}">${BUTTON}</dialog>`, 'box.showModal()'],
  ])('an open %s stays open, and can be picked', async (_, html, prepare) => {
    const { page, result } = await picking(html, prepare);
    await page.mouse.move(200, 200);
    await page.keyboard.press('ArrowUp');
    await page.mouse.down();
    await page.mouse.up();
    await page.mouse.move(250, 250);
    expect(await result()).toEqual({ id: 'box', shows: true, untouched: true });
  });

  test('Escape cancels with the focus in a frame, which then has it back', async () => {
    const { page, result } = await picking(
      '<iframe id=inner srcdoc="<input>"></iframe>',
      "inner.contentDocument.querySelector('input').focus()",
    );
    await page.keyboard.press('Escape');
    expect(await result()).toEqual({ untouched: true });
    await page.keyboard.type('a');
    await until('the letter', () => page.evaluate("inner.contentDocument.querySelector('input').value === 'a'"));
  });
});
