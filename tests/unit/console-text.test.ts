import { expect, test } from 'vitest';
import { withoutSecrets } from '../../extension/background/console/hide-secrets.ts';
import { consoleText } from '../../extension/messages/page-events/console-log.ts';

test("a field's value is hidden in its spellings, and what its statement logged before tells nothing of it", () => {
  const hidden = (line, ...texts) =>
    withoutSecrets(
      [...texts, 'typed p@ss word'].map((text, at) => ({
        source: 'console',
        url: 'a',
        line: at < texts.length ? line : 1,
        text,
      })),
      ['p@ss word', '7'],
    ).map(({ text }) => text);
  expect(hidden(2, 'a p%40ss%20word', 'b=p%40ss+word', `c ${btoa('p@ss word')}`, 'line 7')).toEqual([
    'a …',
    'b=…',
    'c …',
    'line 7',
    'typed …',
  ]);
  expect(hidden(1, 'typed p@', 'typed wrong', 'ready')).toEqual(['typed …', 'typed …', 'ready', 'typed …']);
});

test('placeholders are filled only from arguments that are there', () => {
  const text = (...args) => consoleText(args.map((arg) => ({ text: `${arg}`, isString: typeof arg === 'string' })));
  expect([text('%c%s of %d', 'color:red', 'one', 2, 'more'), text('100%d'), text('%s and %s', 'a')]).toEqual([
    'one of 2 more',
    '100%d',
    'a and %s',
  ]);
});
