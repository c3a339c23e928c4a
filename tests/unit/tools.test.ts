import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { listedTools } from '../../native-host/clients/mcp/listing.ts';
import { toolInBlackout } from '../../native-host/host/blackout/allowed-tools.ts';
import { ALL_TOOLS } from '../../native-host/tools/index.ts';
import { referencePage } from '../../scripts/reference-page.ts';

test('a tool that the blackout does not list is refused', () => {
  for (const reach of ['browser', 'tab', 'page']) {
    expect(() => toolInBlackout({ name: 'new', readOnly: true, reach }, {}, { blackout: {} })).toThrow(
      expect.objectContaining({ code: 'READ_REFUSED' }),
    );
  }
});

test('the tool list stays under 20 kB', () => {
  expect(Buffer.byteLength(JSON.stringify({ tools: listedTools() }))).toBeLessThan(20_000);
});

test('every tool says whether it changes anything, and those that can cost the user something stay destructive', () => {
  const hints = Object.fromEntries(listedTools().map(({ name, annotations }) => [name, annotations]));
  for (const { name, readOnly } of ALL_TOOLS) expect(hints[name].readOnlyHint, name).toBe(readOnly);
  expect([hints.page_click, hints.tab_close]).toEqual(Array(2).fill({ readOnlyHint: false }));
  expect(hints.page_scroll).toEqual({ readOnlyHint: false, destructiveHint: false });
});

test('the reference page is current; `npm run reference` makes it so', () => {
  expect(readFileSync(new URL('../../docs/tools.md', import.meta.url), 'utf8')).toBe(referencePage());
});

test('every enum and constant in the tool list is a string, as Gemini models refuse any other', () => {
  const values = [];
  JSON.stringify(listedTools(), (key, value) => {
    if (key === 'enum' || key === 'const') values.push(...[value].flat());
    return value;
  });
  expect(values).toContain('right');
  expect(values.filter((value) => typeof value !== 'string')).toEqual([]);
});
