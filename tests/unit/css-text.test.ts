import { expect, test } from 'vitest';
import { ruleAmong, rulesIn } from '../../extension/background/sources/css-text.ts';

const lineOf = (text, selector, { nth = 0, among = 1 } = {}) =>
  ruleAmong(rulesIn(text), { selector, nth, among })?.line;

test('a rule is found past comments, strings and addresses that look like rules, with any line ending', () => {
  const lines = [
    '/* .a {',
    '} */',
    '.b { content: "} .a {"; background: url(data:x;.a{) }',
    '@media print {',
    '  /* why */ .a,',
    '  .c { top: 0 }',
    '}',
  ];
  for (const ending of ['\n', '\r\n']) expect(lineOf(`\ufeff${lines.join(ending)}`, '.a, .c')).toBe(5);
});

test.each([
  ['A>b+c', 'a > b + c'],
  ['a:before', 'a::before'],
  ["[type=text], [a='b']", '[type="text"], [a="b"]'],
  ['*.a, li:nth-child( odd )', '.a, li:nth-child(2n+1)'],
  ['.md\\:flex', '.md\\:flex'],
  ['.title', '._title_1abc2_14'],
  ['.a .b', '.a.svelte-1x2y .b:where(.svelte-1x2y)'],
  ['.a', '.a[data-v-7ba5bd90]'],
])('%s is the rule that the browser calls %s', (written, parsed) => {
  expect(lineOf(`\n${written} { top: 0 }`, parsed)).toBe(2);
});

test('a nested rule has its own line, and the order tells rules of one selector apart only if their numbers agree', () => {
  const text = '.a {\n top: 0;\n .b { top: 1px }\n}\n.a { top: 2px }';
  expect([lineOf(text, '& .b'), lineOf(text, '.a', { nth: 1, among: 2 }), lineOf(text, '.a')]).toEqual([
    3,
    5,
    undefined,
  ]);
});

test('a large sheet and a broken one are read to their ends', () => {
  const font = `@font-face { src: url("data:font/woff2;base64,${'A'.repeat(5e6)}") }\n`;
  expect(lineOf(`${font}${'.a{top:0}\n'.repeat(1e5)}.z{}`, '.z')).toBe(100_002);
  expect(lineOf(`}} .a { content: "${'x'.repeat(1e5)}\n}\n.z { /* open`, '.z')).toBe(3);
});
