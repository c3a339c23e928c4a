// From a target, a point or the focus to one element, through frames.

import type { Point } from '../../../protocol/model/geometry.ts';
import type { Target } from '../../../protocol/model/target.ts';
import { hasCode, LastingError, TabshotError } from '../../../protocol/rpc/errors.ts';
import { within } from '../../../protocol/rpc/waiting.ts';
import type { PageConnection } from '../../messages/page-calls.ts';
import { findAll, type Match, notFound } from './find-target.ts';
import type { TabConnection } from './tab-connection.ts';

const LISTED_MATCHES = 5;
/** A tab that is behind may not render at all. */
const RENDER_MS = 150;

/** A point in the element's own document, and the same in the tab's viewport. */
export interface Spot {
  local: Point;
  top: Point;
}

/** A hidden element may yet show. One that has left its page is not waited for, as what is drawn anew has a new ref. */
async function refuseLostRef(connection: TabConnection, ref: string): Promise<void> {
  const answers = await Promise.allSettled((await connection.allLinks()).map((link) => link.call('mention', ref)));
  if (!answers.every((answer) => answer.status === 'rejected' && hasCode(answer.reason, 'TARGET_NOT_FOUND'))) return;
  throw new LastingError('TARGET_NOT_FOUND', 'The ref is of an element that has gone. Look again with page_snapshot.');
}

export async function findOne(connection: TabConnection, target: Target): Promise<Match> {
  const matches = await findAll(connection, target);
  if (target.ref && matches.length === 0) await refuseLostRef(connection, target.ref);
  const leftOut = matches.length === 0 ? await connection.withheldFramesWarnings() : [];
  if (leftOut.length) throw new TabshotError('TARGET_NOT_FOUND', [notFound(target, 0).message, ...leftOut].join(' '));
  const match = await pickOne(matches, target);
  if (match.isFrame) await connection.askAboutFrame({ link: match.link, owner: match.ref });
  return match;
}

export async function pickOne(matches: Match[], target: Target): Promise<Match> {
  if (target.nth === undefined && matches.length > 1) {
    const listed = await Promise.all(
      matches.slice(0, LISTED_MATCHES).map(({ link, ref }) => link.call('mention', ref)),
    );
    const more = matches.length > listed.length ? '; …' : '';
    throw new TabshotError(
      'TARGET_AMBIGUOUS',
      `${matches.length} elements match: ${listed.join('; ')}${more}. Give one's ref, or add role or nth (from 0).`,
    );
  }
  const match = matches[target.nth ?? 0];
  if (!match) throw notFound(target, matches.length);
  return match;
}

export async function frameIn(
  connection: TabConnection,
  parent: PageConnection,
  owner: string,
): Promise<PageConnection | undefined> {
  return (await connection.childrenOf(parent)).find((child) => child.owner === owner)?.link;
}

/** The document that scrolls the page's content: the tab's own, or that of a frame which fills an app. */
export async function scrollingDocument(connection: TabConnection): Promise<PageConnection> {
  for (let link = await connection.link(); ; ) {
    const owner = await link.call('mainFrame', null);
    const inner = owner && (await frameIn(connection, link, owner));
    if (!inner || (await inner.call('hiddenContent', null)) === 'none') return link;
    link = inner;
  }
}

export async function findAt(connection: TabConnection, top: Point): Promise<Match & { local: Point }> {
  for (let link = await connection.link(), local = top; ; ) {
    const { ref, inFrame } = await link.call('elementAt', local);
    if (!inFrame) return { link, ref, local };
    const inner = await frameIn(connection, link, ref);
    if (!inner) {
      await connection.askAboutFrame({ link, owner: ref });
      throw new TabshotError('TARGET_NOT_ACTIONABLE', 'The point is on a frame that agents cannot reach.');
    }
    [link, local] = [inner, inFrame];
  }
}

export async function findFocused(connection: TabConnection): Promise<Match> {
  for (let link = await connection.link(); ; ) {
    const { ref, isFrame } = await link.call('focused', null);
    const inner = isFrame && (await frameIn(connection, link, ref));
    if (!inner) return { link, ref, isFrame };
    link = inner;
  }
}

/** A point of a document as a point of the tab's viewport. TARGET_NOT_ACTIONABLE if a document around it covers that. */
export async function outOfFrames(connection: TabConnection, link: PageConnection, local: Point): Promise<Point> {
  let point = local;
  for (const step of (await connection.pathTo(link)).reverse()) {
    point = await step.link.call('outOfFrame', { owner: step.owner, point });
  }
  return point;
}

export const inDevicePixels = ({ x, y }: Point, dpr: number): Point => ({
  x: Math.round(x * dpr),
  y: Math.round(y * dpr),
});

/** Where the element shows uncovered, in its document and each one around it. Else TARGET_NOT_ACTIONABLE. */
export async function freeSpot(
  connection: TabConnection,
  { link, ref }: Match,
  findSpot = (): Promise<Point> => link.call('freeSpotOn', ref),
): Promise<Spot> {
  const local = await findSpot();
  return { local, top: await outOfFrames(connection, link, local) };
}

export async function rendered(link: PageConnection): Promise<void> {
  await within(RENDER_MS, link.call('nextFrame', null));
}

export async function scrollTo(connection: TabConnection, { link, ref }: Match): Promise<void> {
  // Firefox does not scroll a page for a frame of another site.
  for (const step of await connection.pathTo(link)) await step.link.call('scrollToMiddle', step.owner);
  await link.call('scrollToMiddle', ref);
  await rendered(await connection.link());
}

/** As `freeSpot`, but scrolls to an element that is out of reach where it is. */
export async function bringInReach(
  connection: TabConnection,
  match: Match,
  findSpot?: () => Promise<Point>,
): Promise<Spot> {
  try {
    return await freeSpot(connection, match, findSpot);
  } catch (error) {
    if (!hasCode(error, 'TARGET_NOT_ACTIONABLE')) throw error;
    await scrollTo(connection, match);
    return freeSpot(connection, match, findSpot);
  }
}
