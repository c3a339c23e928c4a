import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { hasLeft, NavigationLog } from '../../extension/background/tab/navigation.ts';

const url = 'http://localhost/next';
const EVENTS = {
  start: { kind: 'start', url },
  commit: { kind: 'commit', url },
  restored: { kind: 'commit', url: 'http://localhost/earlier' },
  'error-page': { kind: 'commit', url: 'about:neterror?e=connectionFailure' },
  'same-address': { kind: 'same-document', url },
  'other-address': { kind: 'same-document', url: `${url}?page=2` },
  aborted: { kind: 'error', url, error: 'NS_BINDING_ABORTED' },
  refused: { kind: 'error', url, error: 'ERR_CONNECTION_REFUSED' },
  request: { kind: 'request', url, id: 'a' },
  dropped: { kind: 'request-dropped', id: 'a' },
  challenged: { kind: 'challenged', id: 'a' },
  200: { kind: 'response', url, status: 200 },
  204: { kind: 'response', url, status: 204 },
  download: { kind: 'download', id: 7, urls: [url] },
  'other-download': { kind: 'download', id: 8, urls: ['http://localhost/of-the-user'] },
  'frame-start': { kind: 'start', url: `${url}/advert`, frameId: 4 },
  'frame-commit': { kind: 'commit', url: `${url}/advert`, frameId: 4 },
};

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

function logOf(steps, log = new NavigationLog()) {
  for (const step of steps.split(' ')) {
    vi.advanceTimersByTime(1);
    log.add(EVENTS[step]);
  }
  return log;
}

function outcomesOf({ arrivedAt, pending, failure, download }) {
  const facts = { arrived: arrivedAt, pending, failed: failure, download };
  return Object.keys(facts).filter((name) => facts[name]);
}

// Firefox sends a load's events from up to three processes, so a busy one gives them in any of these orders.
test.each([
  ['start request 200 aborted start commit', 'arrived'],
  ['start request 200 start commit aborted', 'arrived'],
  ['start request 200 start aborted', 'pending'],
  ['request 204 dropped start', 'failed'],
  ['start request aborted dropped', 'failed'],
  ['start request refused start commit', 'failed'],
  ['start request 200 dropped aborted download', 'download'],
  ['request 200 download start', 'download'],
  ['start request other-download', 'pending'],
  ['start request frame-start frame-commit', 'pending'],
  ['start request other-address', 'pending'],
])('%s: %s', (steps, outcome) => {
  expect(outcomesOf(logOf(steps).since(0))).toEqual([outcome]);
});

test.each([
  ['same-address', false],
  ['other-address', true],
  ['start commit same-address', true],
  ['frame-start frame-commit', false],
])('whether a tab has left its page after %s: %s', (steps, left) => {
  expect(hasLeft(logOf(steps).since(0), url)).toBe(left);
});

test('a page that an action asked for is pending until it comes, and what came before the action does not count', () => {
  const log = logOf('start request 200 commit');
  const actedAt = Date.now() + 1;
  expect(outcomesOf(log.since(actedAt))).toEqual([]);
  logOf('start request', log);
  vi.advanceTimersByTime(9000);
  expect(outcomesOf(log.since(actedAt))).toEqual(['pending']);
  expect(outcomesOf(logOf('200 commit', log).since(actedAt))).toEqual(['arrived']);
});

test('the latest load knows nothing of one that failed before it', () => {
  const log = logOf('start request refused');
  expect(outcomesOf(log.latest)).toEqual(['failed']);
  expect(outcomesOf(logOf('start request 200 commit', log).latest)).toEqual(['arrived']);
});

test('a page that comes back from memory knows nothing of the load that it replaces, and an error page does', () => {
  expect(outcomesOf(logOf('start request refused restored').latest)).toEqual(['arrived']);
  expect(logOf('start request 200 commit restored').latest.response).toBeUndefined();
  expect(outcomesOf(logOf('start request refused commit error-page').latest)).toEqual(['failed']);
});

test('a request that stands still after a challenge waits behind a prompt for a password', () => {
  const [asked, known] = [logOf('start request challenged'), logOf('start request challenged 200')];
  vi.advanceTimersByTime(2000);
  expect([asked, known].map((log) => outcomesOf(log.since(0)))).toEqual([['failed'], ['pending']]);
});

test('busy frames push no load out of the log', () => {
  const log = logOf('start request 200 commit');
  for (let round = 0; round < 1000; round++) logOf('frame-start frame-commit same-address', log);
  expect(log.latest.response.status).toBe(200);
  expect(log.since(0).leavingFrames.length).toBeLessThan(100);
});
