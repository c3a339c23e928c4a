// What a Tab keeps, and when it lets go: its ports, its picture and its waits.
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { isOfShownPage } from '../../extension/background/tab/frames.ts';
import { Tab } from '../../extension/background/tab/tab.ts';
import { portPeer } from '../../extension/messages/port-peer.ts';

const browser = vi.hoisted(() => ({}));
vi.mock('webextension-polyfill', () => ({ default: browser }));

const PICTURE = { image: 'pixels' };
const url = 'http://localhost/next';

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal('chrome', { runtime: {} });
});
afterEach(() => void vi.useRealTimers().unstubAllGlobals());

/** The two ends of one port. */
function portPair() {
  const heard = [0, 1].map(() => ({ messages: [], ends: [] }));
  return [0, 1].map((side) => ({
    onMessage: { addListener: (listener) => heard[side].messages.push(listener) },
    onDisconnect: { addListener: (listener) => heard[side].ends.push(listener) },
    postMessage: (message) => heard[1 - side].messages.map((listener) => listener(message)),
    disconnect: () => heard[1 - side].ends.map((listener) => listener()),
  }));
}

/** `pages` has the page's end of each port that was opened, with the calls that came over it. */
function newTab() {
  const [pages, sessions] = [[], new Set([1, 2])];
  browser.scripting = { executeScript: async () => [{}] };
  browser.tabs = {
    connect() {
      const [ours, theirs] = portPair();
      const page = { calls: [], isStuck: false };
      function inJob({ name }) {
        page.calls.push(name);
        return page.isStuck ? new Promise(() => {}) : {};
      }
      pages.push(
        Object.assign(
          page,
          portPeer(theirs, () => new Error('closed'), { inJob }),
        ),
      );
      return ours;
    },
  };
  const tab = new Tab(1, {
    noteUse() {},
    driveTab: () => ({ hear() {}, async release() {} }),
    isWorking: (session) => sessions.has(session),
    announce() {},
  });
  async function inJob(session, work = () => {}) {
    const job = new AbortController();
    tab.use(job.signal, session);
    const document = await tab.documents.open(0, tab.closed);
    await work(document);
    document.close();
    job.abort();
    await vi.advanceTimersByTimeAsync(0);
  }
  function endSession(session) {
    sessions.delete(session);
    return tab.release();
  }
  const openPorts = () => pages.filter(({ peer }) => !peer.closed.aborted).length;
  return { tab, pages, inJob, endSession, openPorts };
}

describe("a document's port", () => {
  test('serves every job, and each job is begun and ended in the page', async () => {
    const { pages, inJob } = newTab();
    await inJob(1, (document) => document.call('display', null));
    await inJob(1);
    expect(pages.map(({ calls }) => calls)).toEqual([['beginJob', 'display', 'endJob', 'beginJob', 'endJob']]);
  });

  test('closes, and the picture is dropped, when the last session that used the tab ends', async () => {
    const { tab, inJob, endSession, openPorts } = newTab();
    await inJob(1);
    await inJob(2);
    tab.lastPicture = PICTURE;
    await endSession(1);
    expect([openPorts(), tab.lastPicture]).toEqual([1, PICTURE]);
    await endSession(2);
    expect([openPorts(), tab.lastPicture]).toEqual([0, undefined]);
  });

  test('ends with a job that belongs to no session', async () => {
    const { inJob, openPorts } = newTab();
    await inJob(undefined, () => expect(openPorts()).toBe(1));
    expect(openPorts()).toBe(0);
  });

  test('outlasts its session while a job is under way, or the job could not undo its changes', async () => {
    const { pages, inJob, endSession, openPorts } = newTab();
    await inJob(1, () => endSession(1));
    expect([pages[0].calls.at(-1), openPorts()]).toEqual(['endJob', 0]);
  });

  test.each([
    ['another page has come', ({ tab }) => tab.hear({ kind: 'commit', url }), 2],
    ['the page has closed it', ({ pages }) => pages[0].disconnect(), 2],
    ['a frame has loaded', ({ tab }) => tab.hear({ kind: 'commit', url, frameId: 4 }), 1],
    ['the page has changed its address', ({ tab }) => tab.hear({ kind: 'same-document', url }), 1],
  ])('is made anew only if need be, after %s', async (_, happen, ports) => {
    const state = newTab();
    await state.inJob(1);
    happen(state);
    await state.inJob(1);
    expect(state.pages).toHaveLength(ports);
  });

  test('takes no call from a job that has ended, so that none is left without its undo', async () => {
    const { pages, inJob } = newTab();
    let kept;
    await inJob(1, (document) => (kept = document));
    await expect(kept.call('display', null)).rejects.toMatchObject({ code: 'PAGE_CHANGED' });
    expect(pages[0].calls).toEqual(['beginJob', 'endJob']);
  });

  test("tells the tab of the user's input between jobs", async () => {
    const { tab, pages, inJob } = newTab();
    const heard = [];
    await inJob(1);
    tab.listen((event) => heard.push(event), tab.closed);
    await pages[0].peer.call('realInput', 123);
    expect(heard).toEqual([{ kind: 'real-input', at: 123 }]);
  });
});

describe('a wait for the page', () => {
  test.each([
    ['the page is stuck', () => vi.runAllTimersAsync(), 'PAGE_UNRESPONSIVE'],
    ['the document goes', ({ pages }) => pages[0].disconnect(), 'PAGE_CHANGED'],
    ['the tab closes', ({ tab }) => tab.hear({ kind: 'closed' }), 'TAB_NOT_FOUND'],
  ])('fails when %s', async (_, happen, code) => {
    const state = newTab();
    await state.inJob(1, async (document) => {
      state.pages[0].isStuck = true;
      const failing = document.call('display', null).catch((error) => error.code);
      await happen(state);
      expect(await failing).toBe(code);
    });
  });

  test('ends at the event that it waits for, or at its limit', async () => {
    const { tab } = newTab();
    const began = Date.now();
    const endOf = (wait) => wait.then((result) => [result, Date.now() - began]);
    const waits = [() => tab.navigation.latest.committed, () => false].map((check) => endOf(tab.until(check, 1000)));
    setTimeout(() => tab.hear({ kind: 'commit', url }), 303);
    await vi.runAllTimersAsync();
    const [[came, cameAt], [never, gaveUpAt]] = await Promise.all(waits);
    expect([came, cameAt, never]).toEqual([url, 303, undefined]);
    expect(gaveUpAt).toBeGreaterThanOrEqual(1000);
  });
});

test.each([
  ['active', true],
  // Chrome says so of a page's first requests, about once in fifty loads on a busy machine.
  ['', true],
  [undefined, true],
  ['prerender', false],
  ['cached', false],
  ['pending_deletion', false],
])('a request with the lifecycle %j is of the shown page: %s', (documentLifecycle, isShown) => {
  expect(isOfShownPage({ frameId: 12, type: 'xmlhttprequest', documentId: 'a', documentLifecycle })).toBe(isShown);
});

test("the old page's requests end with it, and those of the new page stay", () => {
  const { tab } = newTab();
  const isLoading = () => tab.requests.during({ ms: 5000, requestAgeMs: 10_000 }).isLoading();
  tab.requests.began('old', 'GET', 'http://localhost/slow');
  vi.advanceTimersByTime(10);
  tab.hear({ kind: 'request', url, id: 'page' });
  tab.requests.began('new', 'GET', 'http://localhost/style');
  tab.hear({ kind: 'commit', url });
  expect(isLoading()).toBe(true);
  tab.requests.ended('new');
  vi.advanceTimersByTime(200);
  expect(isLoading()).toBe(false);
});

test("tabshot's work covers its own time, and the time after it that is asked for", () => {
  const { work } = newTab().tab;
  const began = Date.now();
  const end = work.begin('input');
  vi.advanceTimersByTime(100);
  end();
  const times = [-100, 0, 100, 101].map((ms) => work.covers('input', began + ms));
  expect([...times, work.covers('input', began + 600, 500), work.covers('call', began)]).toEqual([
    false,
    true,
    true,
    false,
    true,
    false,
  ]);
});
