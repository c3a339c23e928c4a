// `tabshot record`. These are not offered over MCP, but an agent with a shell can run the command, so they pass the gate.
import * as z from 'zod';
import { tabId } from '../../protocol/model/policy.ts';
import { browserTool, tabTool } from './tool.ts';

export const recordStart = tabTool({
  name: 'record_start',
  description: 'Record a tab that something else drives, and the tabs that open from it.',
  input: z.strictObject({ tab: tabId.optional() }),
  readOnly: false,
  reach: 'tab',
  unqueued: true,
  run: async (_input, context) => ({ answer: { tabs: await context.startRecording() } }),
});

export const recordStop = browserTool({
  name: 'record_stop',
  description: 'Stop recording a tab and those that opened from it, or every tab.',
  input: z.strictObject({ tab: tabId.optional() }),
  readOnly: false,
  reach: 'browser',
  run: async ({ tab }, context) => ({ answer: { tabs: await context.stopRecording(tab) } }),
});
