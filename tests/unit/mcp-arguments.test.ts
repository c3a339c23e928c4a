import { expect, test } from 'vitest';
import { argumentsAsMeant } from '../../native-host/clients/mcp/arguments.ts';
import { ALL_TOOLS, toolNamed } from '../../native-host/tools/index.ts';

const target = { selector: '#a' };

test.each([
  [
    'page_screenshot',
    { fullPage: 'true', tab: '12', hide: '["#a"]', quality: null },
    { fullPage: true, tab: 12, hide: ['#a'] },
  ],
  ['page_screenshot', { tab: 'active', target: { ref: '', text: null } }, { tab: 'active' }],
  [
    'page_click',
    { target: '{"text":"true","nth":"1"}', wait_for_previous: false },
    { target: { text: 'true', nth: 1 } },
  ],
  ['page_click', { target, taget: 'x' }, { target, taget: 'x' }],
  ['page_fill', { target, text: '', fields: [] }, { target, text: '' }],
  ['page_fill', { target, text: '{"a": null}' }, { target, text: '{"a": null}' }],
  ['page_fill', { target: null, text: '', fields: [{ target, text: '' }] }, { fields: [{ target, text: '' }] }],
  ['page_press', { key: '1', text: '', repeat: '2' }, { key: '1', repeat: 2 }],
  [
    'page_steps',
    {
      steps: [
        { action: 'click', target, text: '', count: '2' },
        '{"action":"fill","target":{"selector":"#a"},"text":""}',
      ],
    },
    {
      steps: [
        { action: 'click', target, count: 2 },
        { action: 'fill', target, text: '' },
      ],
    },
  ],
])('%s takes %j as it is meant', (name, given, meant) => {
  expect(argumentsAsMeant(toolNamed(name, ALL_TOOLS), given)).toEqual(meant);
});
