// From a target, a point or the focus to one element, through frames.

import type { Point } from '../../../protocol/model/geometry.ts';
import type { Target } from '../../../protocol/model/target.ts';
import { hasCode, LastingError, TabshotError } from '../../../protocol/rpc/errors.ts';
import { within } from '../../../protocol/rpc/waiting.ts';
import type { PageDocument } from '../../messages/page-calls.ts';
import { findAll, type Match, notFound } from './find-target.ts';
import { allDocuments, askAboutFrame, frameIn, pathTo } from './frame-tree.ts';
import type { Job } from './job.ts';

const LISTED_MATCHES = 5;
const MAX_JUDGED_MATCHES = 2000;
/** A tab that is behind may not render at all. */
const RENDER_MS = 150;

/** A point in the element's own document, and the same in the tab's viewport. */
export interface Spot {
  local: Point;
  top: Point;
}

/** A hidden element may yet show. One that has left its page is not waited for, as `findAll` has looked for its successor. */
async function refuseLostRef(job: Job, ref: string): Promise<void> {
  const answers = await Promise.allSettled((await allDocuments(job)).map((document) => document.call('mention', ref)));
  if (!answers.every((answer) => answer.status === 'rejected' && hasCode(answer.reason, 'TARGET_NOT_FOUND'))) return;
  throw new LastingError('TARGET_NOT_FOUND', 'The ref is of an element that has gone. Look again with page_snapshot.');
}

/** A control behind a modal dialog does not make the dialog's own ambiguous. */
async function preferReachable(job: Job, matches: Match[]): Promise<Match[]> {
  if (matches.length < 2 || matches.length > MAX_JUDGED_MATCHES) return matches;
  const judging = [...Map.groupBy(matches, ({ document }) => document)].map(async ([document, own]) => {
    const owners = (await pathTo(job, document)).map((step) => step.document.call('withinReach', [step.owner]));
    const [inReach, ...framesInReach] = await Promise.all([
      document.call(
        'withinReach',
        own.map(({ ref }) => ref),
      ),
      ...owners,
    ]);
    return framesInReach.flat().includes(false) ? [] : own.filter((_, at) => inReach?.[at]);
  });
  const reachable = (await Promise.all(judging)).flat();
  return reachable.length === 1 ? reachable : matches;
}

const mentionsOf = async (matches: Match[]): Promise<string> => {
  const listed = await Promise.all(
    matches.slice(0, LISTED_MATCHES).map(({ document, ref }) => document.call('mention', ref)),
  );
  return listed.join('; ') + (matches.length > listed.length ? '; …' : '');
};

/** A caller that names what it has not seen yet must guess its role. */
async function underOtherRoles(job: Job, { text, role, ref, selector }: Target): Promise<string[]> {
  const others = text && role && !ref && !selector && !job.policy.blackout ? await findAll(job, { text }) : [];
  return others.length ? [`Without the role, the text matches ${await mentionsOf(others)}.`] : [];
}

export async function findOne(job: Job, target: Target): Promise<Match> {
  const matches = await findAll(job, target);
  if (target.ref && matches.length === 0) await refuseLostRef(job, target.ref);
  const hints =
    matches.length === 0 ? [...(await underOtherRoles(job, target)), ...(await job.withheldFramesWarnings())] : [];
  if (hints.length) throw new TabshotError('TARGET_NOT_FOUND', [notFound(target, 0).message, ...hints].join(' '));
  const match = await pickOne(target.nth === undefined ? await preferReachable(job, matches) : matches, target);
  if (match.isFrame) await askAboutFrame(job, { document: match.document, owner: match.ref });
  return match;
}

export async function pickOne(matches: Match[], target: Target): Promise<Match> {
  if (target.nth === undefined && matches.length > 1) {
    throw new TabshotError(
      'TARGET_AMBIGUOUS',
      `${matches.length} elements match: ${await mentionsOf(matches)}. Give one's ref, or add role or nth (from 0).`,
    );
  }
  const match = matches[target.nth ?? 0];
  if (!match) throw notFound(target, matches.length);
  return match;
}

/** The document that scrolls the page's content: the tab's own, or that of a frame which fills an app. */
export async function scrollingDocument(job: Job): Promise<PageDocument> {
  for (let document = await job.document(); ; ) {
    const hasFrames = (await job.frames()).some(({ parentFrameId }) => parentFrameId === document.frameId);
    const owner = hasFrames && (await document.call('mainFrame', null));
    const inner = owner && (await frameIn(job, document, owner));
    if (!inner || (await inner.call('hiddenContent', null)) === 'none') return document;
    document = inner;
  }
}

export async function findAt(job: Job, top: Point): Promise<Match & { local: Point }> {
  for (let document = await job.document(), local = top; ; ) {
    const { ref, inFrame } = await document.call('elementAt', local);
    if (!inFrame) return { document, ref, local };
    const inner = await frameIn(job, document, ref);
    if (!inner) {
      await askAboutFrame(job, { document, owner: ref });
      throw new LastingError('TARGET_NOT_ACTIONABLE', 'The point is on a frame that agents cannot reach.');
    }
    [document, local] = [inner, inFrame];
  }
}

export async function findFocused(job: Job): Promise<Match> {
  for (let document = await job.document(); ; ) {
    const { ref, isFrame } = await document.call('focused', null);
    const inner = isFrame && (await frameIn(job, document, ref));
    if (!inner) return { document, ref, isFrame };
    document = inner;
  }
}

/** A point of a document as a point of the tab's viewport. TARGET_NOT_ACTIONABLE if a document around it covers that. */
export async function outOfFrames(job: Job, document: PageDocument, local: Point): Promise<Point> {
  let point = local;
  for (const step of (await pathTo(job, document)).reverse()) {
    point = await step.document.call('outOfFrame', { owner: step.owner, point });
  }
  return point;
}

export const inDevicePixels = ({ x, y }: Point, dpr: number): Point => ({
  x: Math.round(x * dpr),
  y: Math.round(y * dpr),
});

/** Where the element shows uncovered, in its document and each one around it. Else TARGET_NOT_ACTIONABLE. */
export async function freeSpot(
  job: Job,
  { document, ref }: Match,
  findSpot = (): Promise<Point> => document.call('freeSpotOn', ref),
): Promise<Spot> {
  const local = await findSpot();
  return { local, top: await outOfFrames(job, document, local) };
}

export async function rendered(document: PageDocument): Promise<void> {
  await within(RENDER_MS, document.call('nextFrame', null));
}

export async function scrollTo(job: Job, { document, ref }: Match, text?: string): Promise<void> {
  job.tab.noteScroll();
  // Firefox does not scroll a page for a frame of another site.
  for (const step of await pathTo(job, document)) await step.document.call('scrollToMiddle', { ref: step.owner });
  await document.call('scrollToMiddle', { ref, text });
  await rendered(await job.document());
}

/** As `freeSpot`, but scrolls to an element that is out of reach where it is. */
export async function bringInReach(job: Job, match: Match, findSpot?: () => Promise<Point>): Promise<Spot> {
  try {
    return await freeSpot(job, match, findSpot);
  } catch (error) {
    if (!hasCode(error, 'TARGET_NOT_ACTIONABLE')) throw error;
    await scrollTo(job, match);
    return freeSpot(job, match, findSpot);
  }
}
