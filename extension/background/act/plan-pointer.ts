// The plans of a click and a hover, and what a drag shares with them.
import type { Point } from '../../../protocol/model/geometry.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { PAGE_ANSWER_MS, type PageDocument } from '../../messages/page-calls.ts';
import type { Job } from '../job/job.ts';
import { findFocused, outOfFrames } from '../job/locate.ts';
import type { Place } from '../tab/input.ts';
import type { Locate, Of, Plan } from './plan.ts';

export function placeIn(job: Job, document: PageDocument, point: Point): Place {
  async function onScreen(local: Point): Promise<Point> {
    const top = await job.document();
    const [{ x, y }, offset] = await Promise.all([
      outOfFrames(job, document, local),
      top.atStart.isPinched ? top.call('visualOffset', null) : { x: 0, y: 0 },
    ]);
    return { x: x - offset.x, y: y - offset.y };
  }
  return { document, point, onScreen };
}

async function leaveOtherDocument(job: Job, { frameId }: PageDocument): Promise<void> {
  const hovered = job.tab.hoveredFrame;
  job.tab.hoveredFrame = frameId;
  if (hovered === undefined || hovered === frameId) return;
  await job
    .document(hovered)
    .then((left) => job.driver.input.leave(placeIn(job, left, { x: 1, y: 1 })))
    .catch(ignoring('the frame has gone, or is out of sight'));
}

export async function planClick(job: Job, locate: Locate, { at, kind: _kind, ...how }: Of<'click'>): Promise<Plan> {
  const { button, count, modifiers = [], holdMs } = how;
  const { document, ref, aim } = await locate(at);
  const { input } = job.driver;
  const eventType = button === 'right' ? 'rightclick' : count === 2 ? 'dblclick' : 'click';
  const found = await document.call('pointerTarget', { aim, mayBeDisabled: false });
  const findSpot = (): Promise<Point> => document.call('spotToClick', aim);
  const withoutKeys = modifiers.length > 0 && (await findFocused(job)).isFrame;
  const manner = [modifiers.join('+'), count > 2 && `${count} times`, holdMs && `held for ${holdMs} ms`];
  return {
    document,
    ref,
    aim,
    spot: found.spot,
    findSpot,
    keepsFocus: input.trusted,
    sendMs: holdMs ? holdMs + PAGE_ANSWER_MS : undefined,
    event: { eventType, control: found.control, key: manner.filter(Boolean).join(', ') || undefined },
    async destination(spot) {
      if (!spot || button !== 'left') return undefined;
      return spot === found.spot ? found.destination : document.call('destinationOfClick', spot);
    },
    send: async (spot) =>
      input.click({ ...placeIn(job, document, spot ?? (await findSpot())), aim }, { ...how, withoutKeys }),
  };
}

export async function planHover(job: Job, locate: Locate, { at }: Of<'hover'>): Promise<Plan> {
  const { document, ref, aim } = await locate(at);
  const found = await document.call('pointerTarget', { aim, mayBeDisabled: true });
  const findSpot = (): Promise<Point> => document.call('spotToClick', aim);
  return {
    document,
    ref,
    aim,
    spot: found.spot,
    findSpot,
    keepsFocus: true,
    event: { eventType: 'hover', control: found.control },
    async send(spot) {
      const target = { ...placeIn(job, document, spot ?? (await findSpot())), aim };
      await leaveOtherDocument(job, document);
      return job.driver.input.hover(target);
    },
  };
}
