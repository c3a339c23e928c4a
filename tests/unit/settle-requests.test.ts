import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { ACTION, PICTURE } from '../../extension/background/settle/limits.ts';
import { sleep } from '../../protocol/rpc/waiting.ts';
import { about, FRAME_MS, tab } from './settling-tab.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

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
