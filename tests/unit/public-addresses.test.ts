import { expect, test } from 'vitest';
import { publicMessage, publicPage, storedPage } from '../../native-host/redact/urls.ts';

const SITE = 'https://a.test';
const both = (path, title = '') => [publicPage, storedPage].map((redact) => redact({ url: SITE + path, title }));

test.each([
  ['/reset-password/', 'Zk3p9QvXr2LmT8sWb4Yc', ''],
  ['/account/password_reset/', 'aB-cD_eF-gH', '/'],
  ['/reset/MQ/', 'c3k2xa-9f86d081884c7d659a2feaa0c55ad015', '/'],
  ['/verify-email/', '483920', ''],
  ['/invite/', 'qwhdnvkzpalxmcbeyt', ''],
  ['/activate/users/', '123e4567-e89b-12d3-a456-426614174000', ''],
  ['/share/', '9f86d081884c7d659a2feaa0c55ad015', '/view'],
  ['/l/', 'eyJhbGciOiJIUzI1NiJ9.e30.abc', ''],
  ['/orders/', '4242424242424242', ''],
])('the token in %s%s%s is in no answer and no record', (before, token, after) => {
  for (const page of both(before + token + after, `a.test${before}${token}${after}`)) {
    expect(page.url).toMatch(/…/);
    expect(page.url + page.title).not.toContain(token);
  }
});

test.each([
  '/ada/notes/commit/9f86d081884c7d659a2feaa0c55ad015a3bf4f1b',
  '/ada/notes/blob/9f86d081884c/src/parseInt64Value.ts',
  '/projects/123e4567-e89b-12d3-a456-426614174000/settings',
  '/dp/B08N5WRWNW',
  '/ada/status/1712345678901234567',
  '/orders/113-4567890-1234567',
  '/docs/Web/API/Document/getElementsByTagNameNS',
  '/api/AbstractSingletonProxyFactoryBean.html',
  '/reset-password/done',
  '/verify/step2',
  '/blog/how-to-reset-your-router/2024',
  '/wiki/Caf%C3%A9_de_Flore',
])('%s is kept in both', (path) => {
  expect(both(path).map(({ url }) => url)).toEqual([SITE + path, SITE + path]);
});

test("an answer has no query, and a title keeps an order's number but not a card's", () => {
  const title = 'Order 113-4567890-1234567, card 4242 4242 4242 4242';
  expect(publicPage({ url: `${SITE}/a;jsessionid=abc?q=tea#top`, title })).toEqual({
    url: `${SITE}/a`,
    title: 'Order 113-4567890-1234567, card …',
  });
});

test('a message loses the tokens of the addresses in it, and nothing else', () => {
  expect(publicMessage(`${SITE}/reset/a1b2c3?key=x did not load. Try ${SITE}, or http:// at all.`)).toBe(
    `${SITE}/reset/… did not load. Try ${SITE}, or http:// at all.`,
  );
});
