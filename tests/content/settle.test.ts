import { describe, expect, test } from 'vitest';
import { BROWSERS, usePage } from '../rig/in-page.ts';

const CSS = `<style>@keyframes turn{to{transform:rotate(360deg)}}@keyframes out{to{opacity:0}}@keyframes in{from{opacity:0}}
  @keyframes slide{to{translate:0 200px}}.ring{width:30px;height:30px;animation:turn 1s infinite}</style>`;
const sheet = (content) =>
  `<p>Article</p><p style="height:900px"></p><div style="position:fixed;inset:0;background:#eee">${content}</div>`;

describe.each(BROWSERS)('%s', (name) => {
  const { open } = usePage(name, {
    calls: 'content/settle/calls.ts',
    queues: 'content/dom/callback-queues.ts',
    hooks: 'main-world/timer-hooks.ts',
    placeholders: 'content/settle/placeholders.ts',
  });

  test('what shows that a page is unfinished, and what does not', async () => {
    const cases = {
      '<div aria-busy="true"></div>': ['spinner'],
      '<progress></progress>': ['spinner'],
      '<div class="ring"></div>': ['spinner'],
      '<div class="skeleton" style="height:20px;animation:slide 1s infinite"></div>': ['spinner'],
      '<p>Loading orders…</p>': ['spinner'],
      [sheet('<div style="width:60px;height:60px"></div>')]: ['spinner'],
      '<p style="animation:in 3s">Welcome</p>': ['animations'],
      '<progress value="3" max="9"></progress><div role="progressbar" style="height:9px"></div>': [],
      '<div class="ring" style="animation-duration:20s"></div>': [],
      '<div style="opacity:0"><div class="ring"></div></div>': [],
      '<div style="height:0;overflow:hidden"><div class="ring"></div></div>': [],
      '<div class="ring" style="margin-top:2000px"></div>': [],
      '<h1>Loading</h1><p>Loading a file takes time...  or not.</p><code>Loading...</code>': [],
      '<p style="width:1px;height:1px;overflow:hidden">Loading...</p>': [],
      [sheet('<h1>Sign in</h1>')]: [],
      '<p style="animation:out 2s forwards">Saved</p>': [],
      '<p style="position:fixed;animation:slide .3s 3s">Saved</p>': [],
    };
    const page = await open(`<!doctype html>${CSS}<body>`);
    const seen = await page.evaluate((markups) => {
      const { checkRest } = calls.settleCalls(new AbortController().signal);
      return markups.map((markup) => {
        document.body.innerHTML = markup;
        return [markup, checkRest(5000).pending];
      });
    }, Object.keys(cases));
    expect(Object.fromEntries(seen)).toEqual(cases);
  });

  test('a spinner that the page keeps making anew is waited for once, and still named', async () => {
    const page = await open(`${CSS}<div class="ring"></div>`);
    const later = await page.evaluate(async () => {
      const look = calls.settleCalls(new AbortController().signal);
      look.giveUpOn((await look.reportActivity({ afterFrame: true, limitMs: 5000 })).pending);
      look.endLook(true);
      document.body.innerHTML = '<div class="ring"></div>';
      return look.checkRest(5000);
    });
    expect(later).toMatchObject({ pending: [], unfinished: ['spinner'], disturbed: false });
  });

  test('what is inside a closed menu is no placeholder', async () => {
    const page = await open(`<p style="opacity:0">Section</p>
      <div style="position:absolute;width:200px;visibility:hidden"><p style="opacity:0">Item</p></div>`);
    const found = await page.evaluate(() => [...document.querySelectorAll('p')].map(placeholders.isPlaceholder));
    expect(found).toEqual([true, false]);
  });

  test('a thin line that grows a pixel at a time on a canvas is waited for', async () => {
    const page = await open('<canvas id="chart"></canvas>');
    const drawn = await page.evaluate(async () => {
      const { reportActivity } = calls.settleCalls(new AbortController().signal);
      const pen = chart.getContext('2d');
      let steps = 0;
      (function draw() {
        pen.fillRect(0, 70, ++steps, 2);
        if (steps < 50) requestAnimationFrame(draw);
      })();
      for (let busy = true; busy; ) {
        const { pending, changedInView } = await reportActivity({ afterFrame: true, limitMs: 5000 });
        busy = changedInView || pending.length > 0;
      }
      return steps;
    });
    expect(drawn).toBe(50);
  });

  test.each([
    ['a ticker', 'left.style.translate = ms / 10 + "px"', true],
    ['a clock', 'left.textContent = "12:00:" + (ms / 1000).toFixed(2)', true],
    ['a slide that slows down', 'left.style.translate = 400 * (1 - (1 - ms / 1600) ** 2) + "px"', false],
    ['a bar that grows', 'left.style.width = ms / 10 + "px"', false],
    ['a number that counts up', 'left.textContent = Math.round(ms)', false],
  ])('whether %s is the page at rest', async (_what, step, isRest) => {
    const page = await open('<p id="left" style="width:99px">News</p>');
    const isStillGoing = await page.evaluate(
      async (step, length) => {
        const { reportActivity } = calls.settleCalls(new AbortController().signal);
        const [began, change] = [performance.now(), new Function('ms', step)];
        let goesOn = true;
        (function frame() {
          const ms = performance.now() - began;
          change(ms);
          goesOn = ms < length;
          if (goesOn) requestAnimationFrame(frame);
        })();
        for (let busy = true; busy; ) {
          const { pending, changedInView } = await reportActivity({ afterFrame: true, limitMs: 5000 });
          busy = changedInView || pending.length > 0;
        }
        return goesOn;
      },
      step,
      isRest ? 5000 : 1600,
    );
    expect(isStillGoing).toBe(isRest);
  });

  test('a loop of timers is waited for once, and a timer of the same kind that a click sets still is', async () => {
    const page = await open('');
    const pendings = await page.evaluate(async () => {
      const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
      let onRound;
      const rounds = async (count) => {
        for (let left = count; left > 0; left--) await new Promise((resolve) => (onRound = resolve));
      };
      const loop = async () => {
        for (;;) {
          const next = pause(200);
          onRound?.();
          await next;
        }
      };
      async function pendingAfter(during) {
        const settling = calls.settleCalls(new AbortController().signal);
        hooks.installTimerHooks();
        settling.watchAction(2000);
        await during();
        const { pending } = await settling.reportActivity({ afterFrame: false, limitMs: 2000 });
        settling.endLook(true);
        return pending;
      }
      const first = await pendingAfter(() => {
        void loop();
        return rounds(1);
      });
      const second = await pendingAfter(() => rounds(1));
      addEventListener('click', () => pause(200));
      return [first, second, await pendingAfter(() => document.body.click())];
    });
    expect(pendings).toEqual([['timers'], [], ['timers']]);
  });

  test('a caret that a script blinks is no change, but a bar that grows and a text that appears are', async () => {
    const line = 'width:2px;height:18px;background:black';
    const page = await open(`<div id="caret" style="${line}"></div><div id="layer"><div style="${line}"></div></div>
      <div id="bar" style="${line}"></div><p id="note" style="visibility:hidden">Saved</p>`);
    const changed = await page.evaluate(async () => {
      const { reportActivity } = calls.settleCalls(new AbortController().signal);
      const report = () => reportActivity({ afterFrame: false, limitMs: 5000 });
      await report();
      const changed = [];
      for (const [element, style] of [
        [caret, { visibility: 'hidden' }],
        [layer, { visibility: 'hidden' }],
        [bar, { width: '3px' }],
        [note, { visibility: 'visible' }],
      ]) {
        Object.assign(element.style, style);
        if ((await report()).changedInView) changed.push(element.id);
      }
      return changed;
    });
    expect(changed).toEqual(['bar', 'note']);
  });

  test('the ids tell how many callbacks the page has booked, and ours do not count', async () => {
    const page = await open('');
    const counts = await page.evaluate(() => {
      const count = () => Object.values(queues.QUEUES).map((queue) => queue.count());
      const before = count();
      for (const queue of Object.values(queues.QUEUES)) queue.book(() => {});
      for (const book of [setTimeout, setInterval, requestAnimationFrame, requestIdleCallback]) book(() => {});
      return [before, count()];
    });
    expect(counts).toEqual([
      [0, 0, 0],
      [2, 1, 1],
    ]);
  });

  test('the hooks leave timers as they are: ids, arguments, order and cancelling', async () => {
    const page = await open('');
    const heard = await page.evaluate(async () => {
      const [native, clear] = [setTimeout, clearTimeout.bind(window)];
      hooks.installTimerHooks();
      const heard = [];
      const id = setTimeout((...args) => heard.push(args), 5, 'a', 'b');
      setTimeout(() => heard.push(typeof id), 5);
      clear(setTimeout(() => heard.push('cancelled')));
      clearInterval(setTimeout(() => heard.push('cancelled')));
      await new Promise((resolve) => setTimeout(resolve, 30));
      const hooked = setTimeout !== native;
      document.dispatchEvent(new Event('tabshot:unhook'));
      return [...heard, hooked, setTimeout === native];
    });
    expect(heard).toEqual([['a', 'b'], 'number', true, true]);
  });
});
