// The one owner of Chrome's debugger on a tab. What Chrome makes of its commands is tested in the browser.
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { ChromeDebugger } from '../../extension/background/driver/chrome/debugger.ts';
import { wantedState } from '../../extension/background/driver/chrome/debugger-state.ts';
import { NavigationLog } from '../../extension/background/tab/navigation.ts';
import { SimulatedDebugger } from './simulated-debugger.ts';

vi.mock('../../extension/background/driver/chrome/extension-frames.ts', () => ({
  ExtensionFrames: class {
    async setAside() {}
    async blank() {}
    putBack() {}
  },
}));

const SHOT = 'Page.captureScreenshot';
const CLEAR = 'Emulation.clearDeviceMetricsOverride';
const RESIZE = 'Emulation.setDeviceMetricsOverride';
const HOLD = { session: 1, isBrief: false };
const PHONE = { owner: 'a', zoom: 1, settings: { viewport: { width: 375, height: 667 }, scale: 2, mobile: true } };
const DARK = { owner: 'a', zoom: 1, settings: { colorScheme: 'dark' } };

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers().unstubAllGlobals());

function debuggedTab({ active = false } = {}) {
  const browser = new SimulatedDebugger();
  vi.stubGlobal('chrome', {
    debugger: browser,
    tabs: { get: async () => ({ active }) },
    webNavigation: { getAllFrames: async () => [] },
  });
  const tab = { id: 1, closed: new AbortController().signal, navigation: new NavigationLog() };
  const owner = new ChromeDebugger(tab, {
    onArriving: async () => {},
    beforeRenderingStops: async () => {},
    onDetached() {},
  });
  function need(needs) {
    Object.assign(owner.needs, needs);
    return owner.sync();
  }
  function takeAway({ byUser = false } = {}) {
    browser.settings = undefined;
    owner.hearDetached({ byUser });
  }
  return { browser, owner, tab, need, takeAway, send: owner.sender(tab.closed) };
}

/** What `work` gives or throws, once all timers have run. */
async function outcomeOf(work) {
  const outcome = work.catch((error) => error);
  await vi.runAllTimersAsync();
  return outcome;
}

describe('what is needed', () => {
  const stateFor = (needs, ...jobs) => wantedState({ ...needs, jobs: new Set(jobs) });

  test('a job that asks for nothing, or that was refused, needs no debugger', () => {
    expect(stateFor({}, {}, { attached: true, rendering: true, refusal: new Error() })).toBeUndefined();
  });

  test("an emulated size goes before a held tab's own, and takes the user's zoom in unless it is a phone's", () => {
    const hold = { ...HOLD, size: { width: 900, height: 700 } };
    const desktop = { ...PHONE, zoom: 2, settings: { ...PHONE.settings, mobile: false } };
    const metrics = [undefined, DARK, { ...PHONE, zoom: 2 }, desktop].map(
      (emulation) => stateFor({ hold, emulation }).metrics,
    );
    expect(metrics.map(({ width, deviceScaleFactor }) => [width, deviceScaleFactor])).toEqual([
      [900, 0],
      [900, 0],
      [375, 2],
      [750, 1],
    ]);
  });

  test('after any run of changes and losses, Chrome has just that, and is left at its own size', async () => {
    const maybe = (...values) => fc.constantFrom(undefined, ...values);
    const job = fc.record({
      attached: fc.boolean(),
      rendering: fc.boolean(),
      transparent: fc.boolean(),
      tiles: maybe({ format: 'jpeg', maxWidth: 640 }),
    });
    const change = fc.oneof(
      fc.record({ hold: maybe(HOLD, { ...HOLD, size: { width: 900, height: 700 } }) }),
      fc.record({ emulation: maybe(PHONE, DARK) }),
      fc.record({ passingSize: maybe({ width: 800, height: 600 }) }),
      fc.record({ dialog: maybe('open') }),
      fc.record({ hasGesture: fc.boolean() }),
      fc.record({ jobs: fc.array(job, { maxLength: 2 }).map((jobs) => new Set(jobs)) }),
      fc.constant('taken away'),
    );
    const steps = fc.array(fc.tuple(change, fc.constantFrom(0, 5, 500)), { maxLength: 12 });
    const property = fc.asyncProperty(steps, async (steps) => {
      const { browser, owner, need, takeAway } = debuggedTab();
      for (const [change, pause] of steps) {
        if (change !== 'taken away') void need(change);
        else if (browser.settings) takeAway();
        await vi.advanceTimersByTimeAsync(pause);
      }
      await vi.runAllTimersAsync();
      expect(browser.settings).toEqual(wantedState(owner.needs));
      const none = { hold: undefined, emulation: undefined, dialog: undefined, passingSize: undefined };
      await outcomeOf(need({ ...none, jobs: new Set() }));
      expect([browser.settings, owner.isInTab, browser.leftResized]).toEqual([undefined, false, 0]);
    });
    await fc.assert(property, { numRuns: 300 });
  });

  test('needs that overlap attach once, and one that changes nothing sends nothing', async () => {
    const { browser, need } = debuggedTab();
    await outcomeOf(Promise.all([need({ hold: HOLD }), need({ dialog: 'open' })]));
    const sent = browser.log.length;
    await outcomeOf(need({ dialog: undefined, jobs: new Set([{ attached: true, rendering: true }]) }));
    expect([browser.timesOf('attach').length, browser.log.length]).toEqual([1, sent]);
  });

  test('a cross-site frame that comes later gets the colour scheme', async () => {
    const { browser, owner, need } = debuggedTab();
    await outcomeOf(need({ emulation: DARK }));
    owner.hearEvent('Target.attachedToTarget', { sessionId: 'advert', targetInfo: { type: 'iframe' } });
    const inFrame = browser.log.filter(({ sessionId }) => sessionId === 'advert');
    expect(inFrame.map(({ name }) => name)).toContain('Emulation.setEmulatedMedia');
  });
});

describe('when Chrome refuses or takes the debugger', () => {
  test('a refusal names its cause, and the next need tries again', async () => {
    const { browser, need } = debuggedTab();
    browser.refusal = 'Cannot attach: restricted by policy';
    expect(await outcomeOf(need({ hold: HOLD }))).toMatchObject({
      code: 'DEBUGGER_UNAVAILABLE',
      message: expect.stringContaining("the browser's policy"),
    });
    browser.refusal = undefined;
    await outcomeOf(need({ hold: HOLD }));
    expect(browser.settings.rendering).toBe(true);
  });

  test('a setting that it has refused once is sent again, and no other', async () => {
    const { browser, owner, need } = debuggedTab();
    browser.failsOnce.add('Page.startScreencast');
    await outcomeOf(need({ hold: HOLD }));
    expect(browser.settings.screencast).toBeUndefined();
    await outcomeOf(owner.sync());
    expect(browser.settings).toEqual(wantedState(owner.needs));
    expect(browser.timesOf('Emulation.setFocusEmulationEnabled')).toHaveLength(1);
  });

  test("after the user's Cancel it stays away, and a command says why", async () => {
    const { browser, need, takeAway, send } = debuggedTab();
    await outcomeOf(need({ hold: HOLD, emulation: PHONE }));
    takeAway({ byUser: true });
    expect((await outcomeOf(send(SHOT))).message).toContain('the user pressed Cancel');
    expect(browser.settings).toBeUndefined();
  });

  test('between calls it does not come back to the tab in front', async () => {
    const { browser, need, takeAway } = debuggedTab({ active: true });
    await outcomeOf(need({ hold: HOLD }));
    takeAway();
    await vi.runAllTimersAsync();
    expect(browser.settings).toBeUndefined();
  });

  test.each([
    [SHOT, 2],
    ['Input.dispatchMouseEvent', 1],
  ])('%s that was cut off is sent %i times in all', async (command, times) => {
    const { browser, need, takeAway, send } = debuggedTab();
    await outcomeOf(need({ hold: HOLD }));
    browser.durations[command] = [100];
    const sending = send(command);
    setTimeout(takeAway, 50);
    expect(await outcomeOf(sending)).not.toBeInstanceOf(Error);
    expect(browser.timesOf(command)).toHaveLength(times);
  });

  test('input that waited for its return is not sent to a page that came meanwhile', async () => {
    const { browser, tab, need, takeAway, send } = debuggedTab();
    await outcomeOf(need({ hold: HOLD }));
    takeAway();
    const sending = send('Input.insertText', { text: 'hello' });
    tab.navigation.add({ kind: 'commit', url: 'http://localhost/other' });
    expect((await outcomeOf(sending)).code).toBe('PAGE_CHANGED');
    expect(browser.timesOf('Input.insertText')).toEqual([]);
  });
});

describe('screenshots', () => {
  /** A tab that has what it needs at time 0, and whose next screenshots take this long. */
  async function tabWith(needs, durations) {
    const tab = debuggedTab();
    await outcomeOf(tab.need({ hold: HOLD, ...needs }));
    vi.setSystemTime(0);
    tab.browser.durations[SHOT] = durations;
    return tab;
  }

  test('of a tab at its own size overlap', async () => {
    const { browser, send } = await tabWith({}, [900, 50]);
    await outcomeOf(Promise.all([send(SHOT), send(SHOT)]));
    expect(browser.timesOf(SHOT)).toEqual([0, 0]);
  });

  test('of an emulated tab take turns with each other and with the reset, and hold up no input', async () => {
    const { browser, need, send } = await tabWith({ emulation: PHONE }, [900, 50]);
    browser.durations[CLEAR] = [10];
    const shots = [send(SHOT), send(SHOT)];
    await vi.advanceTimersByTimeAsync(0);
    await outcomeOf(Promise.all([...shots, need({ emulation: undefined }), send(SHOT), send('Input.insertText')]));
    // After the reset the tab is drawn once at its own size, and then comes the third.
    expect([SHOT, CLEAR, 'Input.insertText'].map(browser.timesOf)).toEqual([[0, 900, 960, 960], [950], [0]]);
  });

  test('one that is never answered holds up the reset only for a while', async () => {
    const { browser, need, send } = await tabWith({ emulation: PHONE }, [60_000]);
    const shot = send(SHOT);
    await vi.advanceTimersByTimeAsync(0);
    await outcomeOf(Promise.allSettled([shot, need({ emulation: undefined })]));
    expect(browser.timesOf(CLEAR)).toEqual([2400]);
  });

  test('one that is lost has the tab resized and back before the next is asked for', async () => {
    const { browser, send } = await tabWith({ emulation: PHONE }, [60_000]);
    await outcomeOf(Promise.allSettled([send(SHOT), send(SHOT)]));
    const later = browser.log.filter(({ at }) => at === 2400).map(({ name }) => name);
    expect([later, browser.settings.metrics.height]).toEqual([[RESIZE, RESIZE, SHOT], 667]);
  });

  test('the one that draws a tab at its own size again is taken during a screencast', async () => {
    const { browser, need } = debuggedTab();
    await outcomeOf(need({ emulation: PHONE }));
    await outcomeOf(need({ emulation: undefined }));
    const names = browser.log.map(({ name }) => name);
    expect(names.slice(names.indexOf(CLEAR))).toEqual([CLEAR, 'Page.startScreencast', SHOT, 'detach']);
  });
});
