import { setTimeout as sleep } from 'node:timers/promises';

/** Tries until `attempt` gives something truthy without throwing, and gives that. */
export async function until(what, attempt, seconds = 30) {
  const deadline = Date.now() + seconds * 1000;
  for (; ; await sleep(50)) {
    let cause;
    try {
      const value = await attempt();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}${cause ? `: ${cause.message}` : ''}`);
  }
}
