import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { ACTION, PICTURE, READING, UNWATCHED_ACTION } from '../../extension/background/settle/limits.ts';
import { Settler } from '../../extension/background/settle/settle.ts';
import { RequestLog } from '../../extension/background/tab/requests.ts';
import { sleep } from '../../protocol/rpc/waiting.ts';

const FRAME_MS = 16;

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A page whose `busy` maps each kind of activity to the time at which it ends. Like a real one, it drops what is given up. */
function tab(busy = {}, { limits = PICTURE, renders = true, hidden = false } = {}) {
  const start = Date.now();
  const log = new RequestLog();
  const givenUp = new Set();
  const warnings = new Set();
  const cancel = new AbortController();
  const page = {
    async report({ afterFrame }) {
      if (afterFrame) await (renders ? sleep(FRAME_MS, cancel.signal) : new Promise(() => {}));
      const active = Object.keys(busy).filter((kind) => Date.now() - start < busy[kind]);
      const unfinished = active.filter((kind) => givenUp.has(kind) && kind === 'spinner');
      return { changedInView: false, pending: active.filter((kind) => !givenUp.has(kind)), unfinished, hidden };
    },
    giveUp: async (kinds) => void kinds.map((kind) => givenUp.add(kind)),
    nudge: vi.fn(async () => {}),
  };
  const sources = { page, requests: log.during(limits), render: vi.fn(async () => {}), hidden, warnings };
  const settler = new Settler({ ...sources, signal: cancel.signal }, limits);
  let ids = 0;
  return {
    ...sources,
    settler,
    givenUp,
    cancel,
    log,
    /** Makes a request that is answered after `ms`, and resolves then. */
    async request(path, ms, method = 'GET') {
      const id = String(++ids);
      log.began(id, method, `https://app.test${path}`);
      await sleep(ms);
      log.ended(id);
    },
    /** How long one wait takes. */
    async wait() {
      const began = Date.now();
      let ms;
      void settler.settle().then(() => (ms = Date.now() - began));
      while (ms === undefined) await vi.advanceTimersByTimeAsync(10);
      return ms;
    },
  };
}

const about = (ms) => expect.toSatisfy((took) => took >= ms && took < ms + 150, `about ${ms} ms`);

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

describe('requests', () => {
  test('one that began before the look is waited for, and so is the next that its answer makes', async () => {
    const page = tab();
    void page.request('/graphql', 1200).then(() => sleep(30).then(() => page.request('/graphql', 800)));
    await vi.advanceTimersByTimeAsync(200);
    expect([await page.wait(), page.requests.takeUnanswered()]).toEqual([about(1830), false]);
  });

  test('one that outlasts the wait is named once', async () => {
    const page = tab();
    void page.request('/report', 60_000);
    expect([await page.wait(), page.requests.takeUnanswered()]).toEqual([about(5000), true]);
    expect([await page.wait(), page.requests.takeUnanswered()]).toEqual([FRAME_MS, false]);
  });

  test.each([
    ['/updates?since', 3000, 3000],
    ['/updates?after', 3000, 5000],
    ['/longpoll?after', 7000, 5000],
  ])('a long poll of %s, answered every %i ms, costs one wait of %i ms and raises no alarm', async (path, ms, cost) => {
    const page = tab();
    void (async () => {
      for (let round = 0; round < 9; round++) await page.request(`${path}=${round}`, ms);
    })();
    expect([await page.wait(), page.requests.takeUnanswered()]).toEqual([about(cost), false]);
    await vi.advanceTimersByTimeAsync(10_000);
    expect([await page.wait(), page.requests.takeUnanswered()]).toEqual([FRAME_MS, false]);
  });

  test('the next round of a long poll is not the request of an action that came just before it', async () => {
    const page = tab();
    void page.request('/updates?since=1', 3000).then(() => page.request('/updates?since=2', 3000));
    await vi.advanceTimersByTimeAsync(6500);
    page.log.action.begin();
    void page.request('/updates?since=3', 3000);
    expect(await page.wait()).toBe(FRAME_MS);
  });

  test.each([
    ['slow pages of a list', (n) => `/orders?page=${n}`, [2100, 2100]],
    ['slow charts', (n) => `/chart?id=${n}`, [2100, 2100]],
    ['slow reports', (n) => `/reports/${n}`, [2100, 2100]],
    ['quick pages of a list', (n) => `/orders?after=${n}`, [300, 300, 300, 300, 300]],
  ])('%s are no poll', async (_what, pathOf, times) => {
    const page = tab();
    void (async () => {
      for (const [n, ms] of times.entries()) await page.request(pathOf(n), ms);
    })();
    expect(await page.wait()).toEqual(about(times.reduce((sum, ms) => sum + ms)));
  });

  test.each([
    ['the same address', () => '/news'],
    ['the time', () => `/news?t=${Date.now()}`],
    ['a random number', () => `/news?r=${(Math.random() / 2 + 0.1).toFixed(15)}`],
  ])('a poll with %s costs two rounds, and then nothing', async (_what, path) => {
    const page = tab();
    void (async () => {
      for (let round = 0; round < 30; round++) await page.request(path(), 300).then(() => sleep(50));
    })();
    expect(await page.wait()).toEqual(about(650));
    await vi.advanceTimersByTimeAsync(1000);
    page.log.action.begin();
    await vi.advanceTimersByTimeAsync(400);
    expect([await page.wait(), page.requests.takeUnanswered()]).toEqual([FRAME_MS, false]);
  });

  test.each([
    ['has failed', (log) => log.ended('first', true)],
    ['was followed by a scroll', (log) => [log.ended('first'), log.noteScroll()]],
  ])('the same request again is waited for after a slow one that %s', async (_how, end) => {
    const page = tab();
    page.log.began('first', 'GET', 'https://app.test/feed');
    await vi.advanceTimersByTimeAsync(2500);
    end(page.log);
    void page.request('/feed', 2500);
    expect(await page.wait()).toEqual(about(2500));
  });

  test('a poll whose rounds overlap is at rest too', async () => {
    const page = tab();
    setInterval(() => page.request('/news', 500), 200);
    await vi.advanceTimersByTimeAsync(200);
    expect(await page.wait()).toEqual(about(700));
  });

  test('what is polled is waited for when an action has it fetched off the beat', async () => {
    const page = tab();
    setInterval(() => page.request('/orders', 100), 1000);
    await vi.advanceTimersByTimeAsync(4400);
    page.log.action.begin();
    void page.request('/orders', 400);
    expect(await page.wait()).toEqual(about(400));
  });

  test('the same request after each scroll is no poll', async () => {
    const page = tab();
    const waits = [];
    for (let tile = 0; tile < 5; tile++) {
      page.log.noteScroll();
      void page.request('/more', 300);
      waits.push(await page.wait());
    }
    expect(waits).toEqual(Array(5).fill(about(300)));
  });

  test.each([
    ['POST', '/graphql', 100],
    ['POST', '/graphql', 4500],
    ['GET', '/reports/7', 100],
  ])('a slow %s to %s, straight after one of %i ms, is named', async (method, path, ms) => {
    const page = tab();
    void page.request(path, ms, method).then(() => page.request(path, 60_000, method));
    expect([await page.wait(), page.requests.takeUnanswered()]).toEqual([about(5000), true]);
  });

  test.each(['GET', 'POST'])(
    'a slow %s that an action repeats is waited for again, and named again',
    async (method) => {
      const page = tab();
      void page.request('/search', 11_000, method);
      page.requests.giveUp();
      await vi.advanceTimersByTimeAsync(11_100);
      page.log.action.begin();
      void page.request('/search', 60_000, method);
      expect([await page.wait(), page.requests.takeUnanswered()]).toEqual([about(5000), true]);
    },
  );

  test('quick requests without end cost one wait, and one of them is named only when it hangs', async () => {
    const page = tab();
    void (async () => {
      for (let round = 0; round < 30; round++) await page.request('/graphql', 300, 'POST');
      await page.request('/graphql', 60_000, 'POST');
    })();
    expect([await page.wait(), page.requests.takeUnanswered()]).toEqual([about(5000), false]);
    await vi.advanceTimersByTimeAsync(1000);
    expect([await page.wait(), page.requests.takeUnanswered()]).toEqual([FRAME_MS, false]);
    await vi.advanceTimersByTimeAsync(6000);
    expect(page.requests.takeUnanswered()).toBe(true);
  });

  test('a long poll that has shown itself before the look costs nothing', async () => {
    const { log, request } = tab();
    void request('/updates', 25_000).then(() => request('/updates', 25_000));
    await vi.advanceTimersByTimeAsync(20_000);
    expect(log.during(PICTURE).isLoading()).toBe(false);
    await vi.advanceTimersByTimeAsync(6000);
    expect(log.during(PICTURE).isLoading()).toBe(false);
  });

  test('an action waits only for its own, and what it gives up on is still waited for by a picture', async () => {
    const { log, request } = tab();
    void request('/earlier', 1000);
    await vi.advanceTimersByTimeAsync(100);
    const ofAction = log.during(ACTION);
    expect(ofAction.isLoading()).toBe(false);
    void request('/save', 4000);
    expect(ofAction.isLoading()).toBe(true);
    await vi.advanceTimersByTimeAsync(2000);
    ofAction.giveUp();
    expect([ofAction.isLoading(), log.during(PICTURE).isLoading()]).toEqual([false, true]);
    await vi.advanceTimersByTimeAsync(100);
    expect([ofAction.isUnanswered(), log.during(ACTION).isUnanswered()]).toEqual([true, false]);
  });

  test('an address that was slow once is waited for again later', async () => {
    const page = tab();
    void page.request('/search', 6000);
    await page.wait();
    await vi.advanceTimersByTimeAsync(5000);
    void page.request('/search', 700);
    expect(await page.wait()).toEqual(about(700));
  });

  test('one that only sounds like a poll is waited for when it is made again', async () => {
    const page = tab();
    void page.request('/api/subscriptions', 10).then(() => page.request('/api/subscriptions', 900));
    await vi.advanceTimersByTimeAsync(20);
    expect(await page.wait()).toEqual(about(890));
  });

  test('those of a page that has gone are not waited for', async () => {
    const page = tab();
    void page.request('/slow', 60_000);
    await vi.advanceTimersByTimeAsync(10);
    page.log.pageCame(Date.now());
    expect(await page.wait()).toBe(FRAME_MS);
  });
});
