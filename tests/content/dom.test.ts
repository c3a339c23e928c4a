import { describe, expect, test } from 'vitest';
import { BROWSERS, usePage } from '../rig/in-page.ts';

describe.each(BROWSERS)('%s', (name) => {
  const { open } = usePage(name, {
    tree: 'content/dom/tree.ts',
    naming: 'content/dom/naming.ts',
    refs: 'content/dom/refs.ts',
    overrides: 'content/dom/overrides.ts',
    scrollers: 'content/dom/scrollers.ts',
  });

  test('the tree is walked as it is rendered, through shadow roots and slots', async () => {
    const page = await open(`<!doctype html><div id=host>
      <template shadowrootmode=open><p id=inner><slot id=slot></slot></p></template><b id=slotted>x</b></div>`);
    const seen = await page.evaluate(() => {
      const walked = [];
      tree.walk(document.querySelector('#host'), ({ id }) => void walked.push(id));
      return { walked, above: [...tree.ancestorsOf(document.querySelector('b'))].map((at) => at.id || at.localName) };
    });
    expect(seen).toEqual({
      walked: ['host', 'inner', 'slot', 'slotted'],
      above: ['slot', 'inner', 'host', 'body', 'html'],
    });
  });

  test('a name comes from labels and content, and never from what a field holds', async () => {
    const page = await open(`<!doctype html>
      <label>Send <input class=named value=typed> copies</label>
      <span id=far hidden>Far label</span><input class=named aria-labelledby=far>
      <label for=code>Code <span role=textbox>typed</span></label><input class=named id=code>
      <button class=named><img alt=Save> all<span hidden> unseen</span></button>`);
    const names = await page.$$eval('.named', (elements) => elements.map(naming.namer()));
    expect(names).toEqual(['Send copies', 'Far label', 'Code', 'Save all']);
  });

  test('a ref names one element, until the page removes it', async () => {
    const page = await open('<!doctype html><p>one<p>two');
    const seen = await page.$$eval('p', ([one, two]) => {
      const ref = refs.refOf(one);
      const before = [refs.refOf(one) === ref, refs.refOf(two) === ref, refs.lookUp(ref) === one];
      one.remove();
      return [...before, refs.lookUp(ref) === undefined];
    });
    expect(seen).toEqual([true, false, true, true]);
  });

  test('an override beats !important, and its undo leaves the markup as it was', async () => {
    const page = await open('<!doctype html><style>p { position: fixed !important }</style><p>pinned');
    const seen = await page.$eval('p', (element) => {
      const all = new overrides.Overrides();
      const state = () => [getComputedStyle(element).position, getComputedStyle(element).opacity];
      all.set(element, { position: 'static', opacity: '0' }, { check: ['position'] });
      const during = state();
      all.undoAll();
      return { during, after: state(), markup: element.outerHTML };
    });
    expect(seen).toEqual({ during: ['static', '0'], after: ['fixed', '1'], markup: '<p>pinned</p>' });
  });

  test('positions count from the top left, also in a box that fills from the bottom', async () => {
    const page = await open(`<!doctype html>
      <div style="display: flex; flex-direction: column-reverse; height: 100px; overflow: auto">
      <div style="flex: none; height: 500px"></div></div>`);
    const seen = await page.$eval('div', (box) => {
      const scroller = scrollers.elementScroller(box);
      const start = scroller.position().y;
      scroller.scrollTo({ x: 0, y: 0 });
      return { start, scrollTop: box.scrollTop, height: scroller.content().height };
    });
    expect(seen).toEqual({ start: 400, scrollTop: -400, height: 500 });
  });
});
