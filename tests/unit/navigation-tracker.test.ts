import { expect, test, vi } from 'vitest';
import { hasLeft } from '../../extension/background/tab/navigation.ts';

const heard = vi.hoisted(() => ({}));
vi.mock('../../extension/background/navigation/navigation.ts', () => ({
  onNavigation: (listener) => (heard.navigation = listener),
  onLoadEvent: (listener) => (heard.load = listener),
}));

const TOP = { tab: 1, frameId: 0, url: 'http://localhost/next' };
const STEPS = {
  start: () => heard.navigation({ ...TOP, kind: 'start' }),
  commit: () => heard.navigation({ ...TOP, kind: 'commit' }),
  'same-address': () => heard.navigation({ ...TOP, kind: 'same-document' }),
  'other-address': () => heard.navigation({ ...TOP, kind: 'same-document', url: `${TOP.url}?page=2` }),
  aborted: () => heard.navigation({ ...TOP, kind: 'error', error: 'NS_BINDING_ABORTED' }),
  request: () => heard.load({ ...TOP, kind: 'request', id: 'a' }),
  dropped: () => heard.load({ ...TOP, kind: 'request-dropped', id: 'a' }),
  200: () => heard.load({ ...TOP, kind: 'response', status: 200 }),
  204: () => heard.load({ ...TOP, kind: 'response', status: 204 }),
  download: () => heard.load({ kind: 'download', id: 7, urls: [TOP.url] }),
  'other-download': () => heard.load({ kind: 'download', id: 8, urls: ['http://localhost/of-the-user'] }),
};

// Firefox sends a load's events from up to three processes, so a busy one gives them in any of these orders.
test.each([
  ['start request 200 aborted start commit', 'arrived'],
  ['start request 200 start commit aborted', 'arrived'],
  ['start request 200 start aborted', 'pending'],
  ['request 204 dropped start', 'failed'],
  ['start request aborted dropped', 'failed'],
  ['start request 200 dropped aborted download', 'download'],
  ['request 200 download start', 'download'],
  ['start request other-download', 'pending'],
])('%s: %s', (steps, outcome) => {
  const state = new NavigationTracker().of(TOP.tab);
  for (const step of steps.split(' ')) STEPS[step]();
  const facts = { arrived: state.arrivedAt, pending: state.pending, failed: state.failure, download: state.download };
  expect(Object.keys(facts).filter((name) => facts[name])).toEqual([outcome]);
});

test.each([
  ['same-address', false],
  ['other-address', true],
  ['start commit same-address', true],
])('whether a tab has left its page after %s: %s', (steps, left) => {
  const state = new NavigationTracker().of(TOP.tab);
  for (const step of steps.split(' ')) STEPS[step]();
  expect(hasLeft(state, TOP.url)).toBe(left);
});
