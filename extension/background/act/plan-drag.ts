// A drag: press, move a little so that the page begins it, go to the destination, and let go. Libraries do their work
// in timers and animation frames, so the page gets time to react after each of those steps.

import { apart, type Point } from '../../../protocol/model/geometry.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { type ErrorCode, type Failure, failureOf, hasCode, LastingError } from '../../../protocol/rpc/errors.ts';
import { withDeadline, within } from '../../../protocol/rpc/waiting.ts';
import type { Effect } from '../../messages/input-calls.ts';
import { FRAME_WAIT_MS, type PageDocument, unresponsive } from '../../messages/page-calls.ts';
import type { Match } from '../job/find-target.ts';
import type { Job } from '../job/job.ts';
import { freeSpot, scrollTo } from '../job/locate.ts';
import { type Drag, type Place, wasNotSent } from '../tab/input.ts';
import type { Locate, Of, Plan } from './plan.ts';
import { placeIn } from './plan-pointer.ts';

/** How far the first moves go, in CSS pixels. Browsers and libraries begin a drag after 3 to 10. */
const FIRST_MOVES = [2, 6, 12];
/** The last moves go across the destination's middle, as a sortable list makes room only once that is passed. */
const LAST_MOVES = [-4, 0, 2];
const DRAG_MS = 15_000;

const CAUSES: Partial<Record<ErrorCode, string>> = {
  PAGE_CHANGED: 'The page went away before the drop.',
  PAGE_UNRESPONSIVE: 'The page stopped answering. Look at it before you drag again.',
};
const NOT_ACCEPTED = 'The destination did not accept the drop, so the drag may have had no effect.';

/** The point `distance` past `point`, for a pointer that travels from `from` to `to`. */
function along(point: Point, distance: number, from: Point, to: Point): Point {
  const length = apart(from, to);
  const [x, y] = length ? [(to.x - from.x) / length, (to.y - from.y) / length] : [0, 1];
  return { x: point.x + x * distance, y: point.y + y * distance };
}

/** Where to let go, now that the drag may have moved the page about. What is dragged may cover the destination. */
async function dropPlace(job: Job, destination: Match, pointer?: Point): Promise<Place> {
  const find = async (): Promise<Place> => {
    const { local } = await freeSpot(job, destination, () =>
      destination.document.call('spotToDrop', { ref: destination.ref, pointer }),
    );
    return placeIn(job, destination.document, local);
  };
  return find().catch(async (error) => {
    if (!hasCode(error, 'TARGET_NOT_ACTIONABLE')) throw error;
    await scrollTo(job, destination);
    return find();
  });
}

async function carry(job: Job, drag: Drag, start: Place, destination: Match, signal: AbortSignal): Promise<void> {
  const moveTo = (place: Place): Promise<void> => {
    signal.throwIfAborted();
    return drag.moveTo(place);
  };
  const documents = [...new Set([start.document, destination.document])];
  const letPageReact = (): Promise<unknown> =>
    within(2 * FRAME_WAIT_MS, Promise.all(documents.map((document) => document.call('letPageReact', null))));
  const middleIn = async (document: PageDocument): Promise<Point> =>
    document === destination.document ? document.call('middleOf', destination.ref) : start.point;

  const [from, towards] = await Promise.all([
    start.onScreen(start.point),
    middleIn(start.document),
    destination.document.call('watchDrop', null),
  ]);
  for (const distance of FIRST_MOVES)
    await moveTo({ ...start, point: along(start.point, distance, start.point, towards) });
  await letPageReact();
  const end = await dropPlace(job, destination, start.document === destination.document ? start.point : undefined);
  const to = await end.onScreen(end.point);
  for (const distance of LAST_MOVES) {
    await moveTo({ ...end, point: along(end.point, distance, from, to) });
    if (distance !== 0) await letPageReact();
  }
}

function whyCalledOff(error: unknown): Failure {
  const { code, message } = failureOf(error);
  const cause = CAUSES[code] ?? message;
  return {
    code: wasNotSent(error) ? 'TARGET_NOT_ACTIONABLE' : code,
    message: `The drag began, and was called off: ${cause}`,
  };
}

/** A page that is stuck gets the release when it goes on. */
async function callOff(drag: Drag | undefined, failure: Failure): Promise<Effect> {
  const releasing = drag?.release({ drops: false }).catch(ignoring('the first fault is the one to tell'));
  if (releasing && failure.code !== 'PAGE_UNRESPONSIVE') await within(2 * FRAME_WAIT_MS, releasing);
  return { ...drag?.effect, failure };
}

export async function planDrag(job: Job, locate: Locate, { from, to }: Of<'drag'>): Promise<Plan> {
  const { document, ref, aim } = await locate({ target: from });
  const destination = await locate({ target: to });
  if (destination.ref === ref) throw new LastingError('INVALID_INPUT', '`from` and `to` are the same element.');
  const { input } = job.driver;
  const findSpot = (): Promise<Point> => document.call('spotToDrag', aim);
  const [{ control }, { control: onto }] = await Promise.all([
    document.call('pointerTarget', { aim, mayBeDisabled: false }),
    destination.document.call('pointerTarget', { aim: destination.aim, mayBeDisabled: true }),
  ]);

  async function send(spot: Point | undefined): Promise<Effect> {
    const start = { ...placeIn(job, document, spot ?? (await findSpot())), aim };
    let drag: Drag | undefined;
    try {
      drag = await input.startDrag(start);
      if (drag.effect.failure) return await callOff(drag, drag.effect.failure);
      start.point = drag.effect.point ?? start.point;
      const held = drag;
      const limit = { ms: DRAG_MS, late: unresponsive, signal: document.closed };
      await withDeadline(limit, (signal) => carry(job, held, start, destination, signal));
    } catch (error) {
      if (!drag && wasNotSent(error)) throw error;
      return callOff(drag, whyCalledOff(error));
    }
    const { effect } = drag;
    await drag.release({ drops: true });
    const isRefused = drag.isNative() && (await destination.document.call('dropProgress', null)) !== 'dropped';
    return { ...effect, warnings: [...(effect.warnings ?? []), ...(isRefused ? [NOT_ACCEPTED] : [])] };
  }

  return {
    document,
    ref,
    aim,
    findSpot,
    send,
    keepsFocus: input.trusted,
    sendMs: 2 * DRAG_MS,
    endsIn: destination.document,
    event: { eventType: 'drag', control, to: { control: onto } },
  };
}
