import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { ACTION, PICTURE, READING, UNWATCHED_ACTION } from '../../extension/background/settle/limits.ts';
import { sleep } from '../../protocol/rpc/waiting.ts';
import { about, FRAME_MS, tab } from './settling-tab.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

describe('the wait', () => {
  test('costs a page at rest one frame, and renders only a hidden one', async () => {
    const [shown, hidden] = [tab(), tab({}, { hidden: true })];
    expect([await shown.wait(), await hidden.wait()]).toEqual([FRAME_MS, FRAME_MS]);
    expect([shown.render.mock.calls.length, hidden.render.mock.calls.length]).toEqual([0, 1]);
  });

  test('asks a page less often while nothing changes in it', async () => {
    const waiting = tab({ images: 3000 });
    const report = vi.spyOn(waiting.page, 'report');
    expect(await waiting.wait()).toEqual(about(3000));
    expect(report.mock.calls.length).toBeLessThan(3000 / FRAME_MS / 2);
  });

  test('does not end on a report that was asked for before a response came, however late it is', async () => {
    const busy = {};
    const stalled = tab(busy);
    const { report } = stalled.page;
    vi.spyOn(stalled.page, 'report').mockImplementationOnce(async (options) => {
      const old = await report(options);
      await sleep(300);
      busy.canvas = 1000;
      return old;
    });
    void stalled.request('/data', 50);
    expect(await stalled.wait()).toEqual(about(1000));
  });

  test('lasts until the last thing is done, and then warns of nothing', async () => {
    const page = tab({ images: 300, canvas: 1800, spinner: 900 });
    expect([await page.wait(), [...page.warnings]]).toEqual([about(1800), []]);
  });

  test.each([
    ['spinner', 'spinner'],
    ['canvas', 'canvas'],
    ['images', 'images'],
    ['fonts', 'font'],
  ])('ends after 5 s, once, and names %s', async (kind, word) => {
    const page = tab({ [kind]: Infinity });
    expect([await page.wait(), await page.wait()]).toEqual([about(5000), FRAME_MS]);
    expect([...page.warnings]).toEqual([expect.stringContaining(word)]);
  });

  test.each(['changes', 'animations', 'timers'])('raises no alarm for endless %s', async (kind) => {
    const page = tab({ [kind]: Infinity });
    expect([await page.wait(), [...page.warnings]]).toEqual([about(5000), []]);
  });

  test('shortens for a kind that each tile has anew, and not for the others', async () => {
    const busy = { changes: Infinity };
    const page = tab(busy);
    const waits = [];
    for (let tile = 0; tile < 5; tile++) {
      page.givenUp.clear();
      waits.push(await page.wait());
    }
    expect(waits).toEqual([5000, 2500, 1250, 625, 400].map(about));
    void page.request('/data', 3000);
    expect(await page.wait()).toEqual(about(3000));
  });

  test('differs for actions and snapshots in its limits alone', async () => {
    expect(await tab({ spinner: Infinity }, { limits: ACTION }).wait()).toEqual(about(FRAME_MS));
    expect(await tab({ timers: 120 }, { limits: ACTION }).wait()).toEqual(about(120));
    expect(await tab({ timers: Infinity }, { limits: ACTION }).wait()).toEqual(about(350));
    expect(await tab({ timers: Infinity }, { limits: UNWATCHED_ACTION }).wait()).toEqual(about(300));
    expect(await tab({ animations: Infinity }, { limits: ACTION }).wait()).toEqual(about(2000));
    const reading = tab({ images: Infinity, spinner: Infinity }, { limits: READING });
    expect([await reading.wait(), [...reading.givenUp]]).toEqual([about(5000), ['spinner']]);
  });

  test('stops asking for frames that a hidden window does not render, and says so', async () => {
    const page = tab({}, { renders: false, hidden: true });
    expect([await page.wait(), await page.wait()]).toEqual([about(1500), about(0)]);
    expect([...page.warnings]).toEqual([expect.stringContaining('does not render')]);
    expect(page.page.nudge).toHaveBeenCalled();
  });

  test('ends when the call is cancelled', async () => {
    const page = tab({ spinner: Infinity });
    const waiting = page.settler.settle();
    page.cancel.abort(new Error('cancelled'));
    await expect(waiting).rejects.toThrow('cancelled');
  });

  test('tells a capture in time to answer within 55 s', async () => {
    const { settler } = tab();
    expect(settler.outOfTime).toBe(false);
    await vi.advanceTimersByTimeAsync(55_000 - 3 * PICTURE.ms);
    expect(settler.outOfTime).toBe(true);
  });
});
