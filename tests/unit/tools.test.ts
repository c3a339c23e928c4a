import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { listedTools } from '../../native-host/clients/mcp/listing.ts';
import { admitInBlackout } from '../../native-host/host/blackout/rules.ts';
import { ALL_TOOLS } from '../../native-host/tools/index.ts';
import { referencePage } from '../../scripts/reference-page.ts';

test.each(ALL_TOOLS)('$name declares what it may do during a blackout', ({ inBlackout }) => {
  expect(['refused', 'same'].includes(inBlackout) || typeof inBlackout?.run === 'function').toBe(true);
});

test('a tool that declares nothing is refused', () => {
  expect(() => admitInBlackout({ name: 'new', readOnly: true }, {}, {})).toThrow(
    expect.objectContaining({ code: 'READ_REFUSED' }),
  );
});

test('the tool list stays under 16 kB', () => {
  expect(Buffer.byteLength(JSON.stringify({ tools: listedTools() }))).toBeLessThan(16_000);
});

test('the reference page is current; `npm run reference` makes it so', () => {
  expect(readFileSync(new URL('../../docs/tools.md', import.meta.url), 'utf8')).toBe(referencePage());
});
