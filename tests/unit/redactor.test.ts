import { describe, expect, test } from 'vitest';
import { redactMessage, redactPage, redactText, redactTyped, redactUnusedTab } from '../../protocol/redact/redactor.ts';

const SITE = 'https://a.test';
const LOCAL = 'http://localhost:5173';
const UUID = '123e4567-e89b-12d3-a456-426614174000';
const HASH = '9f86d081884c7d659a2feaa0c55ad015';
const JWT = 'eyJhbGciOiJIUzI1NiJ9.e30.abc';
const address = (url) => redactPage({ url, title: '' }).url;

describe('addresses', () => {
  test.each([
    '/search?q=red+shoes&page=2&sort=price#results',
    '/?path=/story/forms-reset-password--default&args=size:large;label:Hi&globals=theme:dark',
    '/#/token/createTokenV2',
    '/?state=%7B%22tab%22%3A2%7D&key=user:42',
    '/issues?state=open&code=python&key=ABC-12&token_type=bearer&max_tokens=4096&postal_code=10115',
    '/watch?v=k3Jx9aB2mQw&t=1712345678901',
    '/assets/main.3f9a1c2b7d80e4a1b2c3.js',
    '/@scope/name?mail=ada@a.test',
    '/blog/2024/10/how-to-build-a-web-extension-in-10-steps',
    '/orders/1234567?keyword=author&postcode=10115',
    '/docs/getElementsByClassName#/settings/profile?tab=2',
    '/login?next=%2Fcart%3Fitem%3D3',
    '/ada/notes/commit/9f86d081884c7d659a2feaa0c55ad015a3bf4f1b',
    '/ada/notes/blob/9f86d081884c/src/parseInt64Value.ts',
    `/projects/${UUID}/settings`,
    '/dp/B08N5WRWNW',
    '/ada/status/1712345678901234567',
    '/orders/113-4567890-1234567',
    '/docs/Web/API/Document/getElementsByTagNameNS',
    '/api/AbstractSingletonProxyFactoryBean.html',
    '/reset-password/done',
    '/verify/step2',
    '/blog/how-to-reset-your-router/2024',
    '/wiki/Caf%C3%A9_de_Flore',
  ])('%s is whole', (rest) => {
    for (const site of [SITE, LOCAL, 'http://[::1]:80']) expect(address(site + rest)).toBe(site + rest);
  });

  test.each([
    ['/?api_key=', 'abc', '&page=2'],
    ['/cb#access_token=', 'abc', '&expires=60'],
    ['/cb?code=', HASH, ''],
    ['/cb?code=', '483920', ''],
    ['/cb?state=', 'af0ifjsldkj', ''],
    ['/?user%5Bpassword%5D=', 'sesame', ''],
    ['/#/join?inviteCode=', 'abc', ''],
    ['/cart;jsessionid=', 'abc', ''],
    ['/?x=', JWT, ''],
    ['/?x=', 'ghp_a1B2c3D4e5F6g7H8', ''],
    ['/?n=', '4242+4242+4242+4242', ''],
    ['/?next=%2Fin%3Ftoken%3D', 'abc', ''],
    ['/reset/', 'a1b2c3', ''],
    ['/reset-password/', 'Zk3p9QvXr2LmT8sWb4Yc', ''],
    ['/account/password_reset/', 'aB-cD_eF-gH', '/'],
    ['/reset/42/', `c3k2xa-${HASH}`, '/'],
    ['/verify-email/', '483920', ''],
    ['/invite/', 'qwhdnvkzpalxmcbeyt', ''],
    ['/activate/users/', UUID, ''],
    ['/l/', JWT, ''],
    ['/orders/', '4242424242424242', ''],
  ])('the secret in %s%s%s is in no address or title, on loopback too', (before, secret, after) => {
    for (const site of [SITE, LOCAL]) {
      const page = { url: site + before + secret + after, title: `a.test${before}${secret}${after}` };
      expect(redactPage(page).url).toBe(`${site}${before}…${after}`);
      expect(redactPage(page).title + JSON.stringify(redactUnusedTab(page))).not.toContain(secret);
    }
  });

  test.each([
    ['/d/', HASH, '/edit'],
    ['/s/', UUID, ''],
    ['/?id=', UUID, ''],
    ['/#/doc/', '9QwErTy12UiOp34AsDf56GhJk78LzXc90VbNm12QaZ', ''],
  ])('%s%s%s is an id on loopback, and may be a key elsewhere', (before, id, after) => {
    expect(address(LOCAL + before + id + after)).toBe(LOCAL + before + id + after);
    expect(address(SITE + before + id + after)).toBe(`${SITE}${before}…${after}`);
    expect(redactText(`GET ${before}${id}${after} gave ${id}`, LOCAL)).not.toContain('…');
    expect(redactText(`GET ${before}${id}${after} gave ${id}`, SITE)).not.toContain(id);
    expect(redactText(SITE + before + id + after, LOCAL)).not.toContain(id);
  });

  test.each([
    ['https://ada:word@a.test/', 'https://…@a.test/'],
    [`https://${HASH}@a.test/1`, 'https://…@a.test/1'],
    ['data:text/plain,private', 'data:…'],
    ['file:///home/ada/notes.html', 'file:…'],
    ['blob:https://a.test/?token=abc', 'blob:https://a.test/?token=…'],
    ['webpack-internal:///./src/app.js', 'webpack-internal:///./src/app.js'],
    [`https://a.test/reset/MQ/c3k2xa-${HASH}/`, 'https://a.test/reset/…/…/'],
    ['about:blank#top', 'about:blank#top'],
  ])('nothing leaves %s without a mark', (given, shown) => expect(address(given)).toBe(shown));

  test('a title loses what its address lost, and keys and cards of its own', () => {
    const title = (url, title) => redactPage({ url: SITE + url, title }).title;
    expect(title('/?token=plain', 'Key plain, build 7')).toBe('Key …, build 7');
    expect(title('/', 'Made aB3dE5fG7hJ9kL1m')).toBe('Made …');
    expect(title('/', 'Order 113-4567890-1234567, card 4242 4242 4242 4242')).toBe('Order 113-4567890-1234567, card …');
    expect(title('/', 'Reset password: Acme')).toBe('Reset password: Acme');
  });

  test('a tab that the session has not used has no query, fragment or id', () => {
    const page = { url: `${LOCAL}/s/${UUID};jsessionid=abc?q=tea#top`, title: 'localhost:5173/s?q=tea' };
    expect(redactUnusedTab(page)).toEqual({ url: `${LOCAL}/s/…`, title: 'localhost:5173/s' });
  });

  test('a message loses the secrets of the addresses in it, and nothing else', () => {
    const message = (token, key) =>
      `${SITE}/reset/${token}?q=tea&api_key=${key} failed. Try ${SITE}, or http:// at all.`;
    expect(redactMessage(message('a1b2c3', 'x'))).toBe(message('…', '…'));
  });
});

describe('text', () => {
  test.each([
    ['GET https://shop.example/cart?session=abc#top failed', 'GET https://shop.example/cart?session=…#top failed'],
    [
      "WebSocket to 'ws://localhost:8888/api?token=sesame' failed",
      "WebSocket to 'ws://localhost:8888/api?token=…' failed",
    ],
    ['at f (http://localhost/app.ts?token=abc:12:5)', 'at f (http://localhost/app.ts?token=…:12:5)'],
    ['fetch /api?page=2&token=sesame', 'fetch /api?page=2&token=…'],
    ['{"user":"ada","password":"open sesame"}', '{"user":"ada","password":…}'],
    ['{body: "{\\"apiKey\\":\\"sesame\\"}"}', '{body: "{\\"apiKey\\":…}"}'],
    ['password: sesame', 'password: …'],
    ['password: "https://a.test/x", secret=/open/sesame', 'password: …, secret=…'],
    ['Authorization: Bearer abc.def1', 'Authorization: Bearer …'],
    ['Authorization: Basic YWRhOnNlc2FtZQ', 'Authorization: Basic …'],
    ['key sk_live_9f8e7d6c5b4a, card 4242 4242 4242 4242', 'key …, card …'],
    ['3782 822463 10005 1230 or 4242 4242 4242 4242 12/30 123', '… 1230 or … 12/30 123'],
    ['use postgres://ada:p@ss@db.internal:5432/shop now', 'use postgres://…@db.internal:5432/shop now'],
    ['redis://:se/sa#me@localhost', 'redis://…@localhost'],
    ['Server=db;User Id=sa;Password=sesame;', 'Server=db;User Id=sa;Password=…;'],
    ['a\n-----BEGIN OPENSSH PRIVATE KEY-----\nb3Bl/bnNz\naC1r==\n-----END OPENSSH PRIVATE KEY-----\nb', 'a\n…\nb'],
    ['-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n\nMIIE', '…'],
  ])('%j is redacted wherever it is written', (text, shown) => {
    expect([redactText(text, SITE), redactText(text, LOCAL), redactTyped(text)]).toEqual([shown, shown, shown]);
  });

  test.each([
    "SyntaxError: unexpected token: '<'",
    'SyntaxError: unexpected token: identifier',
    'Failed to refresh token: network error',
    '{code: 404, state: "loading", token: undefined, at: 1712345678901, tokenName: "ci-deploy-2"}',
    'key=ArrowDown state=open, two children with the same key: row-17. code=E42',
    "TypeError: Cannot read properties of null (reading 'getBoundingClientRect')",
    'at getUserByIdV2Async, useEffect2Handler3x, sha256HmacV4Signer in __WEBPACK_IMPORTED_MODULE_0__',
    'net::ERR_CONNECTION_REFUSED in XMLHttpRequest.onreadystatechange',
    'at f (http://localhost:5173/src/app.ts?t=1712:12:5)',
    'at https://a.test/lab/main.3f9a1c2b7d80e4.js:1:17',
    'visit https://react.dev/errors/418?args[]=text',
    'ssh://git@a.test:22/ada/sk-learn-tutorial-2024.git on http://localhost:3000',
  ])('%s stays as it is', (text) => {
    expect([redactText(text, SITE), redactText(text, LOCAL), redactTyped(text)]).toEqual([text, text, text]);
  });

  test('a typed key needs no mark, and a typed UUID is an id', () => {
    for (const key of [HASH, 'Zk3p9QvXr2LmT8sWb4Yc', 'wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY'])
      expect(redactTyped(`${key} for ${UUID}`)).toBe(`… for ${UUID}`);
  });

  test.each(['a=', 'a://a:', '/a?a=', '/a/', 'sk-', '4', '-----BEGIN PRIVATE KEY-----', 'token="', '%25', '\ud800'])(
    'a long text of %j is redacted to its end',
    (piece) => expect(redactText(`${piece.repeat(9999 / piece.length)}\n" token=sesame`, SITE)).not.toContain('sesame'),
  );
});
