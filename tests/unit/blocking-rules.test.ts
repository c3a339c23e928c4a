import { afterEach, expect, test } from 'vitest';
import { blockedSenders } from '../../extension/background/access/blocking-rules.ts';
import { isStopped } from '../../extension/background/tab/request-rules.ts';

const [DRIVEN, USERS, NEW] = [1, 2, 3];

afterEach(() => drivenTabs.clear());

const drive = (calls) =>
  drivenTabs.set(DRIVEN, { session: 7, hosts: new Set(['blog.test']), hasPage: true, calls, lastCallAt: 0 });

function stops(tab, what, from, { to = 'bank.test', isOpening = false } = {}) {
  const rules = { blockedHosts: ['bank.test'], senders: blockedSenders([DRIVEN, USERS], isOpening) };
  return isStopped(rules, {
    tab,
    isPage: what === 'page',
    url: `https://${to}/`,
    initiator: from && `https://${from}`,
  });
}

test("only a blocked site's requests are stopped, and none of a tab that is known to be the user's", () => {
  drive(1);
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
  drive(1);
  for (const page of ['blog.test', 'wiki.test', 'localhost']) expect(stops(NEW, 'part', page), page).toBe(true);
  expect(stops(NEW, 'part', 'bank.test')).toBe(false);
});

test('a new tab gets its page unless a driven site asked for it', () => {
  drive(1);
  expect(['blog.test', 'wiki.test', undefined].map((from) => stops(NEW, 'page', from))).toEqual([true, false, false]);
});

test("long after a call, another site's new tab loads whole", () => {
  drive(0);
  expect(stops(NEW, 'part', 'wiki.test')).toBe(false);
});
