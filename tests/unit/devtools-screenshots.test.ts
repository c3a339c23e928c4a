import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { sleep } from '../../protocol/rpc/waiting.ts';

const SHOT = 'Page.captureScreenshot';
const [SET, CLEAR] = ['Emulation.setDeviceMetricsOverride', 'Emulation.clearDeviceMetricsOverride'];

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

/** When each command is sent, if all are asked for at once and each takes the time beside it. */
async function sentAt(...commands) {
  const turns = new MetricsTurns();
  const times = [];
  for (const [index, [method, ms]] of commands.entries()) {
    void turns.run(method, () => {
      times[index] = Date.now();
      return sleep(ms);
    });
  }
  await vi.runAllTimersAsync();
  return times;
}

test('screenshots of a tab at its own size overlap', async () => {
  expect(await sentAt([SHOT, 900], [SHOT, 50])).toEqual([0, 0]);
});

test('those of an emulated tab take turns with each other and with the reset, and hold up no input', async () => {
  const times = await sentAt([SET, 10], [SHOT, 900], [SHOT, 50], [CLEAR, 10], [SHOT, 50], ['Input.insertText', 1]);
  expect(times).toEqual([0, 10, 910, 960, 970, 0]);
});

test('one that is never answered holds up the reset only for a while', async () => {
  expect(await sentAt([SET, 10], [SHOT, 60_000], [CLEAR, 10])).toEqual([0, 10, 2410]);
});
