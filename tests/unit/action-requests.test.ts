import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { RequestLog } from '../../extension/background/tab/requests.ts';

let log;
beforeEach(() => {
  vi.useFakeTimers();
  log = new RequestLog();
});
afterEach(() => vi.useRealTimers());

const pendingAfter = (ms) => {
  vi.advanceTimersByTime(ms);
  return log.action.isPending();
};

test("an action's request is pending until its reply has come, and so is one that follows from that", () => {
  log.action.begin();
  log.began('token', 'POST', 'https://shop.example/graphql');
  log.action.answered();
  expect(pendingAfter(5000)).toBe(true);
  log.ended('token');
  log.began('pay', 'POST', 'https://shop.example/graphql');
  log.action.begin();
  expect(pendingAfter(5000)).toBe(true);
  log.ended('pay');
  expect(pendingAfter(500)).toBe(false);
});

test('what a page asks for by itself is not pending', () => {
  log.began('before', 'GET', 'https://shop.example/news');
  vi.advanceTimersByTime(100);
  log.action.begin();
  vi.advanceTimersByTime(100);
  log.ended('before');
  log.began('again', 'GET', 'https://shop.example/news');
  log.began('poll', 'GET', 'https://shop.example/socket.io/');
  log.action.answered();
  vi.advanceTimersByTime(3000);
  log.began('later', 'POST', 'https://shop.example/metrics');
  expect([pendingAfter(0), log.action.madeRequests]).toEqual([false, false]);
});

test("what the next page asks for is not the action's", () => {
  log.action.begin();
  log.began('beacon', 'POST', 'https://shop.example/metrics');
  expect(pendingAfter(9000)).toBe(true);
  log.pageCame(Date.now());
  log.began('image', 'GET', 'https://shop.example/logo');
  expect(pendingAfter(0)).toBe(false);
});
