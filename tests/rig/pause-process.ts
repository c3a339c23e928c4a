import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';

/** Stops one of Chrome's processes of this type for `ms`. The draw is random, and any must do. */
export async function pauseProcess({ driver }, type, ms) {
  const session = await driver.target().createCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  await session.detach();
  const ids = processInfo.filter((one) => one.type === type).map(({ id }) => id);
  const id = ids[Math.floor(Math.random() * ids.length)];
  process.kill(id, 'SIGSTOP');
  const resumed = sleep(ms).then(() => process.kill(id, 'SIGCONT'));
  onTestFinished(() => resumed);
}
