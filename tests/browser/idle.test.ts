import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { flat, LIME } from '../pages/stripes.ts';
import { BROWSERS, desktop } from '../rig/desktop.ts';
import { decode } from '../rig/pixels.ts';
import { serve } from '../rig/site.ts';

// Browsers stop an idle background script after 30 s. The soak leaves them for two minutes.
const IDLE_MS = 40_000;

test('both browsers keep their host through idle time', async () => {
  const [desk, site] = [await desktop(), await serve()];
  onTestFinished(() => desk.close().then(site.close));
  const users = [];
  for (const name of BROWSERS) users.push(await desk.browser(name));
  const pids = users.map((user) => user.hostPid());
  await sleep(IDLE_MS);
  expect(users.map((user) => user.hostPid())).toEqual(pids);
  for (const { id } of users) {
    const { bytes } = await desk.cli(['capture', site.add(flat(LIME)), '--browser', id, '--format', 'png', '-o', '-']);
    expect((await decode(bytes)).at(9, 9)).toEqual(LIME);
  }
}, 180_000);
