import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { runScript } from '../../extension/messages/page-events/run-script.ts';
import { stoppableScript } from '../../native-host/host/causes/stoppable-script.ts';

async function run(script, { origin = 'https://a.test', ms = 30_000 } = {}) {
  const page = { location: { origin: 'https://a.test' }, setTimeout, clearTimeout };
  const limits = JSON.stringify({ origin, ms, maxChars: 1000 });
  return { ...(await runInNewContext(`(${runScript})(${await stoppableScript(script)}, ${limits})`, page)), page };
}

test.each([
  ['1 + 1', 2],
  ['1 + 1; // two', 2],
  ['const a = 2\nlet b = a\n;[a, b]', [2, 2]],
  ['if (true) return "early"; "late"', 'early'],
  ['await Promise.resolve(3)', 3],
  ['Promise.resolve(3)', 3],
  ['try { JSON.parse("{") } catch { "bad" }', 'bad'],
  ['if (0) 1; else if (1) { 2 }', 2],
  ['let calls = 0; globalThis.onclick = () => calls++; globalThis.onclick && calls', 0],
  ['globalThis.f = Math.abs', 'function abs() { [native code] }'],
  ['{ a: 1, b: 2 }', { a: 1, b: 2 }],
  ['{ const a = 1; return a; }', 1],
  ['() => ({ a: 1 })', { a: 1 }],
  ['async function () { return 4 };', 4],
  ['(() => () => 5)()()', 5],
  ['(function () { "use strict"\nreturn this === undefined })()', true],
  [
    'let n = 0; outer: for (const a of [1, 2]) for (const b of [1, 2]) { n++; continue outer } do n++; while (n < 4); n',
    4,
  ],
  ['let n = 0; while (n < 2) if (n++) (() => n)(); else n;n', 2],
  [
    'class A { constructor() { this.a = 1 } get b() { return 2 } } class B extends A { constructor() { super() } } new B().b',
    2,
  ],
  ['(0, eval)(String((n) => n + 1))(1)', 2],
])('%s gives its value', async (script, value) => {
  expect(JSON.parse((await run(script)).json)).toEqual(value);
});

test.each([
  'while (true);',
  'do {} while (true)',
  'for (;;) try { for (;;); } catch {}',
  'const again = async () => { await 0; await again() }; await again()',
  'const grow = (n) => (n ? grow(n - 1) + grow(n - 1) : 1); grow(99)',
  'await new Promise(() => {})',
])('%s is stopped', async (script) => {
  expect((await run(script, { ms: 20 })).fault).toBe('late');
});

test('what a script leaves behind runs on after its time', async () => {
  const { page } = await run('globalThis.later = () => { for (const n of [7]) return n }; 0', { ms: -1000 });
  expect(page.later()).toBe(7);
});

test('nothing of a script runs on another site, however it is written', async () => {
  expect(await run('globalThis.ran = true', { origin: 'https://b.test' })).toEqual({
    fault: 'other page',
    page: expect.not.objectContaining({ ran: true }),
  });
  for (const script of ['}, globalThis.ran = true, () => {', '1 /*', '#!/x'])
    await expect(run(script)).rejects.toMatchObject({ code: 'SCRIPT_FAILED' });
});
