import { expect, test } from 'vitest';
import { listedTools } from '../../native-host/clients/mcp/listing.ts';
import { parseKeystroke } from '../../protocol/model/keys.ts';
import { targetSchema } from '../../protocol/model/target.ts';

test.each([' ', '\n\t', '\u00a0', '\u200b'])('a target whose text is %j is refused', (text) => {
  expect(targetSchema.safeParse({ text }).error?.issues).toMatchObject([{ path: ['text'] }]);
});

test('keys are read with their modifiers and common other names', () => {
  expect(parseKeystroke('ctrl+Shift+a')).toMatchObject({ key: 'A', code: 'KeyA', ctrlKey: true, shiftKey: true });
  expect(parseKeystroke('Control++')).toMatchObject({ key: '+', ctrlKey: true });
  expect(['hello', 'a+b', '', 'Control+'].map(parseKeystroke)).toEqual(Array(4).fill(undefined));
});

test('the tools that read and act cost a model under 5 kB', () => {
  const tools = listedTools().filter(({ name }) => /^page_(snapshot|click|fill|press|scroll|count|wait)$/.test(name));
  expect(tools).toHaveLength(7);
  expect(JSON.stringify(tools).length).toBeLessThan(5000);
});
