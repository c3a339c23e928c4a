import { expect, test } from 'vitest';
import { bodyOf, RequestHistory } from '../../extension/background/tab/request-history.ts';
import { requestDetails, requestList } from '../../native-host/host/causes/requests.ts';
import { redactBody } from '../../protocol/redact/bodies.ts';
import { patternOf } from '../../protocol/redact/redactor.ts';

function keptHistory() {
  const listenings = [];
  const history = new RequestHistory((until) => listenings.push(until));
  history.keepFor(1, 'https://a.test/');
  const add = (type, more) =>
    history.add({
      key: `${Math.random()}`,
      method: 'GET',
      url: 'https://a.test/x',
      type,
      frameId: 0,
      madeBy: [],
      beganAt: Date.now(),
      endedAt: Date.now(),
      status: 200,
      ...more,
    });
  return { history, add, listenings };
}

test("it keeps 500 requests, and a page's files make room before its own calls", () => {
  const { history, add } = keptHistory();
  const [call, missing] = [add('fetch'), add('script', { status: 404 })];
  for (let count = 0; count < 2000; count++) add('script');
  expect([history.all.length, history.all.slice(0, 2), history.isTruncated]).toEqual([500, [call, missing], true]);
});

test('it keeps four million characters', () => {
  const { history, add } = keptHistory();
  for (let count = 0; count < 400; count++) history.update(add('fetch'), { responseBody: bodyOf('x'.repeat(1e6)) });
  const chars = history.all.reduce((sum, { responseBody }) => sum + responseBody.text.length, 0);
  expect([chars > 3.9e6, chars <= 4e6, history.all.at(-1).id]).toEqual([true, true, 400]);
});

test('it ends, and stops listening, with its last session', () => {
  const { history, add, listenings } = keptHistory();
  history.keepFor(2, 'https://a.test/');
  history.noteSecrets('abcd', ['first try']);
  add('fetch');
  history.noteSecrets('abcd', ['second try']);
  history.release((session) => session === 2);
  expect([history.since(1).length, history.all.length, history.secrets]).toEqual([0, 1, ['first try', 'second try']]);
  history.release(() => false);
  add('fetch');
  expect([history.all, history.secrets, listenings.map(({ aborted }) => aborted)]).toEqual([[], [], [true]]);
});

const read = (...requests) => ({
  requests: requests.map((request, id) => ({
    id,
    method: 'GET',
    url: 'https://a.test/x',
    type: 'fetch',
    status: 200,
    ...request,
  })),
  truncated: false,
});

test('a long list leaves out the files that loaded, which `match` finds', () => {
  const history = read(
    ...Array(30).fill({ type: 'script', url: 'https://a.test/App.js' }),
    { type: 'image', status: 404 },
    {},
  );
  expect(requestList(history)).toMatchObject({
    requests: [{ status: 404 }, { type: 'fetch' }],
    warnings: [expect.stringContaining('30 files')],
  });
  expect(requestList(history, 'app.JS').requests).toHaveLength(30);
});

test("a list has the start of the bodies of a script's last eight requests, and of all that failed", () => {
  const content = { requestBody: bodyOf('password=hunter2x&size=9'), responseBody: bodyOf('word '.repeat(100)) };
  const { requests } = requestList(read({ content, status: 422 }, ...Array(10).fill({ content })));
  expect(requests.map(({ responseStart = '' }) => responseStart.length)).toEqual([300, 0, 0, ...Array(8).fill(300)]);
  expect(requests[0].requestStart).toBe('password=…&size=9');
});

test('`match` cannot be used to guess a secret in an address', () => {
  const history = read({ url: 'https://a.test/x?token=abc123def456' });
  expect([requestList(history, 'token=abc').requests, requestList(history, 'token=').requests.length]).toEqual([[], 1]);
});

test('a form and a JSON body lose their secrets before they are cut', () => {
  const content = {
    requestBody: bodyOf('user%5Bname%5D=ann&user%5Bpassword%5D=hunter&f7=known'),
    responseBody: bodyOf(`{"note":"${'word '.repeat(3994)}","api_key":"sk_live_${'4eC39HqLyjWD'.repeat(4)}"}`),
  };
  const { requestBody, responseBody } = requestDetails(read({ content }), new Set(['f7']));
  expect(requestBody).toBe('user%5Bname%5D=ann&user%5Bpassword%5D=…&f7=…');
  expect(responseBody).not.toContain('sk_live');
});

test.each([
  '{"password":["hunter2x"]}',
  '{"user":{"password":{"value":"hunter2x"}}}',
  '{"password" :   "hunter2x"}',
  '[{"name":"password","value":"hunter2x"}]',
  '{"cookies":{"_app":"hunter2x"}}',
  '{"note":"cut off","apiKey":["hunter2x',
  '<login><password type="plain">hunter2x</password></login>',
  '<input value="hunter2x" type=password><meta name="csrf-token" content="hunter2x">',
  '--a\r\nContent-Disposition: form-data; name="password"\r\n\r\nhunter2x\r\n--a--',
])('%s loses its secret', (body) => {
  expect(redactBody(body, 'http://localhost/')).toMatch(/^(?!.*hunter).*…/s);
});

test.each([
  '{"errors":{"password":["is too short"]},"id":9007199254740993,"hasPassword":true}',
  '{"id":"3f2b8c1e-9d4a-4e6b-8f1a-2c7d5e9b0a11","items":[{"name":"size","value":"XL"}],"time":"10:30"}',
  '<title>Orders</title><input name="city" value="Berlin"><p>Reset your password</p>',
])('%s stays as it is', (body) => {
  expect(redactBody(body, 'http://localhost/')).toBe(body);
});

test('what was typed is known in the escapes that servers use', () => {
  const echoes = 'Tom&amp;Jerry&#39;s1 Gr\\u00fc\\u00dfe\\/77';
  expect(echoes.replace(patternOf(["Tom&Jerry's1", 'Grüße/77']), '…')).toBe('… …');
});

test('a file has changed if its ETag has, or if the page has since loaded it under another query', () => {
  const { history, add } = keptHistory();
  history.update(add('script', { url: 'https://a.test/App.jsx?t=2' }), { responseHeaders: { etag: 'b' } });
  const asked = [
    ['App.jsx?t=2', 'b'],
    ['App.jsx?t=2', 'c'],
    ['App.jsx', 'b'],
    ['main.jsx', 'a'],
  ];
  expect(asked.map(([file, etag]) => history.hasChanged(`https://a.test/${file}`, etag))).toEqual([
    false,
    true,
    true,
    false,
  ]);
});
