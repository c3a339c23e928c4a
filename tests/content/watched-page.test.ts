import { describe, expect, test } from 'vitest';
import { BROWSERS, usePage } from '../rig/in-page.ts';

describe.each(BROWSERS)('%s', (name) => {
  const { open } = usePage(name, {
    changes: 'content/watch/page-changes.ts',
    words: 'content/read/describe.ts',
    input: 'content/watch/input-actions.ts',
  });

  test('elements that read alike are told apart by their rows, and others have no row', async () => {
    const page = await open(`<!doctype html>
      <table>${[1, 2].map((n) => `<tr><td>Invoice ${n}<td><input value=typed><td><a href=#>Delete</a>`).join('')}</table>
      <p>Ada <a href=#>Remove</a><br>Bo <a href=#>Remove</a></p>
      <div><h2>Settings</h2><a href=#>Save</a></div><div><h2>Help</h2><a href=#>Ask</a></div>`);
    expect(await page.$$eval('a', (links) => links.map((link) => words.controlOf(link).row ?? null))).toEqual([
      ...['Invoice 1', 'Invoice 2', 'Ada', 'Bo'],
      ...[null, null],
    ]);
  });

  test("the browser's own click after a label's or a key is no action, and the next click on that control is", async () => {
    const page = await open('<!doctype html><label><input type=checkbox> <b>Tick</b></label>');
    await page.evaluate(() => {
      window.heard = [];
      for (const type of ['pointerdown', 'click', 'keydown'])
        addEventListener(type, (event) => {
          const action = input.inputActionOf(event, event.target);
          if (action && action.kind !== 'press') heard.push(`${action.kind} ${event.target.localName}`);
        });
    });
    await page.click('b');
    await page.$eval('input', (box) => box.click());
    await page.click('b');
    await page.click('input');
    await page.keyboard.press(' ');
    expect(await page.evaluate('heard')).toEqual(['click b', 'click input', 'click b', 'click input', 'key input']);
  });

  test('new content and a scroll outdate a frame at once, and a clock that ticks does not', async () => {
    const page = await open(
      '<!doctype html><b id=clock></b><div id=panel style="height:50px;overflow:auto"><p id=target style="height:500px">',
    );
    const outdated = await page.evaluate(() => {
      const watched = new changes.PageChanges(() => {});
      watched.start(new AbortController().signal);
      const outdates = (change) => {
        const was = watched.before(target);
        while (Date.now() === was);
        change();
        return watched.before(target) > was;
      };
      const tick = () => clock.replaceChildren(`${Math.random()}`);
      const others = [() => {}, () => clock.after(document.createElement('hr')), () => panel.scrollTo(0, 40)];
      return [...others, tick, tick, tick, tick].map(outdates);
    });
    expect(outdated).toEqual([false, true, true, true, true, true, false]);
  });
});
