import { afterEach, expect, test } from 'vitest';
import { blockedSenders } from '../../extension/background/access/blocking-rules.ts';
import { AgentWork } from '../../extension/background/tab/agent-work.ts';
import { isStopped } from '../../extension/background/tab/request-rules.ts';

const [DRIVEN, USERS, NEW] = [1, 2, 3];

const tabs = [];
afterEach(() => void tabs.splice(0));

function drive({ isInCall }) {
  const work = new AgentWork();
  if (isInCall) work.begin('call');
  tabs.push({ id: DRIVEN, work, driven: { session: 7, hosts: new Set(['blog.test']), hasPage: true } });
}

function stops(tab, what, from, { to = 'bank.test', isOpening = false } = {}) {
  const rules = { blockedHosts: ['bank.test'], senders: blockedSenders(tabs, [DRIVEN, USERS], isOpening) };
  return isStopped(rules, {
    tab,
    isPage: what === 'page',
    url: `https://${to}/`,
    initiator: from && `https://${from}`,
  });
}

test("only a blocked site's requests are stopped, and none of a tab that is known to be the user's", () => {
  drive({ isInCall: true });
  for (const what of ['page', 'part']) {
    expect([DRIVEN, USERS].map((tab) => stops(tab, what, 'blog.test', { isOpening: true }))).toEqual([true, false]);
    for (const tab of [DRIVEN, NEW]) expect(stops(tab, what, 'blog.test', { to: 'mail.test' })).toBe(false);
  }
});

test('a new tab whose own rule is not in force yet sends a blocked site nothing, whoever may have opened it', () => {
  expect([
    stops(NEW, 'page', undefined, { isOpening: true }),
    stops(NEW, 'part', 'wiki.test', { isOpening: true }),
  ]).toEqual([true, true]);
  drive({ isInCall: true });
  for (const page of ['blog.test', 'wiki.test', 'localhost']) expect(stops(NEW, 'part', page), page).toBe(true);
  expect(stops(NEW, 'part', 'bank.test')).toBe(false);
});

test('a new tab gets its page unless a driven site asked for it', () => {
  drive({ isInCall: true });
  expect(['blog.test', 'wiki.test', undefined].map((from) => stops(NEW, 'page', from))).toEqual([true, false, false]);
});

test("long after a call, another site's new tab loads whole", () => {
  drive({ isInCall: false });
  expect(stops(NEW, 'part', 'wiki.test')).toBe(false);
});
