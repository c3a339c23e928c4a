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
import { findAt, freeSpot, outOfFrames, scrollTo } from '../job/locate.ts';
import { beforeSending, type Drag, type Place, wasNotSent } from '../tab/input.ts';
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

/** A button that is down, for as long as the drag may go on. */
interface Carrier {
  start: Place;
  moveTo: (place: Place) => Promise<void>;
  letPageReact: () => Promise<unknown>;
}

/** Where a drag goes once it is known where it begins. */
interface Course {
  endsIn: PageDocument;
  carry: (carrier: Carrier) => Promise<void>;
}

async function carryOnto(job: Job, destination: Match, { start, moveTo, letPageReact }: Carrier): Promise<void> {
  const isSameDocument = start.document === destination.document;
  const [from, towards] = await Promise.all([
    start.onScreen(start.point),
    isSameDocument ? start.document.call('middleOf', destination.ref) : start.point,
  ]);
  for (const distance of FIRST_MOVES)
    await moveTo({ ...start, point: along(start.point, distance, start.point, towards) });
  await letPageReact();
  const end = await dropPlace(job, destination, isSameDocument ? start.point : undefined);
  const to = await end.onScreen(end.point);
  for (const distance of LAST_MOVES) {
    await moveTo({ ...end, point: along(end.point, distance, from, to) });
    if (distance !== 0) await letPageReact();
  }
}

/** The pointer keeps to the line, as a page may draw it. */
async function carryAlong(places: Place[], { start, moveTo, letPageReact }: Carrier): Promise<void> {
  const [next] = places;
  const towards = next?.document === start.document ? next.point : start.point;
  for (const distance of FIRST_MOVES.filter((one) => towards === start.point || one < apart(start.point, towards)))
    await moveTo({ ...start, point: along(start.point, distance, start.point, towards) });
  await letPageReact();
  for (const place of places) await moveTo(place);
  await letPageReact();
}

/** Refuses points outside the viewport, and on frames that agents cannot reach. */
async function courseThrough(job: Job, points: Point[]): Promise<Course> {
  const places: Place[] = [];
  for (const point of points) {
    const { document, local } = await findAt(job, point);
    places.push(placeIn(job, document, await document.call('spotToClick', { point: local })));
  }
  return { endsIn: places.at(-1)?.document ?? (await job.document()), carry: (carrier) => carryAlong(places, carrier) };
}

async function carry(drag: Drag, start: Place, course: Course, signal: AbortSignal): Promise<void> {
  const documents = [...new Set([start.document, course.endsIn])];
  await course.endsIn.call('watchDrop', null);
  await course.carry({
    start,
    moveTo(place) {
      signal.throwIfAborted();
      return drag.moveTo(place);
    },
    letPageReact: () =>
      within(2 * FRAME_WAIT_MS, Promise.all(documents.map((document) => document.call('letPageReact', null)))),
  });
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

export async function planDrag(job: Job, locate: Locate, { route }: Of<'drag'>): Promise<Plan> {
  const [first = { x: 0, y: 0 }, ...points] = 'path' in route ? route.path : [];
  const { document, ref, aim } = await locate('path' in route ? { point: first } : { target: route.from });
  const last = points.at(-1);
  const destination = 'to' in route ? await locate({ target: route.to }) : last && (await locate({ point: last }));
  if ('to' in route && destination?.ref === ref)
    throw new LastingError('INVALID_INPUT', '`from` and `to` are the same element.');
  const { input } = job.driver;
  const findSpot = async (): Promise<Point> => {
    if ('point' in aim) await document.call('spotToClick', aim);
    return document.call('spotToDrag', aim);
  };
  const [{ control }, onto] = await Promise.all([
    document.call('pointerTarget', { aim, mayBeDisabled: false }),
    destination?.document.call('pointerTarget', { aim: destination.aim, mayBeDisabled: true }),
  ]);

  async function courseFrom(start: Place): Promise<Course> {
    if ('to' in route && destination)
      return { endsIn: destination.document, carry: (carrier) => carryOnto(job, destination, carrier) };
    if (!('by' in route)) return courseThrough(job, points);
    const { x, y } = await outOfFrames(job, document, start.point);
    return courseThrough(job, [{ x: x + route.by.x, y: y + route.by.y }]);
  }

  async function send(spot: Point | undefined): Promise<Effect> {
    const start = { ...placeIn(job, document, spot ?? (await findSpot())), aim };
    const course = await beforeSending(courseFrom(start));
    let drag: Drag | undefined;
    try {
      drag = await input.startDrag(start);
      if (drag.effect.failure) return await callOff(drag, drag.effect.failure);
      start.point = drag.effect.point ?? start.point;
      const held = drag;
      const limit = { ms: DRAG_MS, late: unresponsive, signal: document.closed };
      await withDeadline(limit, (signal) => carry(held, start, course, signal));
    } catch (error) {
      if (!drag && wasNotSent(error)) throw error;
      return callOff(drag, whyCalledOff(error));
    }
    const { effect } = drag;
    await drag.release({ drops: true });
    const isRefused = drag.isNative() && (await course.endsIn.call('dropProgress', null)) !== 'dropped';
    return { ...effect, warnings: [...(effect.warnings ?? []), ...(isRefused ? [NOT_ACCEPTED] : [])] };
  }

  return {
    document,
    ref,
    aim,
    findSpot,
    send,
    keepsFocus: input.trusted,
    // A drag that ends on the element where it began is a click too.
    destination: async (spot) => (spot && !('to' in route) ? document.call('destinationOfClick', spot) : undefined),
    sendMs: 2 * DRAG_MS,
    endsIn: destination?.document,
    event: { eventType: 'drag', control, to: onto && { control: onto.control } },
  };
}
