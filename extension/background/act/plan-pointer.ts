// The plans of a click and a hover, and what a drag shares with them.
import type { Point } from '../../../protocol/model/geometry.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import type { PageConnection } from '../../messages/page-calls.ts';
import type { Place } from '../driver/input.ts';
import { outOfFrames } from '../tabs/locate.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';
import type { Locate, Of, Plan } from './plan.ts';

/** For each tab, the frame of its last hover. */
const hoveredFrames = new Map<number, number>();

export function placeIn(connection: TabConnection, link: PageConnection, point: Point): Place {
  async function onScreen(local: Point): Promise<Point> {
    const [{ x, y }, offset] = await Promise.all([
      outOfFrames(connection, link, local),
      connection.link().then((top) => top.call('visualOffset', null)),
    ]);
    return { x: x - offset.x, y: y - offset.y };
  }
  return { link, point, onScreen };
}

async function leaveOtherDocument(connection: TabConnection, link: PageConnection): Promise<void> {
  const hovered = hoveredFrames.get(connection.tab.id);
  hoveredFrames.set(connection.tab.id, link.frameId);
  if (hovered === undefined || hovered === link.frameId) return;
  await connection
    .link(hovered)
    .then((left) => connection.input.leave(placeIn(connection, left, { x: 1, y: 1 })))
    .catch(ignoring('the frame has gone, or is out of sight'));
}

export async function planClick(connection: TabConnection, locate: Locate, action: Of<'click'>): Promise<Plan> {
  const { at, button, count } = action;
  const { link, ref, aim } = await locate(at);
  const { input } = connection;
  const eventType = button === 'right' ? 'rightclick' : count === 2 ? 'dblclick' : 'click';
  const findSpot = (): Promise<Point> => link.call('spotToClick', aim);
  return {
    ...{ link, ref, aim, findSpot, keepsFocus: input.trusted },
    event: { eventType, control: await link.call('clickedControl', aim) },
    destination: async (spot) => (spot && button === 'left' ? link.call('destinationOfClick', spot) : undefined),
    send: async (spot) =>
      input.click({ ...placeIn(connection, link, spot ?? (await findSpot())), aim }, { button, count }),
  };
}

export async function planHover(connection: TabConnection, locate: Locate, { at }: Of<'hover'>): Promise<Plan> {
  const { link, ref, aim } = await locate(at);
  const { input } = connection;
  const findSpot = (): Promise<Point> => link.call('spotToClick', aim);
  return {
    ...{ link, ref, aim, findSpot, keepsFocus: true },
    event: { eventType: 'hover', control: await link.call('hoveredControl', aim) },
    async send(spot) {
      const target = { ...placeIn(connection, link, spot ?? (await findSpot())), aim };
      await leaveOtherDocument(connection, link);
      return input.hover(target);
    },
  };
}
