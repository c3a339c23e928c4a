import type { Point } from '../../../protocol/model/geometry.ts';
import type { Scope } from '../../../protocol/model/policy.ts';
import { TabConnection } from '../tabs/tab-connection.ts';
import { getTab } from '../tabs/tabs.ts';

const ANSWER_MS = 3000;

async function outOfFrames({ tab, policy }: Scope, frameId: number, inner: Point): Promise<Point> {
  const connection = new TabConnection(await getTab(tab), policy, AbortSignal.timeout(ANSWER_MS));
  try {
    let point = inner;
    for (const { link, owner } of (await connection.pathTo(await connection.link(frameId))).reverse()) {
      point = await link.call('outOfFrame', { owner, point });
    }
    return point;
  } finally {
    await connection.close();
  }
}

/** A point of a frame in the device pixels of the tab's viewport. Undefined if the frame has gone or is covered. */
export async function topPoint(scope: Scope, frameId: number, point: Point, dpr: number): Promise<Point | undefined> {
  const top = frameId === 0 ? point : await outOfFrames(scope, frameId, point).catch(() => undefined);
  return top && { x: Math.round(top.x * dpr), y: Math.round(top.y * dpr) };
}
