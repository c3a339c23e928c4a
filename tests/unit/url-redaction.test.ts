import { expect, test } from 'vitest';
import { storedPage } from '../../native-host/redact/urls.ts';

const stored = (url, title = '') => storedPage({ url, title });

test.each([
  '/search?q=red+shoes&page=2&sort=price#results',
  '/blog/2024/10/how-to-build-a-web-extension-in-10-steps',
  '/orders/1234567?keyword=author&postcode=10115',
  '/docs/getElementsByClassName#/settings/profile?tab=2',
  '/login?next=%2Fcart%3Fitem%3D3',
])('%s is kept', (rest) => {
  expect(stored(`https://a.test${rest}`).url).toBe(`https://a.test${rest}`);
});

test.each([
  ['/?api_key=abc&page=2', '/?api_key=…&page=2'],
  ['/cb#access_token=abc&expires=60', '/cb#access_token=…&expires=60'],
  ['/#/join?inviteCode=abc', '/#/join?inviteCode=…'],
  ['/d/9f86d081884c7d659a2feaa0c55ad015/edit', '/d/…/edit'],
  ['/s/123e4567-e89b-12d3-a456-426614174000', '/s/…'],
  ['/reset/a1b2c3', '/reset/…'],
  ['/cart;jsessionid=abc', '/cart;jsessionid=…'],
  ['/?x=eyJhbGciOiJIUzI1NiJ9.e30.abc', '/?x=…'],
  ['/?n=4242+4242+4242+4242', '/?n=…'],
  ['/?next=%2Fin%3Ftoken%3Dabc', `/?next=${encodeURIComponent('/in?token=…')}`],
])('%s becomes %s', (given, kept) => {
  expect(stored(`https://ada:word@a.test${given}`).url).toBe(`https://a.test${kept}`);
});

test('a title loses what its URL lost, and tokens of its own', () => {
  expect(stored('https://a.test/?key=plain', 'Key plain, build 7').title).toBe('Key …, build 7');
  expect(stored('https://a.test/', 'Made aB3dE5fG7hJ9kL1m').title).toBe('Made …');
});

test('of a URL that is its own content, only the scheme is kept', () => {
  expect(stored('data:text/plain,private').url).toBe('data:');
});
