// From a target, a point or the focus to one element, through frames.
import { hasCode, TabshotError } from '../../protocol/errors.ts';
import type { Point } from '../../protocol/geometry.ts';
import type { Target } from '../../protocol/target.ts';
import { within } from '../../protocol/waiting.ts';
import { findAll, type Match, notFound } from '../frames/find-target.ts';
import type { PageLink } from '../frames/page-link.ts';
import type { Visit } from '../frames/visit.ts';

const LISTED_MATCHES = 5;
/** A tab that is behind may not render at all. */
const RENDER_MS = 150;

/** A point in the element's own document, and the same in the tab's viewport. */
export interface Spot {
  local: Point;
  top: Point;
}

export async function findOne(visit: Visit, target: Target): Promise<Match> {
  const matches = await findAll(visit, target);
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

export async function frameIn(visit: Visit, parent: PageLink, owner: string): Promise<PageLink | undefined> {
  return (await visit.childrenOf(parent)).find((child) => child.owner === owner)?.link;
}

export async function findAt(visit: Visit, top: Point): Promise<Match & { spot: Spot }> {
  for (let link = await visit.link(), local = top; ; ) {
    const { ref, inFrame } = await link.call('elementAt', local);
    if (!inFrame) return { link, ref, spot: { local, top } };
    const inner = await frameIn(visit, link, ref);
    if (!inner)
      throw new TabshotError('TARGET_NOT_ACTIONABLE', 'The point is on a frame that extensions cannot reach.');
    [link, local] = [inner, inFrame];
  }
}

export async function findFocused(visit: Visit): Promise<Match> {
  for (let link = await visit.link(); ; ) {
    const { ref, isFrame } = await link.call('focused', null);
    const inner = isFrame && (await frameIn(visit, link, ref));
    if (!inner) return { link, ref };
    link = inner;
  }
}

/** Where the element shows uncovered, in its document and each one around it. Else TARGET_NOT_ACTIONABLE. */
export async function freeSpot(visit: Visit, { link, ref }: Match): Promise<Spot> {
  const local = await link.call('freeSpotOn', ref);
  let top = local;
  for (const step of (await visit.pathTo(link)).reverse()) {
    top = await step.link.call('outOfFrame', { owner: step.owner, point: top });
  }
  return { local, top };
}

export async function rendered(link: PageLink): Promise<void> {
  await within(RENDER_MS, link.call('nextFrame', null));
}

export async function scrollTo(visit: Visit, { link, ref }: Match): Promise<void> {
  // Firefox does not scroll a page for a frame of another site.
  for (const step of await visit.pathTo(link)) await step.link.call('scrollToMiddle', step.owner);
  await link.call('scrollToMiddle', ref);
  await rendered(await visit.link());
}

/** As `freeSpot`, but scrolls to an element that is out of reach where it is. */
export async function bringInReach(visit: Visit, match: Match): Promise<Spot & { scrolled: boolean }> {
  try {
    return { ...(await freeSpot(visit, match)), scrolled: false };
  } catch (error) {
    if (!hasCode(error, 'TARGET_NOT_ACTIONABLE')) throw error;
    await scrollTo(visit, match);
    return { ...(await freeSpot(visit, match)), scrolled: true };
  }
}
