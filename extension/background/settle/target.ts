import type { Target } from '../../../protocol/model/target.ts';
import { sleep } from '../../../protocol/rpc/waiting.ts';
import { findAll, notFound } from '../tabs/find-target.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';
import { TARGET_MOVING, TARGET_TRANSPARENT } from './warnings.ts';

const POLL_MS = 40;
/** A target that has moved may be moved in steps, so it must then hold still for longer. */
const STILL_MS = 300;

/**
 * Waits until a screenshot's target can be seen and has stopped moving, or until `deadline`, and gives the warnings.
 * A target that is not there is TARGET_NOT_FOUND at once, for the caller to try again.
 */
export async function settleTarget(connection: TabConnection, target: Target, deadline: number): Promise<string[]> {
  const matches = await findAll(connection, target);
  const match = matches[target.nth ?? 0];
  if (!match) throw notFound(target, matches.length);
  if (match.isFrame) await connection.askAboutFrame({ link: match.link, owner: match.ref });
  let movedAt = -Infinity;
  for (let { place } = await match.link.call('readTarget', match.ref); ; ) {
    await Promise.all([connection.renderIfHidden(), sleep(POLL_MS, connection.signal)]);
    const now = await match.link.call('readTarget', match.ref);
    if (now.place !== place) movedAt = Date.now();
    place = now.place;
    const moving = Date.now() - movedAt < STILL_MS;
    const warnings = [...(moving ? [TARGET_MOVING] : []), ...(now.transparent ? [TARGET_TRANSPARENT] : [])];
    if (warnings.length === 0 || Date.now() > deadline) return warnings;
  }
}
