// Under load, Chrome now and then sends a hidden tab's pointer to the page around a cross-site frame until a screenshot
// is taken. No page brings that about at will, so what follows from it is tested here.
import { expect, onTestFinished, test, vi } from 'vitest';
import { devtoolsInput } from '../../extension/background/driver/chrome/input/index.ts';
import { sleep } from '../../protocol/rpc/waiting.ts';

const point = { x: 5, y: 5 };
const LEFT_CLICK = { button: 'left', count: 1 };

/** A tab whose frame gets the pointer only after this many screenshots. `heard` is what reached the frame. */
function tabWithFrame(screenshotsNeeded, drawing) {
  const tab = { screenshots: 0, heard: [], astray: [] };
  const commands = {
    on: (_dragIntercepted, listener) => listener({ data: {} }),
    async send(method, { type }) {
      if (method === 'Page.captureScreenshot') {
        await drawing;
        tab.screenshots++;
      } else if (type) tab[tab.screenshots >= screenshotsNeeded ? 'heard' : 'astray'].push(type);
    },
  };
  const place = (answers) => ({
    document: { closed: new AbortController().signal, call: async (name) => answers[name]?.() },
    point,
    onScreen: async (at) => at,
  });
  const always = { guardPointer: () => point, endGuard: () => ({}) };
  return Object.assign(tab, {
    input: devtoolsInput(commands, new AbortController().signal),
    inPage: place(always),
    inFrame: place({
      ...always,
      nextPointerMove: () => (tab.heard.includes('mouseMoved') ? null : point),
      dropProgress: () => (tab.heard.includes('dragEnter') ? 'entered' : 'none'),
    }),
  });
}

test.each([0, 1, 3])('a click reaches a frame that Chrome finds after %i screenshots', async (needed) => {
  const tab = tabWithFrame(needed);
  await tab.input.click(tab.inFrame, LEFT_CLICK);
  expect([tab.heard, tab.screenshots]).toEqual([['mouseMoved', 'mousePressed', 'mouseReleased'], needed]);
});

test('a click waits for a tab that sits on its screenshots for 3 s', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const tab = tabWithFrame(1, sleep(3000));
  const clicking = tab.input.click(tab.inFrame, LEFT_CLICK);
  await Promise.all([clicking, vi.runAllTimersAsync()]);
  expect(tab.heard).toEqual(['mouseMoved', 'mousePressed', 'mouseReleased']);
});

test('nothing is pressed while Chrome does not find the frame', async () => {
  const tab = tabWithFrame(Number.POSITIVE_INFINITY);
  await expect(tab.input.click(tab.inFrame, LEFT_CLICK)).rejects.toThrow('nothing was pressed');
  expect(new Set(tab.astray)).toEqual(new Set(['mouseMoved']));
});

test.each([0, 1, 3])('a drag drops in a frame that Chrome finds after %i screenshots', async (needed) => {
  const tab = tabWithFrame(needed);
  const drag = await tab.input.startDrag(tab.inPage);
  await drag.moveTo(tab.inFrame);
  await drag.release({ drops: true });
  expect([tab.heard.filter((type) => /dragEnter|drop/.test(type)), tab.screenshots]).toEqual([
    ['dragEnter', 'drop'],
    needed,
  ]);
});
